; Neighbouring accesses merge, but never across one that touches the same bytes.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}bytes:
; CHECK:       global_load_b32
; CHECK-NOT:   global_load
; CHECK:       global_store_b64
; CHECK-NOT:   global_store
; CHECK:       s_endpgm
; LAUNCH: bytes 80 --arg data
; EXPECT: out == [n for i in lanes for n in (word(4 * i + 1, 1, True), data[4 * i] + word(4 * i + 2, 2))]
define amdgpu_kernel void @bytes(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %id
  %p1 = getelementptr i8, ptr addrspace(1) %p0, i32 1
  %p2 = getelementptr i8, ptr addrspace(1) %p0, i32 2
  %q0 = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %q1 = getelementptr i32, ptr addrspace(1) %q0, i32 1
  %b1 = load i8, ptr addrspace(1) %p1
  %w1 = sext i8 %b1 to i32
  store i32 %w1, ptr addrspace(1) %q0
  %b0 = load i8, ptr addrspace(1) %p0
  %b2 = load i16, ptr addrspace(1) %p2
  %w0 = zext i8 %b0 to i32
  %w2 = zext i16 %b2 to i32
  %sum = add i32 %w0, %w2
  store i32 %sum, ptr addrspace(1) %q1
  ret void
}

; CHECK-LABEL: {{^}}interleaved:
; LAUNCH: interleaved 160
; EXPECT: out == [n for i in lanes for n in (5, i + 1, i + 1, 5)]
define amdgpu_kernel void @interleaved(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id
  %p1 = getelementptr i32, ptr addrspace(1) %p0, i32 1
  %p2 = getelementptr i32, ptr addrspace(1) %p0, i32 2
  %p3 = getelementptr i32, ptr addrspace(1) %p0, i32 3
  store i32 5, ptr addrspace(1) %p0
  %zero = load i32, ptr addrspace(1) %p2
  %one = add i32 %zero, 1
  %next = add i32 %id, %one
  store i32 %next, ptr addrspace(1) %p1
  %again = load i32, ptr addrspace(1) %p1
  %five = load i32, ptr addrspace(1) %p0
  store i32 %again, ptr addrspace(1) %p2
  store i32 %five, ptr addrspace(1) %p3
  ret void
}

; The range of one load says nothing of others that read the same bytes.
; LAUNCH: shared_dword 3 --arg data
; EXPECT: out == [0, word(0) * word(0), data[3]]
define amdgpu_kernel void @shared_dword(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = lshr i32 %id, 6
  %first = getelementptr i32, ptr addrspace(1) %in, i32 %zero
  %last = getelementptr i8, ptr addrspace(1) %first, i32 3
  %any = load i32, ptr addrspace(1) %first
  %byte = load i8, ptr addrspace(1) %last
  %small = load i32, ptr addrspace(1) %first, !range !{i32 0, i32 16}
  %is_small = icmp ult i32 %any, 16
  %guarded = select i1 %is_small, i32 %small, i32 0
  %square = mul i32 %any, %any
  %top = zext i8 %byte to i32
  %v0 = insertelement <3 x i32> poison, i32 %guarded, i32 0
  %v1 = insertelement <3 x i32> %v0, i32 %square, i32 1
  %v2 = insertelement <3 x i32> %v1, i32 %top, i32 2
  store <3 x i32> %v2, ptr addrspace(1) %out
  ret void
}
