; A scalar load of three dwords reads four if it is aligned to them, and one of seven reads eight.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: words(data[at : at + 12]) + words(data[at + 256 : at + 284])

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: global_load_b96
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_load_b128 {{.*}} 
; CHECK-DAG: s_load_b256 {{.*}} 0x100
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %three = load <3 x i32>, ptr addrspace(4) %in, align 16
  %seven.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 256
  %seven = load <7 x i32>, ptr addrspace(4) %seven.at, align 16
  store <3 x i32> %three, ptr addrspace(1) %out, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store <7 x i32> %seven, ptr addrspace(1) %out.3, align 4
  ret void
}
