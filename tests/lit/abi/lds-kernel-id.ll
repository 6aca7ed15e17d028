; A kernel's number in LLVM's table of LDS addresses reaches the functions that it calls.
; RUN: %execute --wave32

;--- kernel
; LAUNCH: numbered 1
; EXPECT: out == [21]
define amdgpu_kernel void @numbered(ptr addrspace(1) %out) !llvm.amdgcn.lds.kernel.id !{i32 21} {
  %id = call i32 @read()
  store i32 %id, ptr addrspace(1) %out
  ret void
}
declare hidden i32 @read()

;--- callee
define hidden i32 @read() {
  %id = call i32 @llvm.amdgcn.lds.kernel.id()
  ret i32 %id
}
