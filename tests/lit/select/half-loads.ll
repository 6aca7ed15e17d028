; Shorts are loaded into the half of a register that they are wanted in, whichever comes first, and stored from it.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: [word(at + 2, 2) | word(at + 130, 2) << 16, word(at + 386, 2) | word(at + 258, 2) << 16, word(at + 512) >> 16]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: global_load_d16_hi_b16 {{.*}} offset:130
; CHECK-DAG: global_load_d16_hi_b16 {{.*}} offset:258
; CHECK-DAG: global_store_d16_hi_b16
; CHECK-NOT: v_perm_b32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: global_store
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 2
  %a = load i16, ptr addrspace(4) %a.at, align 1
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 130
  %b = load i16, ptr addrspace(4) %b.at, align 1
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 258
  %c = load i16, ptr addrspace(4) %c.at, align 1
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 386
  %d = load i16, ptr addrspace(4) %d.at, align 1
  %whole.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 512
  %whole = load i32, ptr addrspace(4) %whole.at, align 4
  %a.low = insertelement <2 x i16> poison, i16 %a, i32 0
  %ab = insertelement <2 x i16> %a.low, i16 %b, i32 1
  %d.low = insertelement <2 x i16> poison, i16 %d, i32 0
  %dc = insertelement <2 x i16> %d.low, i16 %c, i32 1
  %shifted = lshr i32 %whole, 16
  %top = trunc i32 %shifted to i16
  store <2 x i16> %ab, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store <2 x i16> %dc, ptr addrspace(1) %out.1, align 4
  %last = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store volatile i16 %top, ptr addrspace(1) %last
  ret void
}
