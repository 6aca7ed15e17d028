; Small variables fill the gaps that aligning larger ones leaves, so a kernel needs no more LDS than with llc.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK: .amdhsa_group_segment_fixed_size 56

@a = internal addrspace(3) global [5 x i32] poison
@b = internal addrspace(3) global i32 poison
@c = internal addrspace(3) global [5 x i32] poison
@d = internal addrspace(3) global i64 poison

define amdgpu_kernel void @four() {
  store volatile i32 1, ptr addrspace(3) @a
  store volatile i32 2, ptr addrspace(3) @b
  store volatile i32 3, ptr addrspace(3) @c
  store volatile i32 4, ptr addrspace(3) @d
  ret void
}
