; A load wider than any vector instruction is split; the scalar unit takes it whole.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: words(data[at : at + 64]) + words(data[at + 65 : at + 93])

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: global_load_b128 {{.*}} offset:48
; CHECK-DAG: global_load_b96
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_load_b512
; CHECK-DAG: global_load_b96
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %all = load <16 x i32>, ptr addrspace(4) %in, align 64
  %odd.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 65
  %odd = load <7 x i32>, ptr addrspace(4) %odd.at, align 1
  store <16 x i32> %all, ptr addrspace(1) %out, align 4
  %out.16 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 16
  store <7 x i32> %odd, ptr addrspace(1) %out.16, align 4
  ret void
}
