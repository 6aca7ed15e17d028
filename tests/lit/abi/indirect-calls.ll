; Each lane calls the function of its own choice, which may use hidden inputs and LDS.
; RUN: %execute

@table = internal addrspace(4) constant [3 x ptr] [ptr @twice, ptr @plus_id, ptr @through_lds]
@shared = internal addrspace(3) global [64 x i32] poison

define internal i32 @twice(i32 %x) {
  %result = shl i32 %x, 1
  ret i32 %result
}

define internal i32 @plus_id(i32 %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = add i32 %x, %id
  ret i32 %result
}

define internal i32 @through_lds(i32 %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store volatile i32 %x, ptr addrspace(3) %slot
  %result = load volatile i32, ptr addrspace(3) %slot
  ret i32 %result
}

; LAUNCH: dispatch 40 --arg u32:1
; EXPECT: out == [[200, 100 + i, 100][i % 3] + i for i in lanes]
define amdgpu_kernel void @dispatch(ptr addrspace(1) %out, i32 %common) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %choice = urem i32 %id, 3
  %own.entry = getelementptr ptr, ptr addrspace(4) @table, i32 %choice
  %own = load ptr, ptr addrspace(4) %own.entry
  %first = call i32 %own(i32 100)
  %common.entry = getelementptr ptr, ptr addrspace(4) @table, i32 %common
  %same = load ptr, ptr addrspace(4) %common.entry
  %second = call i32 %same(i32 %first)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %second, ptr addrspace(1) %slot
  ret void
}
