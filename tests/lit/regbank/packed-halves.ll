; The scalar unit does <2 x i16> operations on each half, and packs the results.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: each = lambda at, f: sum(f(word(at + i, 2), word(at + 4 + i, 2)) % 2**16 << 8 * i for i in (0, 2))
; LET: shifts = [lambda a, b: a << b % 16, lambda a, b: a >> b % 16, lambda a, b: signed(a, 16) >> b % 16]
; LET: others = [int.__add__, int.__sub__, int.__mul__, max, lambda a, b: min(signed(a, 16), signed(b, 16))]
; LET: want = lambda at: [each(at, f) for f in shifts + others]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_pk_lshlrev_b16
; CHECK-DAG: v_pk_lshrrev_b16
; CHECK-DAG: v_pk_ashrrev_i16
; CHECK-DAG: v_pk_mul_lo_u16
; CHECK-LABEL: {{^}}uniform:
; CHECK-NOT: v_pk_
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load <2 x i16>, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load <2 x i16>, ptr addrspace(4) %b.at, align 4
  %amount = and <2 x i16> %b, splat (i16 15)
  %shl = shl <2 x i16> %a, %amount
  %lshr = lshr <2 x i16> %a, %amount
  %ashr = ashr <2 x i16> %a, %amount
  %add = add <2 x i16> %a, %b
  %sub = sub <2 x i16> %a, %b
  %mul = mul <2 x i16> %a, %b
  %max = call <2 x i16> @llvm.umax(<2 x i16> %a, <2 x i16> %b)
  %min = call <2 x i16> @llvm.smin(<2 x i16> %a, <2 x i16> %b)
  store <2 x i16> %shl, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store <2 x i16> %lshr, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store <2 x i16> %ashr, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store <2 x i16> %add, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store <2 x i16> %sub, ptr addrspace(1) %out.4, align 4
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store <2 x i16> %mul, ptr addrspace(1) %out.5, align 4
  %out.6 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 6
  store <2 x i16> %max, ptr addrspace(1) %out.6, align 4
  %out.7 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 7
  store <2 x i16> %min, ptr addrspace(1) %out.7, align 4
  ret void
}
