; Where an `add nuw` wraps, its result is poison, and the driver blames neither compiler for what becomes of it.
; llc takes the flag at its word, and the compiler under test stands for one that lets the sum wrap.
; RUN: rm -rf %t && mkdir -p %t/ir && cp %s %t/ir
; RUN: sed 's/add nuw i32/add i32/' %s | llc -mcpu=gfx1100 -filetype=obj -o %t/wrapping.o
; RUN: %python %root/tests/diff/corpus.py %t/ir --target gfx1100 --differ swell-diff \
; RUN:   --compiler 'sh -c "cp %t/wrapping.o $5"' | FileCheck %s
; CHECK: {{^}}1 same, 0 differ
; RUN: llc -O2 -mcpu=gfx1100 -filetype=obj %s -o %t/plain.o
; RUN: not swell-diff %t/plain.o %t/wrapping.o

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @wraps(ptr addrspace(1) %out, i32 %x) {
  %sum = add nuw i32 %x, -10
  %fits = icmp uge i32 %sum, %x
  %value = select i1 %fits, i32 %x, i32 77
  store i32 %value, ptr addrspace(1) %out
  ret void
}
