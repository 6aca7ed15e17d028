; Products of a counter, and series of products, become sums.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}rows:
; CHECK:       {{v_mul_lo_u32|v_mad_u64_u32}}
; CHECK:       {{v_mul_lo_u32|v_mad_u64_u32}}
; CHECK-NOT:   {{v_mul_lo_u32|v_mad_u64_u32}}
; CHECK:       s_endpgm
; LAUNCH: rows 160 --arg u32:2000000011 --arg u32:77
; LET: n, first = 2000000011, [i ^ 2000000011 for i in lanes]
; EXPECT: out == [value for i in first for value in (i * n + 77, (i + 1) * n + 77, (i - 3) * n + 77, i * i)]
define amdgpu_kernel void @rows(ptr addrspace(1) %out, i32 %n, i32 %column) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row0 = xor i32 %id, %n
  %row1 = add i32 %row0, 1
  %row2 = add i32 %row0, -3
  %start0 = mul i32 %row0, %n
  %index0 = add i32 %start0, %column
  %start1 = mul i32 %n, %row1
  %index1 = add i32 %column, %start1
  %start2 = mul i32 %row2, %n
  %index2 = add i32 %start2, %column
  %square = mul i32 %row0, %row0
  %v0 = insertelement <4 x i32> poison, i32 %index0, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %index1, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %index2, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %square, i32 3
  %slot = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  store <4 x i32> %v3, ptr addrspace(1) %slot
  ret void
}

; Lanes leave in different rounds, and each keeps its own last product.
; CHECK-LABEL: {{^}}strided:
; CHECK:       [[LOOP:\.LBB[0-9_]+]]:
; CHECK-NOT:   {{v_mul_lo_u32|v_mad_u64_u32}}
; CHECK:       s_cbranch_execnz [[LOOP]]
; LAUNCH: strided 80 --arg u32:2000000011
; LET: series = [[k * 2000000011 + 9 for k in range(i, 50, 7)] for i in lanes]
; EXPECT: out == [value for terms in series for value in (sum(terms), terms[-1])]
define amdgpu_kernel void @strided(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %k = phi i32 [ %id, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %product = mul i32 %k, %n
  %term = add i32 %product, 9
  %total = add i32 %sum, %term
  %next = add i32 %k, 7
  %more = icmp ult i32 %next, 50
  br i1 %more, label %loop, label %exit
exit:
  %v0 = insertelement <2 x i32> poison, i32 %total, i32 0
  %v1 = insertelement <2 x i32> %v0, i32 %term, i32 1
  %slot = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %id
  store <2 x i32> %v1, ptr addrspace(1) %slot
  ret void
}

; A test of the old counter needs no copy. The second loop ends when its counter is about to wrap.
; CHECK-LABEL: {{^}}old_counter:
; CHECK:       [[LOOP:\.LBB[0-9_]+]]:
; CHECK-NOT:   s_mov_b32
; CHECK:       s_cbranch_scc{{[01]}} [[LOOP]]
; LAUNCH: old_counter 2
; EXPECT: out == [sum(range(0, 15, 2)), 3]
define amdgpu_kernel void @old_counter(ptr addrspace(1) %out) {
entry:
  br label %small
small:
  %i = phi i32 [ 0, %entry ], [ %i.next, %small ]
  %sum = phi i32 [ 0, %entry ], [ %total, %small ]
  %total = add i32 %sum, %i
  %i.next = add nuw i32 %i, 2
  %i.more = icmp ult i32 %i, 14
  br i1 %i.more, label %small, label %large
large:
  %j = phi i32 [ -10, %small ], [ %j.next, %large ]
  %rounds = phi i32 [ 0, %small ], [ %counted, %large ]
  %counted = add i32 %rounds, 1
  %j.next = add nuw i32 %j, 4
  %j.more = icmp ult i32 %j, -5
  br i1 %j.more, label %large, label %exit
exit:
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %total, ptr addrspace(1) %out
  store i32 %counted, ptr addrspace(1) %second
  ret void
}
