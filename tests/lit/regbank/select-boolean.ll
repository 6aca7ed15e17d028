; A select between booleans is logic on masks, or a scalar select if its condition is uniform.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: [int(word(at + 4) < word(at + 8) if word(at) % 2 else word(at + 12) < word(at + 8))]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: s_or_b32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_cselect_b32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %c = load i32, ptr addrspace(4) %in, align 4
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %a = load i32, ptr addrspace(4) %a.at, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 12
  %d = load i32, ptr addrspace(4) %d.at, align 4
  %odd = trunc i32 %c to i1
  %first = icmp ult i32 %a, %b
  %second = icmp ult i32 %d, %b
  %chosen = select i1 %odd, i1 %first, i1 %second
  %wide = zext i1 %chosen to i32
  store i32 %wide, ptr addrspace(1) %out, align 4
  ret void
}
