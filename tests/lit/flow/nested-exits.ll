; Lanes leave an inner loop at different times, some for the outer loop's latch and some for the end of both.
; RUN: %execute

; LAUNCH: nested 40
; LET: ends = lambda i: [(j, k) for j in range(4) for k in range(5) if 5 * j + k == i and k <= i % 4 + 1]
; LET: steps = lambda i, j: sum(min(i % 4 + 1, 4) + 1 for _ in range(j))
; EXPECT: out == [1000 + steps(i, e[0][0]) + e[0][1] + 1 if (e := ends(i)) else steps(i, 4) for i in lanes]
define amdgpu_kernel void @nested(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %low = and i32 %id, 3
  br label %outer
outer:
  %j = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  %before = phi i32 [ 0, %entry ], [ %steps.next, %latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %outer ], [ %k.next, %stay ]
  %steps = phi i32 [ %before, %outer ], [ %steps.next, %stay ]
  %steps.next = add i32 %steps, 1
  %row = mul i32 %j, 5
  %cell = add i32 %row, %k
  %found = icmp eq i32 %cell, %id
  br i1 %found, label %hit, label %stay
stay:
  %k.next = add i32 %k, 1
  %enough = icmp ugt i32 %k, %low
  br i1 %enough, label %latch, label %inner
latch:
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, 4
  br i1 %more, label %outer, label %exit
hit:
  %marked = add i32 %steps.next, 1000
  br label %exit
exit:
  %result = phi i32 [ %marked, %hit ], [ %steps.next, %latch ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
