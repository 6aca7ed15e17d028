; A uniform byte or short is cut from the dword around it, if that is known to be aligned.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: [word(at, 1), word(at + 128, 1, True), word(at + 256, 2), word(at + 384, 2, True), word(at + 515, 2)]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: global_load_u8
; CHECK-DAG: global_load_i8
; CHECK-DAG: global_load_u16
; CHECK-DAG: global_load_i16
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_sext_i32_i8
; CHECK-DAG: s_sext_i32_i16
; CHECK-DAG: global_load_u16 {{.*}} offset:515
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i8, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 128
  %b = load i8, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 256
  %c = load i16, ptr addrspace(4) %c.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 384
  %d = load i16, ptr addrspace(4) %d.at, align 4
  %straddling.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 515
  %straddling = load i16, ptr addrspace(4) %straddling.at, align 1
  %a.wide = zext i8 %a to i32
  %b.wide = sext i8 %b to i32
  %c.wide = zext i16 %c to i32
  %d.wide = sext i16 %d to i32
  %e.wide = zext i16 %straddling to i32
  store i32 %a.wide, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %b.wide, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %c.wide, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %d.wide, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i32 %e.wide, ptr addrspace(1) %out.4, align 4
  ret void
}
