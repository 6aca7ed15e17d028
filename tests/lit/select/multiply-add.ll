; Products take the narrowest multiplier that known bits allow, and absorb an addend. So does a scaled index.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: narrow = lambda a, b, c: [a % 2**24 * (b >> 12), signed(a, 20) * signed(c, 16) + b, a * c + b]
; LET: want = lambda at: narrow(*words(data[at : at + 12])) + wide(word(at + 16, 8) + 12 * word(at, 4, True), word(at + 16, 8) + 8 * word(at + 4), word(at + 16, 8) + 4 * word(at + 24, 8))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_mul_u32_u24
; CHECK-DAG: v_mad_i32_i24
; CHECK-DAG: v_mad_i64_i32 {{.*}}, 12,
; CHECK-DAG: v_mad_u64_u32 {{.*}}, 8,
; CHECK-NOT: v_mul_lo_u32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_mul_i32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %c = load i32, ptr addrspace(4) %c.at, align 4
  %base.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 16
  %base = load i64, ptr addrspace(4) %base.at, align 4
  %long.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 24
  %long = load i64, ptr addrspace(4) %long.at, align 4
  %a.low = and i32 %a, 16777215
  %b.high = lshr i32 %b, 12
  %unsigned = mul i32 %a.low, %b.high
  %a.20 = trunc i32 %a to i20
  %c.16 = trunc i32 %c to i16
  %a.signed = sext i20 %a.20 to i32
  %c.signed = sext i16 %c.16 to i32
  %signed = mul i32 %a.signed, %c.signed
  %narrow = add i32 %signed, %b
  %product = mul i32 %a, %c
  %full = add i32 %product, %b
  %a.wide = sext i32 %a to i64
  %a.scaled = mul i64 %a.wide, 12
  %first = add i64 %base, %a.scaled
  %b.wide = zext i32 %b to i64
  %b.scaled = shl i64 %b.wide, 3
  %second = add i64 %base, %b.scaled
  %long.scaled = shl i64 %long, 2
  %third = add i64 %base, %long.scaled
  store i32 %unsigned, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %narrow, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %full, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i64 %first, ptr addrspace(1) %out.3, align 4
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store i64 %second, ptr addrspace(1) %out.5, align 4
  %out.7 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 7
  store i64 %third, ptr addrspace(1) %out.7, align 4
  ret void
}
