; A boolean is extended by a select between constants.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: (lambda c: [c, -c] + wide(c, -c))(int(word(at) < word(at + 4)))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_cndmask_b32{{.*}} 0, 1,
; CHECK-DAG: v_cndmask_b32{{.*}} 0, -1,
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_cselect_b32 {{.*}} 1, 0
; CHECK-DAG: s_cselect_b32 {{.*}} -1, 0
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %less = icmp ult i32 %a, %b
  %z = zext i1 %less to i32
  %s = sext i1 %less to i32
  %z64 = zext i1 %less to i64
  %s64 = sext i1 %less to i64
  store i32 %z, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %s, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i64 %z64, ptr addrspace(1) %out.2, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i64 %s64, ptr addrspace(1) %out.4, align 4
  ret void
}
