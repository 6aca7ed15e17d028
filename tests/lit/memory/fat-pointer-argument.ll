; A runtime must copy a kernel's fat pointer as it is, and not take it for the address of a buffer.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %s -o %t.llc.o
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %s -o %t.o
; RUN: swell-diff %t.llc.o %t.o --strict | FileCheck %s

; CHECK: 1 same, 0 differ
define amdgpu_kernel void @copy(ptr addrspace(7) %to, i32 %value) {
  store i32 %value, ptr addrspace(7) %to
  ret void
}
