; Sign extension within 64 bits changes the high half alone, or derives it from the low one.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: wide(*(signed(word(at, 8), width) for width in [1, 8, 16, 27, 32, 33, 48, 63]))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_bfe_i32 {{.*}} 0, 27
; CHECK-DAG: v_ashrrev_i32{{.*}} 31,
; CHECK-NOT: v_ashrrev_i64
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_sext_i32_i8
; CHECK-DAG: s_ashr_i32 {{.*}} 31
; CHECK-NOT: v_bfe
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %value = load i64, ptr addrspace(4) %in, align 4
  %low1 = trunc i64 %value to i1
  %wide1 = sext i1 %low1 to i64
  store i64 %wide1, ptr addrspace(1) %out, align 4
  %low8 = trunc i64 %value to i8
  %wide8 = sext i8 %low8 to i64
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i64 %wide8, ptr addrspace(1) %out.2, align 4
  %low16 = trunc i64 %value to i16
  %wide16 = sext i16 %low16 to i64
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i64 %wide16, ptr addrspace(1) %out.4, align 4
  %low27 = trunc i64 %value to i27
  %wide27 = sext i27 %low27 to i64
  %out.6 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 6
  store i64 %wide27, ptr addrspace(1) %out.6, align 4
  %low32 = trunc i64 %value to i32
  %wide32 = sext i32 %low32 to i64
  %out.8 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 8
  store i64 %wide32, ptr addrspace(1) %out.8, align 4
  %low33 = trunc i64 %value to i33
  %wide33 = sext i33 %low33 to i64
  %out.10 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 10
  store i64 %wide33, ptr addrspace(1) %out.10, align 4
  %low48 = trunc i64 %value to i48
  %wide48 = sext i48 %low48 to i64
  %out.12 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 12
  store i64 %wide48, ptr addrspace(1) %out.12, align 4
  %low63 = trunc i64 %value to i63
  %wide63 = sext i63 %low63 to i64
  %out.14 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 14
  store i64 %wide63, ptr addrspace(1) %out.14, align 4
  ret void
}
