; 64-bit products: whole, widening, and with an addend.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: products = lambda a, b, c: wide(a * b, a % 2**32 * (b % 2**32), signed(a, 32) * signed(b, 32), a * c + b, a % 2**32 * c)
; LET: want = lambda at: products(word(at, 8), word(at + 8, 8), word(at + 16, 8))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_mad_u64_u32
; CHECK-DAG: v_mad_i64_i32
; CHECK-DAG: v_mul_lo_u32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_mul_hi_u32
; CHECK-DAG: s_mul_hi_i32
; CHECK-NOT: v_mad_
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i64, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %b = load i64, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 16
  %c = load i64, ptr addrspace(4) %c.at, align 4
  %whole = mul i64 %a, %b
  %a.low = trunc i64 %a to i32
  %b.low = trunc i64 %b to i32
  %a.zero = zext i32 %a.low to i64
  %b.zero = zext i32 %b.low to i64
  %unsigned = mul i64 %a.zero, %b.zero
  %a.sign = sext i32 %a.low to i64
  %b.sign = sext i32 %b.low to i64
  %signed = mul i64 %a.sign, %b.sign
  %product = mul i64 %a, %c
  %sum = add i64 %product, %b
  %mixed = mul i64 %a.zero, %c
  store i64 %whole, ptr addrspace(1) %out, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i64 %unsigned, ptr addrspace(1) %out.2, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i64 %signed, ptr addrspace(1) %out.4, align 4
  %out.6 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 6
  store i64 %sum, ptr addrspace(1) %out.6, align 4
  %out.8 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 8
  store i64 %mixed, ptr addrspace(1) %out.8, align 4
  ret void
}
