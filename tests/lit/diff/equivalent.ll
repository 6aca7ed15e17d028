; The operands of a subtraction are exchanged only if the sign of its result can be seen.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.o
; RUN: swell-diff %t.o %t.o --mutants 100 --stats %t.squared.json | FileCheck %s
; CHECK-NOT: unnoticed: {{.*}} v_sub
; CHECK:     {{^}}1 same, 0 differ

; RUN: sed 's/float %%difference, %%difference/float %%difference, 3.0/' %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o
; RUN: swell-diff %t.o %t.o --mutants 100 --stats %t.scaled.json | FileCheck %s
; RUN: cat %t.squared.json %t.scaled.json | FileCheck %s --check-prefix=COUNT
; COUNT: "mutants": [[#MUTANTS:]],
; COUNT: "mutants": [[#MUTANTS+1]],

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @distance(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  %x = load float, ptr addrspace(1) %to
  %centre = uitofp i32 %id to float
  %difference = fsub float %x, %centre
  %result = fmul float %difference, %difference
  store float %result, ptr addrspace(1) %to
  ret void
}
