; Buffer loads, stores and atomics, which do nothing out of range.
; RUN: %execute

; LAUNCH: raw 160 --arg data
; EXPECT: out == [n for i in lanes for n in ((word(16 * i), word(16 * i + 4), word(16 * i + 8, 2) + data[16 * i + 8], 0) if i < 30 else [0] * 4)]
define amdgpu_kernel void @raw(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 480, i32 822243328)
  %target = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 640, i32 822243328)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %id, 4
  %third = add i32 %offset, 8
  %halves = call <4 x half> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %source, i32 %offset, i32 0, i32 0)
  %short = call i16 @llvm.amdgcn.raw.ptr.buffer.load.i16(ptr addrspace(8) %source, i32 %third, i32 0, i32 1)
  %byte = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %source, i32 %third, i32 0, i32 2)
  %a = zext i16 %short to i32
  %b = zext i8 %byte to i32
  %sum = add i32 %a, %b
  call void @llvm.amdgcn.raw.ptr.buffer.store(<4 x half> %halves, ptr addrspace(8) %target, i32 %offset, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %sum, ptr addrspace(8) %target, i32 %offset, i32 8, i32 0)
  ret void
}

; LAUNCH: indexed 8 --arg data
; EXPECT: out == [n for k in range(4) for n in (word(12), sum(range(k, 40, 4)))]
define amdgpu_kernel void @indexed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 64, i32 822243328)
  %target = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 8, i64 4, i32 285372416)
  %bits = ptrtoint ptr addrspace(8) %source to i128
  %descriptor = bitcast i128 %bits to <4 x i32>
  %constant = call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %descriptor, i32 12, i32 0)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = and i32 %id, 3
  call i32 @llvm.amdgcn.struct.ptr.buffer.atomic.add(i32 %id, ptr addrspace(8) %target, i32 %index, i32 4, i32 0, i32 0)
  call i32 @llvm.amdgcn.struct.ptr.buffer.atomic.cmpswap(i32 %constant, i32 0, ptr addrspace(8) %target, i32 %index, i32 0, i32 0, i32 0)
  ret void
}

; Each lane has its own resource and its own scalar offset.
; LAUNCH: divergent 40 --arg data
; EXPECT: out == [word(64 * (i % 3) + 4 * (i % 4) + 16) for i in lanes]
define amdgpu_kernel void @divergent(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %third = urem i32 %id, 3
  %base = getelementptr [64 x i8], ptr addrspace(1) %in, i32 %third
  %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %base, i16 0, i64 64, i32 822243328)
  %quarter = and i32 %id, 3
  %offset = shl i32 %quarter, 2
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %source, i32 16, i32 %offset, i32 0)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
