; Static and dynamic LDS do not overlap, whether kernels or their callees name it.
; RUN: %execute

@shared = internal addrspace(3) global [40 x i32] poison
@own = internal addrspace(3) global [41 x i8] poison
@large = internal addrspace(3) global [3000 x i64] poison
@dynamic = external addrspace(3) global [0 x i32], align 16

define internal void @barrier() {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

; Leaves 100 + id in @shared, and 2000 + id in @dynamic.
define internal void @fill(i32 %id) noinline {
  %a = add i32 %id, 100
  %b = add i32 %id, 2000
  %pa = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %pb = getelementptr i32, ptr addrspace(3) @dynamic, i32 %id
  store i32 %a, ptr addrspace(3) %pa
  store i32 %b, ptr addrspace(3) %pb
  ret void
}

; LAUNCH: small 40 --dynamic-lds 160
; EXPECT: out == [2100 + 3 * (39 - i) for i in lanes]
define amdgpu_kernel void @small(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %byte = trunc i32 %id to i8
  %mine = getelementptr i8, ptr addrspace(3) @own, i32 %id
  store i8 %byte, ptr addrspace(3) %mine
  call void @fill(i32 %id)
  call void @barrier()
  %other = sub i32 39, %id
  %pa = getelementptr i32, ptr addrspace(3) @shared, i32 %other
  %pb = getelementptr i32, ptr addrspace(3) @dynamic, i32 %other
  %pc = getelementptr i8, ptr addrspace(3) @own, i32 %other
  %a = load i32, ptr addrspace(3) %pa
  %b = load i32, ptr addrspace(3) %pb
  %c = load i8, ptr addrspace(3) %pc
  %c32 = zext i8 %c to i32
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c32
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: big 40 --dynamic-lds 160
; EXPECT: out == [2001 + 7 * i for i in lanes]
define amdgpu_kernel void @big(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %value = mul i32 %id, 7
  %mine = getelementptr [75 x i64], ptr addrspace(3) @large, i32 %id, i32 74
  store i32 %value, ptr addrspace(3) %mine
  call void @fill(i32 %id)
  call void @barrier()
  %a = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @dynamic, i32 1)
  %b = load i32, ptr addrspace(3) %mine
  %sum = add i32 %a, %b
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: argument 40 --arg local:160
; EXPECT: out == [3 * (39 - i) for i in lanes]
define amdgpu_kernel void @argument(ptr addrspace(1) %out, ptr addrspace(3) align 4 %block) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %twice = shl i32 %id, 1
  %pa = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %pb = getelementptr i32, ptr addrspace(3) %block, i32 %id
  store i32 %id, ptr addrspace(3) %pa
  store i32 %twice, ptr addrspace(3) %pb
  call void @barrier()
  %negative = sub i32 0, %id
  %other = add i32 %negative, 39
  %qa = getelementptr i32, ptr addrspace(3) @shared, i32 %other
  %qb = getelementptr i32, ptr addrspace(3) %block, i32 %other
  %a = load i32, ptr addrspace(3) %qa
  %b = load i32, ptr addrspace(3) %qb
  %sum = add i32 %a, %b
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
