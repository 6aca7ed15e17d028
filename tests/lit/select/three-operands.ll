; Pairs of integer operations become one instruction.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: fused = lambda a, b, c, d: [a + b + c, a ^ c ^ d, b | c | d, a & d | b, (a << 3) + d, b + d << 2, b << 7 | a, (b ^ d) + c]
; LET: want = lambda at: fused(*words(data[at : at + 16]))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_add3_u32
; CHECK-DAG: v_xor3_b32
; CHECK-DAG: v_or3_b32
; CHECK-DAG: v_and_or_b32
; CHECK-DAG: v_lshl_add_u32
; CHECK-DAG: v_add_lshl_u32
; CHECK-DAG: v_lshl_or_b32
; CHECK-DAG: v_xad_u32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_lshl3_add_u32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %c = load i32, ptr addrspace(4) %c.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 12
  %d = load i32, ptr addrspace(4) %d.at, align 4
  %inner0 = add i32 %a, %b
  %outer0 = add i32 %inner0, %c
  store i32 %outer0, ptr addrspace(1) %out, align 4
  %inner1 = xor i32 %a, %c
  %outer1 = xor i32 %inner1, %d
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %outer1, ptr addrspace(1) %out.1, align 4
  %inner2 = or i32 %b, %c
  %outer2 = or i32 %inner2, %d
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %outer2, ptr addrspace(1) %out.2, align 4
  %inner3 = and i32 %a, %d
  %outer3 = or i32 %inner3, %b
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %outer3, ptr addrspace(1) %out.3, align 4
  %inner4 = shl i32 %a, 3
  %outer4 = add i32 %inner4, %d
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i32 %outer4, ptr addrspace(1) %out.4, align 4
  %inner5 = add i32 %b, %d
  %outer5 = shl i32 %inner5, 2
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store i32 %outer5, ptr addrspace(1) %out.5, align 4
  %inner6 = shl i32 %b, 7
  %outer6 = or i32 %inner6, %a
  %out.6 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 6
  store i32 %outer6, ptr addrspace(1) %out.6, align 4
  %inner7 = xor i32 %b, %d
  %outer7 = add i32 %inner7, %c
  %out.7 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 7
  store i32 %outer7, ptr addrspace(1) %out.7, align 4
  ret void
}
