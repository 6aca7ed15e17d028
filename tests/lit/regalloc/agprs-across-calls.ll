; In a unified file, llc keeps values in the AGPRs from a32 on while it calls a function.
; RUN: %execute --processors=gfx90a,gfx942

; LAUNCH: test 40
; EXPECT: out == list(lanes)
;---
declare hidden void @callee()

define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %held = call i32 asm sideeffect "s_nop 0", "={a40},0"(i32 %id)
  call void @callee()
  %kept = call i32 asm sideeffect "v_accvgpr_read_b32 $0, a40", "=v,{a40}"(i32 %held)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %kept, ptr addrspace(1) %slot
  ret void
}
;---
define hidden void @callee() {
  call void asm sideeffect "v_accvgpr_write_b32 a40, 0", "~{a40}"()
  ret void
}
