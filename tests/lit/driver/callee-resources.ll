; A kernel's scratch and registers cover those of all that it calls.
; RUN: swell -mcpu=gfx1100 %s -o - | FileCheck %s

declare hidden void @outside()

define void @leaf(i32 %i) noinline {
  %array = alloca [1000 x i8], addrspace(5)
  %p = getelementptr i8, ptr addrspace(5) %array, i32 %i
  store volatile i8 0, ptr addrspace(5) %p
  ret void
}

define void @middle(i32 %i) noinline {
  %array = alloca [2000 x i8], addrspace(5)
  %p = getelementptr i8, ptr addrspace(5) %array, i32 %i
  store volatile i8 0, ptr addrspace(5) %p
  call void @leaf(i32 %i)
  ret void
}

; The deepest chain counts, not the sum of all.
; CHECK-LABEL: .amdhsa_kernel chain
; CHECK:       .amdhsa_private_segment_fixed_size 3{{[01][0-9][0-9]$}}
; CHECK:       .amdhsa_uses_dynamic_stack 0
; CHECK:       .amdhsa_enable_private_segment 1
define amdgpu_kernel void @chain(i32 %i) {
  call void @leaf(i32 %i)
  call void @middle(i32 %i)
  ret void
}

; Its arguments alone take 24 VGPRs.
define void @wide(<24 x i32> %value) noinline {
  store volatile <24 x i32> %value, ptr addrspace(1) null
  ret void
}

define void @ping(i32 %i) noinline {
  call void @pong(i32 %i)
  call void @wide(<24 x i32> zeroinitializer)
  ret void
}

define void @pong(i32 %i) noinline {
  call void @ping(i32 %i)
  store volatile i32 0, ptr addrspace(1) null
  ret void
}

; It enters the cycle at the function that does not call @wide itself.
; CHECK-LABEL: .amdhsa_kernel recursive
; CHECK:       .amdhsa_uses_dynamic_stack 1
; CHECK:       .amdhsa_enable_private_segment 1
; CHECK:       .amdhsa_next_free_vgpr {{2[4-9]|[3-9][0-9]$}}
define amdgpu_kernel void @recursive(i32 %i) {
  call void @pong(i32 %i)
  ret void
}

; A work-group of 1024 lanes leaves each wave 192 VGPRs.
; CHECK-LABEL: .amdhsa_kernel external
; CHECK:       .amdhsa_uses_dynamic_stack 1
; CHECK:       .amdhsa_next_free_vgpr 192
; CHECK:       .amdhsa_next_free_sgpr 106
define amdgpu_kernel void @external() {
  call void @outside()
  ret void
}

; CHECK-LABEL: .amdhsa_kernel alone
; CHECK:       .amdhsa_private_segment_fixed_size 0
; CHECK:       .amdhsa_uses_dynamic_stack 0
; CHECK:       .amdhsa_enable_private_segment 0
; CHECK:       .amdhsa_next_free_vgpr 1{{$}}
define amdgpu_kernel void @alone() {
  ret void
}
