; Allocas share memory if their lifetimes never meet.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK: .amdhsa_private_segment_fixed_size 1024

; %first and %second take turns in each round, while %kept lives through all of them.
; LAUNCH: turns 40
; EXPECT: out == [7 * id + sum((id + round) * 3 + (id ^ round) for round in range(3)) for id in lanes]
define amdgpu_kernel void @turns(ptr addrspace(1) %out) {
entry:
  %first = alloca [64 x i32], addrspace(5)
  %kept = alloca [128 x i32], addrspace(5)
  %second = alloca [128 x i32], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %same = call i32 asm "", "=v,0"(i32 %id)
  call void @llvm.lifetime.start(ptr addrspace(5) %kept)
  %seven = mul i32 %id, 7
  %toKept = getelementptr i32, ptr addrspace(5) %kept, i32 %id
  store i32 %seven, ptr addrspace(5) %toKept
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  call void @llvm.lifetime.start(ptr addrspace(5) %first)
  %a = add i32 %id, %round
  %toFirst = getelementptr i32, ptr addrspace(5) %first, i32 %id
  store i32 %a, ptr addrspace(5) %toFirst
  %fromFirst = getelementptr i32, ptr addrspace(5) %first, i32 %same
  %x = load i32, ptr addrspace(5) %fromFirst
  call void @llvm.lifetime.end(ptr addrspace(5) %first)
  call void @llvm.lifetime.start(ptr addrspace(5) %second)
  %b = xor i32 %id, %round
  %toSecond = getelementptr i32, ptr addrspace(5) %second, i32 %id
  store i32 %b, ptr addrspace(5) %toSecond
  %fromSecond = getelementptr i32, ptr addrspace(5) %second, i32 %same
  %y = load i32, ptr addrspace(5) %fromSecond
  call void @llvm.lifetime.end(ptr addrspace(5) %second)
  %thrice = mul i32 %x, 3
  %both = add i32 %thrice, %y
  %more = add i32 %sum, %both
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  %fromKept = getelementptr i32, ptr addrspace(5) %kept, i32 %same
  %z = load i32, ptr addrspace(5) %fromKept
  call void @llvm.lifetime.end(ptr addrspace(5) %kept)
  %total = add i32 %more, %z
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %slot
  ret void
}
