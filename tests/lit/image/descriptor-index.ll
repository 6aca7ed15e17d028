; Where a descriptor is a read-only load by a divergent index, the waterfall loop compares the index alone, and the
; scalar unit loads the descriptor. Accesses with the same descriptor share the loop.
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 --check %s -o - | FileCheck %s --implicit-check-not=global_load --implicit-check-not=v_readfirstlane
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 -mattr=+wavefrontsize64 --check %s -o - | FileCheck %s --implicit-check-not=global_load --implicit-check-not=v_readfirstlane

; CHECK:         [[LOOP:\.L[A-Za-z0-9_]+]]:
; CHECK:         v_readfirstlane_b32
; CHECK:         s_load_b256
; CHECK-COUNT-2: image_load
; CHECK:         s_cbranch_execnz [[LOOP]]
define amdgpu_vs float @by_index(ptr addrspace(4) inreg %table, i32 %index, i32 %x, i32 %y) {
  %address = getelementptr <8 x i32>, ptr addrspace(4) %table, i32 %index
  %image = load <8 x i32>, ptr addrspace(4) %address
  %a = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %y, <8 x i32> %image, i32 0, i32 0)
  %sum = fadd float %a, %b
  ret float %sum
}
