; A register that assembly clobbers counts as used, even if no instruction spells it.
; RUN: %execute --processors=gfx1100
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; This writes v2 to v9. Its callers keep their values in the VGPRs that it does not use.
define internal void @clear_by_index() noinline {
  call void asm sideeffect ".set i, 0\0A.rept 8\0As_mov_b32 m0, i\0Av_movreld_b32 v2, 0\0A.set i, i + 1\0A.endr",
      "~{m0},~{v[2:9]}"()
  ret void
}

; LAUNCH: caller 160 --arg data
; EXPECT: out == words(data)[:160]
define amdgpu_kernel void @caller(ptr addrspace(1) %out, ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <4 x i32>, ptr addrspace(1) %data, i32 %id
  %kept = load volatile <4 x i32>, ptr addrspace(1) %from
  call void @clear_by_index()
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  store <4 x i32> %kept, ptr addrspace(1) %to
  ret void
}

; CHECK-LABEL: .amdhsa_kernel reserves
; CHECK:       .amdhsa_next_free_vgpr 101
; CHECK:       .amdhsa_next_free_sgpr 51
define amdgpu_kernel void @reserves() {
  call void asm sideeffect "s_nop 0", "~{v100},~{s50}"()
  ret void
}
