; The first half of a hazard ends one block, and the second starts another: after a join, and after a back edge.
; A lane select from the VALU needs wait states on GCN, and a transcendental's result a wait on gfx11 and gfx942.
; RUN: %execute --no-llc --processors=gfx600,gfx803,gfx900,gfx942,gfx1100,gfx1201

; Without the cures the emulator objects, so the halves are close enough to matter.
; DEFINE: %{cpu} =
; DEFINE: %{uncured} = swell -mtriple=amdgcn-amd-amdhsa -mcpu=%{cpu} %s -o - | grep -v 's_nop\|s_waitcnt_depctr' \
; DEFINE:   | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=%{cpu} -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; DEFINE: %{run} = not swell-run %t.hsaco --groups 1 --group-size 40 --arg out:%t.out:160 --arg u32:3 --kernel
; REDEFINE: %{cpu} = gfx900
; RUN: %{uncured}
; RUN: %{run} select_at_join 2>&1 | FileCheck %s --check-prefix=SELECT
; RUN: %{run} select_in_loop 2>&1 | FileCheck %s --check-prefix=SELECT
; SELECT: valu-lane-select
; REDEFINE: %{cpu} = gfx1100
; RUN: %{uncured}
; RUN: %{run} trans_at_join 2>&1 | FileCheck %s --check-prefix=TRANS
; RUN: %{run} trans_in_loop 2>&1 | FileCheck %s --check-prefix=TRANS
; TRANS: valu-trans-use

; LAUNCH: select_at_join 40 --arg u32:3 --group-size 32
; EXPECT: out[0] == 3
; LAUNCH: select_at_join 40 --arg u32:0 --group-size 32
; EXPECT: out[0] == 7
define amdgpu_kernel void @select_at_join(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = add i32 %id, %n
  %skips = icmp eq i32 %n, 0
  br i1 %skips, label %join, label %then
then:
  %first = call i32 asm sideeffect "v_readfirstlane_b32 $0, $1", "=s,v"(i32 %sum)
  br label %join
join:
  %lane = phi i32 [ 7, %entry ], [ %first, %then ]
  %read = call i32 asm sideeffect "v_readlane_b32 $0, $1, $2", "=s,v,s"(i32 %id, i32 %lane)
  store i32 %read, ptr addrspace(1) %out
  ret void
}

; LAUNCH: select_in_loop 40 --arg u32:3 --group-size 32
; EXPECT: out[0] == 3
define amdgpu_kernel void @select_in_loop(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %lane = phi i32 [ 0, %entry ], [ %next, %loop ]
  %read = call i32 asm sideeffect "v_readlane_b32 $0, $1, $2", "=s,v,s"(i32 %id, i32 %lane)
  %sum = add i32 %id, %read
  %above = add i32 %sum, 1
  %next = call i32 asm sideeffect "v_readfirstlane_b32 $0, $1", "=s,v"(i32 %above)
  %done = icmp eq i32 %read, %n
  br i1 %done, label %exit, label %loop
exit:
  store i32 %read, ptr addrspace(1) %out
  ret void
}

; LAUNCH: trans_at_join 40 --arg u32:3
; EXPECT: out == [bits(2.0 ** (1 + lane) if lane % 2 else 2.0 * lane) for lane in lanes]
define amdgpu_kernel void @trans_at_join(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %id to float
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %join
then:
  %power = call float asm sideeffect "v_exp_f32 $0, $1", "=v,v"(float %x)
  br label %join
join:
  %y = phi float [ %x, %entry ], [ %power, %then ]
  %twice = call float asm sideeffect "v_add_f32 $0, $1, $1", "=v,v"(float %y)
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %twice, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: trans_in_loop 40 --arg u32:3
; EXPECT: out[0] == bits(8.0)
define amdgpu_kernel void @trans_in_loop(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 1, %entry ], [ %next, %loop ]
  %y = phi float [ 0.0, %entry ], [ %power, %loop ]
  %twice = call float asm sideeffect "v_add_f32 $0, $1, $1", "=v,v"(float %y)
  %power = call float asm sideeffect "v_exp_f32 $0, $1", "=v,v"(float %twice)
  %next = add i32 %round, 1
  %done = icmp eq i32 %round, %n
  br i1 %done, label %exit, label %loop
exit:
  store float %twice, ptr addrspace(1) %out
  ret void
}
