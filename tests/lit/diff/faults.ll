; A fault on one side only is a difference, whichever side it is, although the results are equal.
; RUN: llc -mcpu=gfx1100 %s -o %t.s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %t.s -o %t.good.o
; RUN: sed '/s_waitcnt vmcnt/d' %t.s | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o %t.bad.o
; RUN: not swell-diff %t.good.o %t.bad.o | FileCheck %s -DSIDE=B
; RUN: not swell-diff %t.bad.o %t.good.o | FileCheck %s -DSIDE=A
; CHECK: differ copy: only [[SIDE]] faults: missing-wait
; CHECK: 0 same, 1 differ, 0 inconclusive

; RUN: sed 's/@copy/@other/' %s | llc -mcpu=gfx1100 -filetype=obj -o %t.other.o
; RUN: not swell-diff %t.good.o %t.other.o | FileCheck %s --check-prefix=MISSING
; MISSING: differ copy: {{.*}}other.o: no kernel named 'copy'
; MISSING: 0 same, 2 differ, 0 inconclusive

; RUN: llc -mcpu=gfx1030 -filetype=obj %s -o %t.older.o
; RUN: not swell-diff %t.good.o %t.older.o 2>&1 | FileCheck %s -DTEXT='are for different processors' --check-prefix=ERROR
; RUN: not swell-diff %t.good.o %s 2>&1 | FileCheck %s -DTEXT='faults.ll: not an ELF file' --check-prefix=ERROR
; RUN: not swell-diff %t.good.o %t.good.o --kernel none 2>&1 | FileCheck %s -DTEXT="named 'none'" --check-prefix=ERROR
; RUN: not swell-diff %t.good.o 2>&1 | FileCheck %s -DTEXT='two objects must be given' --check-prefix=ERROR
; ERROR: swell-diff: error: {{.*}}[[TEXT]]

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %value = load i32, ptr addrspace(1) %from
  store i32 %value, ptr addrspace(1) %to
  ret void
}
