; A boolean leaves a loop that seems divergent, until its condition is found to be constant and divergence is analysed again.
; RUN: %execute --no-llc

; LAUNCH: k 40 --arg u32:5
; EXPECT: out == [1] * 40
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  %never = icmp eq i32 %n, 0
  br i1 %odd, label %join, label %first
first:
  %old = phi i32 [ 0, %entry ], [ %zero, %latch ]
  switch i32 0, label %latch [ i32 0, label %latch  i32 3, label %latch ]
latch:
  %zero = phi i32 [ 0, %first ], [ 0, %first ], [ 0, %first ]
  br i1 %never, label %first, label %join
join:
  %limit = phi i32 [ 0, %entry ], [ %old, %latch ]
  br label %second
second:
  %large = icmp ugt i32 %n, 9
  %positive = icmp sgt i32 %n, 0
  %stays = icmp ne i32 %limit, 0
  br i1 %stays, label %second, label %third
third:
  br i1 %never, label %fork, label %exit
fork:
  br i1 %large, label %third, label %detour
detour:
  br label %third
exit:
  %result = zext i1 %positive to i32
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
