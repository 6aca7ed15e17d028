; Kernels start on 256-byte boundaries, and three cache lines of s_code_end follow the last one's line.
; RUN: swell -mcpu=gfx1100 %s -o %t.hsaco
; RUN: llvm-objdump -d %t.hsaco | FileCheck %s

; CHECK:           00 <first>:
; CHECK:           00 <second>:
; CHECK-NEXT:      s_endpgm
; CHECK-COUNT-127: s_code_end
; CHECK-NOT:       s_

define amdgpu_kernel void @first() {
  ret void
}

define amdgpu_kernel void @second() {
  ret void
}
