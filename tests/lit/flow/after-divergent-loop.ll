; A counter, a pointer and a boolean are uniform inside a loop, but each lane must keep those of the round in which it left.
; RUN: %execute

; LAUNCH: after 120 --arg data
; LET: rounds = [i % 7 for i in lanes]
; EXPECT: out == [n for r in rounds for n in (r, word(4 * r), int(r % 3 == 1))]
define amdgpu_kernel void @after(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %last = urem i32 %id, 7
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pointer = phi ptr addrspace(1) [ %in, %entry ], [ %further, %loop ]
  %third = urem i32 %round, 3
  %flag = icmp eq i32 %third, 1
  %next = add i32 %round, 1
  %further = getelementptr i32, ptr addrspace(1) %pointer, i32 1
  %done = icmp eq i32 %round, %last
  br i1 %done, label %exit, label %loop
exit:
  %loaded = load i32, ptr addrspace(1) %pointer
  %bit = zext i1 %flag to i32
  %a = insertelement <3 x i32> poison, i32 %round, i32 0
  %b = insertelement <3 x i32> %a, i32 %loaded, i32 1
  %c = insertelement <3 x i32> %b, i32 %bit, i32 2
  %slot = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id
  store <3 x i32> %c, ptr addrspace(1) %slot, align 4
  ret void
}
