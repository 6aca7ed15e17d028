; A uniform load goes through the scalar cache only if no store can have come before it, even in an earlier round.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}before_any_store:
; CHECK-NOT:   global_load
; CHECK:       s_endpgm
; LAUNCH: before_any_store 1 --arg data
; EXPECT: out == [word(0)]
define amdgpu_kernel void @before_any_store(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %value = load i32, ptr addrspace(1) %in
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}stored_in_the_last_round:
; CHECK:       global_load_b32
; LAUNCH: stored_in_the_last_round 5
; EXPECT: out == [0, 3, 6, 9, 12]
define amdgpu_kernel void @stored_in_the_last_round(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %from = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %next
  %value = load i32, ptr addrspace(1) %from
  %sum = add i32 %value, 3
  store i32 %sum, ptr addrspace(1) %to
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
