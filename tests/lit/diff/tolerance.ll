; A fused multiply-add differs from its two steps, but not by much. A wrong sign does.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.a.o
; RUN: sed -E 's/= (fmul|fadd) /= \1 contract /' %s | swell -mcpu=gfx1100 -filetype=obj - -o %t.fused.o
; RUN: sed 's/= fadd /= fsub /' %s | swell -mcpu=gfx1100 -filetype=obj - -o %t.wrong.o
; RUN: not swell-diff %t.a.o %t.fused.o | FileCheck %s --check-prefix=DIFFER
; RUN: swell-diff %t.a.o %t.fused.o --tolerance 1e-4 | FileCheck %s --check-prefix=SAME
; RUN: not swell-diff %t.a.o %t.wrong.o --tolerance 1e-4 | FileCheck %s --check-prefix=DIFFER
; SAME:   1 same, 0 differ, 0 inconclusive
; DIFFER: 0 same, 1 differ, 0 inconclusive

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @affine(ptr addrspace(1) %data, float %a, float %b) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %id
  %x = load float, ptr addrspace(1) %at
  %product = fmul float %x, %a
  %sum = fadd float %product, %b
  store float %sum, ptr addrspace(1) %at
  ret void
}
