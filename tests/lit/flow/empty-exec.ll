; Scalar code runs even when no lane is active, so a guarded scalar load and a guarded loop must be jumped over.
; RUN: %execute

; LAUNCH: guarded 40 --arg null
; EXPECT: out == [7] * 40
define amdgpu_kernel void @guarded(ptr addrspace(1) %out, ptr addrspace(4) %missing) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %never = icmp eq i32 %id, 99
  br i1 %never, label %loop, label %exit
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %link = getelementptr i32, ptr addrspace(4) %missing, i32 %index
  %next = load i32, ptr addrspace(4) %link
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ 7, %entry ], [ %index, %loop ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
