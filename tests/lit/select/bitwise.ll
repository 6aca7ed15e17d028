; Complements, merges under a mask and counts fold into their users.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: fused = lambda a, b, c, d: [a & b | ~a & c, (c ^ d) & b ^ d, ~d & b, ~(a ^ d), b << 5 | c >> 27, a.bit_count() + d]
; LET: want = lambda at: fused(*words(data[at : at + 16]))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_bfi_b32 {{.*}}, 0, v
; CHECK-DAG: v_xnor_b32
; CHECK-DAG: v_alignbit_b32 {{.*}} 27
; CHECK-DAG: v_bcnt_u32_b32 {{.*}}, v{{[0-9]+$}}
; CHECK-NOT: v_not_b32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_and_not1_b32
; CHECK-DAG: s_xnor_b32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %c = load i32, ptr addrspace(4) %c.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 12
  %d = load i32, ptr addrspace(4) %d.at, align 4
  %not.a = xor i32 %a, -1
  %kept = and i32 %a, %b
  %rest = and i32 %not.a, %c
  %merged = or i32 %kept, %rest
  %difference = xor i32 %c, %d
  %masked = and i32 %difference, %b
  %chosen = xor i32 %masked, %d
  %not.d = xor i32 %d, -1
  %cleared = and i32 %not.d, %b
  %differs = xor i32 %a, %d
  %same = xor i32 %differs, -1
  %up = shl i32 %b, 5
  %down = lshr i32 %c, 27
  %funnel = or i32 %up, %down
  %ones = call i32 @llvm.ctpop(i32 %a)
  %total = add i32 %ones, %d
  store i32 %merged, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %chosen, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %cleared, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %same, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i32 %funnel, ptr addrspace(1) %out.4, align 4
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store i32 %total, ptr addrspace(1) %out.5, align 4
  ret void
}
