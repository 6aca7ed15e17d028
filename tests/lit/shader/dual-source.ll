; An export for dual-source blending reads the neighbours of active lanes, so they must hold its data.
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -filetype=obj %s -o %t.llc.o
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check -filetype=obj %s -o %t.o
; RUN: swell-diff %t.llc.o %t.o --strict --wave-size 32 | FileCheck %s

; CHECK: 2 same, 0 differ, 0 inconclusive

define amdgpu_ps void @helpers(<2 x float> %colours) {
  %first = extractelement <2 x float> %colours, i32 0
  %second = extractelement <2 x float> %colours, i32 1
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %odd = trunc i32 %lane to i1
  %across = call float @llvm.amdgcn.update.dpp.f32(float poison, float %second, i32 177, i32 15, i32 15, i1 true)
  %of.even = select i1 %odd, float %across, float %first
  %crossed = select i1 %odd, float %first, float %across
  %of.odd = call float @llvm.amdgcn.update.dpp.f32(float poison, float %crossed, i32 177, i32 15, i32 15, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 21, i32 3, float %of.even, float 1.0, float poison, float poison, i1 false, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 22, i32 3, float %of.odd, float 1.0, float poison, float poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps void @killed(<2 x float> %colours) {
  %first = extractelement <2 x float> %colours, i32 0
  %second = extractelement <2 x float> %colours, i32 1
  %stays = fcmp ogt float %first, 0.25
  call void @llvm.amdgcn.kill(i1 %stays)
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %odd = trunc i32 %lane to i1
  %across = call float @llvm.amdgcn.update.dpp.f32(float poison, float %second, i32 177, i32 15, i32 15, i1 true)
  %of.even = select i1 %odd, float %across, float %first
  %crossed = select i1 %odd, float %first, float %across
  %of.odd = call float @llvm.amdgcn.update.dpp.f32(float poison, float %crossed, i32 177, i32 15, i32 15, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 21, i32 3, float %of.even, float 1.0, float poison, float poison, i1 false, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 22, i32 3, float %of.odd, float 1.0, float poison, float poison, i1 true, i1 true)
  ret void
}
