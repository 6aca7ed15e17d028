; A buffer access gets a waterfall loop when, and only when, its descriptor or scalar offset differs between lanes.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64 --check %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}uniform_in_vgprs:
; CHECK:       v_readfirstlane_b32
; CHECK-NOT:   s_cbranch
; CHECK:       s_endpgm
define amdgpu_kernel void @uniform_in_vgprs(ptr addrspace(3) %shared) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %descriptor = load <4 x i32>, ptr addrspace(3) %shared
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 1, <4 x i32> %descriptor, i32 %id, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: {{^}}neighbours_share_a_loop:
; CHECK:       [[LOOP:\.L[A-Za-z0-9_]+]]:
; CHECK-NOT:   s_cbranch
; CHECK:       buffer_atomic_add_u32
; CHECK-NOT:   s_cbranch
; CHECK:       buffer_store_b32
; CHECK:       s_cbranch_execnz [[LOOP]]
; CHECK-NOT:   s_cbranch
; CHECK:       s_endpgm
define amdgpu_kernel void @neighbours_share_a_loop(<4 x i32> %descriptor) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 %id, <4 x i32> %descriptor, i32 0, i32 %id, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 1, <4 x i32> %descriptor, i32 64, i32 %id, i32 0)
  ret void
}

; CHECK-LABEL: {{^}}loop_on_the_index:
; CHECK-NOT:   global_load
; CHECK:       v_readfirstlane_b32
; CHECK-NOT:   v_readfirstlane_b32
; CHECK:       s_load_b128
; CHECK:       buffer_store_b32
; CHECK:       s_cbranch_execnz
define amdgpu_kernel void @loop_on_the_index(ptr addrspace(4) %table) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %entry = getelementptr <4 x i32>, ptr addrspace(4) %table, i32 %id
  %descriptor = load <4 x i32>, ptr addrspace(4) %entry
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 1, <4 x i32> %descriptor, i32 0, i32 0, i32 0)
  ret void
}
