; Short divergent branches become selects, a whole switch among them, and long ones stay branches.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}by_case:
; CHECK-NOT:   exec
; CHECK:       s_endpgm
; LAUNCH: by_case 40 --arg u32:305419896
; EXPECT: out == [[i, 0x12345678 << 8, 0x12345678 >> i % 32, i + 7][i % 4] + (100 if i % 4 != 2 else 0) for i in lanes]
define amdgpu_kernel void @by_case(ptr addrspace(1) %out, i32 %x) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %key = and i32 %id, 3
  switch i32 %key, label %join [ i32 1, label %one
                                 i32 2, label %two
                                 i32 3, label %three ]
one:
  %up = shl i32 %x, 8
  br label %join
two:
  %amount = and i32 %id, 31
  %down = lshr i32 %x, %amount
  br label %join
three:
  %sum = add i32 %id, 7
  br label %join
join:
  %value = phi i32 [ %id, %entry ], [ %up, %one ], [ %down, %two ], [ %sum, %three ]
  %adds = phi i1 [ true, %entry ], [ true, %one ], [ false, %two ], [ true, %three ]
  %extra = select i1 %adds, i32 100, i32 0
  %result = add i32 %value, %extra
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: {{^}}division_is_skipped:
; CHECK:       s_cbranch_execz
; LAUNCH: division_is_skipped 40
; EXPECT: out == [1000 // i if i else 5 for i in lanes]
define amdgpu_kernel void @division_is_skipped(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %zero = icmp eq i32 %id, 0
  br i1 %zero, label %join, label %divide
divide:
  %quotient = udiv i32 1000, %id
  br label %join
join:
  %result = phi i32 [ 5, %entry ], [ %quotient, %divide ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
