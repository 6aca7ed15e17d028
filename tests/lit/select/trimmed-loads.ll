; The unused ends of a load are not loaded.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: [word(at + 20) + word(at + 24)]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: global_load_b64 {{.*}} offset:20
; CHECK-NOT: global_load
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_load_b64 {{.*}} 0x14
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %all = load <16 x i32>, ptr addrspace(4) %in, align 64
  %a = extractelement <16 x i32> %all, i32 5
  %b = extractelement <16 x i32> %all, i32 6
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out, align 4
  ret void
}
