; A buffer load that works has the status 0, even where the hardware has no way to report one.
; RUN: %execute --wave32 --no-llc --processors=gfx900,gfx942

; LAUNCH: status 80 --arg data
; EXPECT: out == [n for i in lanes for n in (word(4 * i), 1)]
define amdgpu_kernel void @status(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 4096, i32 u0x27fac)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %id, 2
  %both = call {i32, i32} @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %source, i32 %offset, i32 0, i32 0)
  %status = extractvalue {i32, i32} %both, 1
  %more = add i32 %status, 1
  %result = insertvalue {i32, i32} %both, i32 %more, 1
  %slot = getelementptr {i32, i32}, ptr addrspace(1) %out, i32 %id
  store {i32, i32} %result, ptr addrspace(1) %slot
  ret void
}
