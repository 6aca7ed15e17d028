; A scalar load of three dwords is split if a fourth might not be there.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: words(data[at + 20 : at + 32])

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: global_load_b96
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_load_b64 {{.*}} 0x14
; CHECK-DAG: s_load_b32 {{.*}} 0x1c
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %three.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 20
  %three = load <3 x i32>, ptr addrspace(4) %three.at, align 4
  store <3 x i32> %three, ptr addrspace(1) %out, align 4
  ret void
}
