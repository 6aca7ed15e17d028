; A comparison and its opposite are one instruction.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: (lambda less: [word(at + 8) if less else 7, int(not less and word(at + 12) > 2**31)])(word(at) < word(at + 4))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: s_and_not1_b32
; CHECK-NOT: v_cmp_{{[gl]e}}_u32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_cmp
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %c = load i32, ptr addrspace(4) %c.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 12
  %d = load i32, ptr addrspace(4) %d.at, align 4
  %less = icmp ult i32 %a, %b
  %chosen = select i1 %less, i32 %c, i32 7
  %rest = icmp uge i32 %a, %b
  %large = icmp ugt i32 %d, 2147483648
  %both = and i1 %rest, %large
  %flag = zext i1 %both to i32
  store i32 %chosen, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %flag, ptr addrspace(1) %out.1, align 4
  ret void
}
