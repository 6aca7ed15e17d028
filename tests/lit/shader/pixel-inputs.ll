; A pixel shader gets registers for just the inputs that it reads or that the driver names, and reports them as llc does.
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check %s -o - | FileCheck %s
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK:       .long 165580
; CHECK-NEXT:  .long 258
; CHECK-NEXT:  .long 165584
; CHECK-NEXT:  .long 258
; CHECK-LABEL: {{^}}packed:
; CHECK:       v_sub_f32_e32 v0, v2, v1
define amdgpu_ps float @packed(<2 x float>, <2 x float> %center, <2 x float>, <3 x float>, <2 x float>, <2 x float>, <2 x float>, float, float %x) {
  %j = extractelement <2 x float> %center, i32 1
  %result = fsub float %x, %j
  ret float %result
}

; The hardware must compute some interpolation weights, which then come first.
; CHECK:       .long 165580
; CHECK-NEXT:  .long 257
; CHECK-NEXT:  .long 165584
; CHECK-NEXT:  .long 257
; CHECK-LABEL: {{^}}no_weights:
; CHECK:       v_mov_b32_e32 v0, v2
define amdgpu_ps float @no_weights(<2 x float>, <2 x float>, <2 x float>, <3 x float>, <2 x float>, <2 x float>, <2 x float>, float, float %x) {
  ret float %x
}

; CHECK:       .long 165580
; CHECK-NEXT:  .long 256
; CHECK-NEXT:  .long 165584
; CHECK-NEXT:  .long 265
; CHECK-LABEL: {{^}}named_by_driver:
; CHECK:       v_mov_b32_e32 v0, v5
define amdgpu_ps float @named_by_driver(<2 x float>, <2 x float>, <2 x float>, <3 x float>, <2 x float>, <2 x float>, <2 x float>, float, float %x) "InitialPSInputAddr"="9" {
  ret float %x
}
