; Bit fields of a dword, at constant and variable places.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: fields = lambda value, offset, width: [(value >> offset) % 2**width, signed(value >> offset, width)]
; LET: want = lambda at: fields(word(at), word(at + 4) % 16, word(at + 8) % 16 + 1) + fields(word(at), 5, 11)

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_bfe_u32 {{.*}} 5, 11
; CHECK-DAG: v_bfe_i32 {{.*}} 5, 11
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_bfe_u32 {{.*}} 0xb0005
; CHECK-DAG: s_bfe_i32 {{.*}} 0xb0005
; CHECK-NOT: v_bfe
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %value = load i32, ptr addrspace(4) %in, align 4
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %a = load i32, ptr addrspace(4) %a.at, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %offset = and i32 %a, 15
  %short = and i32 %b, 15
  %width = add i32 %short, 1
  %u = call i32 @llvm.amdgcn.ubfe(i32 %value, i32 %offset, i32 %width)
  %s = call i32 @llvm.amdgcn.sbfe(i32 %value, i32 %offset, i32 %width)
  %u.fixed = call i32 @llvm.amdgcn.ubfe(i32 %value, i32 5, i32 11)
  %s.fixed = call i32 @llvm.amdgcn.sbfe(i32 %value, i32 5, i32 11)
  store i32 %u, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %s, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %u.fixed, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %s.fixed, ptr addrspace(1) %out.3, align 4
  ret void
}
