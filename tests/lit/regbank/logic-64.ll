; 64-bit logic and selects are done on each half.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: (lambda a, b: wide(a & b, a | b, a ^ b, a & ~b, a if word(at + 16) % 2 else b, min(a, b)))(word(at, 8), word(at + 8, 8))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: and_b32
; CHECK-DAG: v_or_b32
; CHECK-DAG: v_xor_b32
; CHECK-DAG: cndmask_b32
; CHECK-DAG: v_cmp_lt_u64
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_and_b32
; CHECK-DAG: s_or_b32
; CHECK-DAG: s_xor_b32
; CHECK-DAG: s_and_not1_b32
; CHECK-DAG: s_cselect_b32
; CHECK-NOT: cndmask
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i64, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %b = load i64, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 16
  %c = load i32, ptr addrspace(4) %c.at, align 4
  %and = and i64 %a, %b
  %or = or i64 %a, %b
  %xor = xor i64 %a, %b
  %not = xor i64 %b, -1
  %cleared = and i64 %a, %not
  %odd = trunc i32 %c to i1
  %chosen = select i1 %odd, i64 %a, i64 %b
  %less = icmp ult i64 %a, %b
  %least = select i1 %less, i64 %a, i64 %b
  store i64 %and, ptr addrspace(1) %out, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i64 %or, ptr addrspace(1) %out.2, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i64 %xor, ptr addrspace(1) %out.4, align 4
  %out.6 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 6
  store i64 %cleared, ptr addrspace(1) %out.6, align 4
  %out.8 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 8
  store i64 %chosen, ptr addrspace(1) %out.8, align 4
  %out.10 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 10
  store i64 %least, ptr addrspace(1) %out.10, align 4
  ret void
}
