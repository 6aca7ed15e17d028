; Compute shaders hand the wave on, with its scratch, its inactive lanes, and what a preserving shader was not given.
; DEFINE: %{run} = swell-run %t.o --kernel first --groups 1 --group-size 8 --arg out:%t.out:32 && od -An -td4 -w32 %t.out | FileCheck %s
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 --check %s -o %t.o && %{run}
; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj %s -o %t.o && %{run}
; CHECK: 100 102 104 106 4 5 6 7

; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 --check %s -o - | FileCheck %s --check-prefix=DESCRIPTOR
; DESCRIPTOR-LABEL: {{^}}first:
; DESCRIPTOR:       s_mov_b{{32 s48|64 s\[48:49\]}},
; DESCRIPTOR-LABEL: {{^}}second:
; DESCRIPTOR:       s_mov_b{{32 s|64 s\[}}[[OWN:[0-9]+]]{{, s48|:.*s\[48:49\]}}
; DESCRIPTOR:       buffer_store_dword {{.*}} s[[[OWN]]:
; DESCRIPTOR:       .shader_functions:
; DESCRIPTOR:       second:

; A driver would give the wave scratch for the whole chain. The emulator goes by the first shader.
define amdgpu_cs void @first(ptr addrspace(1) inreg %out) {
  %own = alloca [4 x i32], addrspace(5)
  store volatile <4 x i32> zeroinitializer, ptr addrspace(5) %own
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %one = insertelement <2 x i32> poison, i32 %lane, i32 0
  %both = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  call void (ptr, i32, ptr addrspace(1), <2 x i32>, i32, ...) @llvm.amdgcn.cs.chain.p0.i32.p1.v2i32(ptr @second, i32 15, ptr addrspace(1) inreg %out, <2 x i32> %both, i32 0)
  unreachable
}

define hidden amdgpu_cs_chain_preserve void @second(ptr addrspace(1) inreg %out, i32 %x) {
  %own = alloca i32, addrspace(5)
  store volatile i32 100, ptr addrspace(5) %own
  %hundred = load volatile i32, ptr addrspace(5) %own
  %sum = add i32 %x, %hundred
  call void (ptr, i32, ptr addrspace(1), i32, i32, ...) @llvm.amdgcn.cs.chain.p0.i32.p1.i32(ptr @third, i32 15, ptr addrspace(1) inreg %out, i32 %sum, i32 0)
  unreachable
}

define hidden amdgpu_cs_chain void @third(ptr addrspace(1) inreg %out, i32 %x, i32 %lane) {
entry:
  %active = call i1 @llvm.amdgcn.init.whole.wave()
  br i1 %active, label %work, label %tail
work:
  %sum = add i32 %x, %lane
  br label %tail
tail:
  %result = phi i32 [ %x, %entry ], [ %sum, %work ]
  call void (ptr, i32, ptr addrspace(1), i32, i32, ...) @llvm.amdgcn.cs.chain.p0.i32.p1.i32(ptr @last, i32 255, ptr addrspace(1) inreg %out, i32 %result, i32 0)
  unreachable
}

define hidden amdgpu_cs_chain void @last(ptr addrspace(1) inreg %out, i32 %x) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %slot
  ret void
}
