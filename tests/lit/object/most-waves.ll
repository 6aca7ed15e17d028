; A kernel that asks for few waves claims enough VGPRs to keep more from running, as many as llc claims.
; RUN: swell -mcpu=gfx1100 %s -o - | FileCheck %s
; RUN: llc -mcpu=gfx1100 %s -o - | FileCheck %s
; RUN: %agree llvm-mc %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: .amdhsa_kernel eight
; CHECK:       .amdhsa_next_free_vgpr 169{{$}}
define amdgpu_kernel void @eight() "amdgpu-waves-per-eu"="1,8" "amdgpu-flat-work-group-size"="1,64" {
  ret void
}

; CHECK-LABEL: .amdhsa_kernel fewer_than_registers_can_enforce
; CHECK:       .amdhsa_next_free_vgpr 241{{$}}
define amdgpu_kernel void @fewer_than_registers_can_enforce() "amdgpu-waves-per-eu"="2,2" "amdgpu-flat-work-group-size"="1,64" {
  ret void
}

; CHECK-LABEL: .amdhsa_kernel no_limit
; CHECK:       .amdhsa_next_free_vgpr 1{{$}}
define amdgpu_kernel void @no_limit() "amdgpu-waves-per-eu"="2" "amdgpu-flat-work-group-size"="1,64" {
  ret void
}
