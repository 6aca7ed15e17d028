; A uniform division leaves the scalar unit only for its reciprocal.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: list(divmod(word(at), word(at + 4, 2) | 1))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_mul_hi_u32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: v_readfirstlane_b32
; CHECK-DAG: s_mul_hi_u32
; CHECK-NOT: v_mul_
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %short = and i32 %b, 65535
  %divisor = or i32 %short, 1
  %quotient = udiv i32 %a, %divisor
  %remainder = urem i32 %a, %divisor
  store i32 %quotient, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %remainder, ptr addrspace(1) %out.1, align 4
  ret void
}
