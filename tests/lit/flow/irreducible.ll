; Lanes enter one cycle at two places.
; RUN: %execute

; LAUNCH: two_entries 40
; LET: left = lambda x: right(3 * x + 1)
; LET: right = lambda x: x + 5 if x + 5 > 100 else left(x + 5)
; EXPECT: out == [left(i) if i % 2 else right(i) for i in lanes]
define amdgpu_kernel void @two_entries(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %left, label %right
left:
  %a = phi i32 [ %id, %entry ], [ %b.next, %right ]
  %tripled = mul i32 %a, 3
  %a.next = add i32 %tripled, 1
  br label %right
right:
  %b = phi i32 [ %id, %entry ], [ %a.next, %left ]
  %b.next = add i32 %b, 5
  %done = icmp ugt i32 %b.next, 100
  br i1 %done, label %exit, label %left
exit:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %b.next, ptr addrspace(1) %slot
  ret void
}
