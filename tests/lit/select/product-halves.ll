; The two halves of one product come from one multiplication.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: wide(word(at) * word(at + 4))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_mad_u64_u32
; CHECK-NOT: v_mul_
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_mul_hi_u32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %low = mul i32 %b, %a
  %a.wide = zext i32 %a to i64
  %b.wide = zext i32 %b to i64
  %product = mul i64 %a.wide, %b.wide
  %shifted = lshr i64 %product, 32
  %high = trunc i64 %shifted to i32
  store i32 %low, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %high, ptr addrspace(1) %out.1, align 4
  ret void
}
