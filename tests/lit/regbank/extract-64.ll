; Bit fields of 64 bits: in one half, across both, wider than a dword, and at variable places.
; llc cannot select these intrinsics.
; RUN: %with-kernels
; RUN: %run-kernels --no-llc
; RUN: %listing | FileCheck %s

; LET: fields = lambda value, offset, width: wide((value >> offset) % 2**width, signed(value >> offset, width) if width else 0)
; LET: places = lambda at: [(word(at + 8) % 16, word(at + 12) % 64 & 47), (3, 20), (20, 20), (8, 32), (9, 41), (0, 45), (40, 17)]
; LET: want = lambda at: sum((fields(word(at, 8), *place) for place in places(at)), [])

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_lshrrev_b64
; CHECK-DAG: v_ashrrev_i64
; CHECK-DAG: v_alignbit_b32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_bfe_u64 {{.*}} 0x290009
; CHECK-DAG: s_bfe_i64 {{.*}} 0x290009
; CHECK-NOT: _b64 v[{{.*}}], s{{[0-9]+}}, 
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %value = load i64, ptr addrspace(4) %in, align 4
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %a = load i32, ptr addrspace(4) %a.at, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 12
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %offset = and i32 %a, 15
  %width = and i32 %b, 47
  %u0 = call i64 @llvm.amdgcn.ubfe(i64 %value, i32 %offset, i32 %width)
  store i64 %u0, ptr addrspace(1) %out, align 4
  %s0 = call i64 @llvm.amdgcn.sbfe(i64 %value, i32 %offset, i32 %width)
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i64 %s0, ptr addrspace(1) %out.2, align 4
  %u1 = call i64 @llvm.amdgcn.ubfe(i64 %value, i32 3, i32 20)
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i64 %u1, ptr addrspace(1) %out.4, align 4
  %s1 = call i64 @llvm.amdgcn.sbfe(i64 %value, i32 3, i32 20)
  %out.6 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 6
  store i64 %s1, ptr addrspace(1) %out.6, align 4
  %u2 = call i64 @llvm.amdgcn.ubfe(i64 %value, i32 20, i32 20)
  %out.8 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 8
  store i64 %u2, ptr addrspace(1) %out.8, align 4
  %s2 = call i64 @llvm.amdgcn.sbfe(i64 %value, i32 20, i32 20)
  %out.10 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 10
  store i64 %s2, ptr addrspace(1) %out.10, align 4
  %u3 = call i64 @llvm.amdgcn.ubfe(i64 %value, i32 8, i32 32)
  %out.12 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 12
  store i64 %u3, ptr addrspace(1) %out.12, align 4
  %s3 = call i64 @llvm.amdgcn.sbfe(i64 %value, i32 8, i32 32)
  %out.14 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 14
  store i64 %s3, ptr addrspace(1) %out.14, align 4
  %u4 = call i64 @llvm.amdgcn.ubfe(i64 %value, i32 9, i32 41)
  %out.16 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 16
  store i64 %u4, ptr addrspace(1) %out.16, align 4
  %s4 = call i64 @llvm.amdgcn.sbfe(i64 %value, i32 9, i32 41)
  %out.18 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 18
  store i64 %s4, ptr addrspace(1) %out.18, align 4
  %u5 = call i64 @llvm.amdgcn.ubfe(i64 %value, i32 0, i32 45)
  %out.20 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 20
  store i64 %u5, ptr addrspace(1) %out.20, align 4
  %s5 = call i64 @llvm.amdgcn.sbfe(i64 %value, i32 0, i32 45)
  %out.22 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 22
  store i64 %s5, ptr addrspace(1) %out.22, align 4
  %u6 = call i64 @llvm.amdgcn.ubfe(i64 %value, i32 40, i32 17)
  %out.24 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 24
  store i64 %u6, ptr addrspace(1) %out.24, align 4
  %s6 = call i64 @llvm.amdgcn.sbfe(i64 %value, i32 40, i32 17)
  %out.26 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 26
  store i64 %s6, ptr addrspace(1) %out.26, align 4
  ret void
}
