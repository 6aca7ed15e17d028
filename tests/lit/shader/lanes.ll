; Kills, demotion, helper lanes and whole-wave code store and export the same as llc's code does.
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -filetype=obj %s -o %t.llc.o
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check -filetype=obj %s -o %t.o
; RUN: swell-diff %t.llc.o %t.o --strict --wave-size 32 | FileCheck %s
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -mattr=+wavefrontsize64 -filetype=obj %s -o %t.llc.o
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -mattr=+wavefrontsize64 --check -filetype=obj %s -o %t.o
; RUN: swell-diff %t.llc.o %t.o --strict --wave-size 64 | FileCheck %s

; CHECK: 6 same, 0 differ, 0 inconclusive

define amdgpu_ps void @store_before_derivative(ptr addrspace(1) inreg %out, <2 x float> %weights) {
  %i = extractelement <2 x float> %weights, i32 0
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %index = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lane)
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %index
  store float %i, ptr addrspace(1) %slot
  %square = fmul float %i, %i
  %other = call float @llvm.amdgcn.update.dpp.f32(float 0.0, float %square, i32 177, i32 15, i32 15, i1 true)
  %wide = call float @llvm.amdgcn.wqm.f32(float %other)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %wide, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps void @demoted_lanes_help(<2 x float> %weights) {
  %i = extractelement <2 x float> %weights, i32 0
  %bits = bitcast float %i to i32
  %bit = and i32 %bits, 1024
  %stays = icmp eq i32 %bit, 0
  call void @llvm.amdgcn.wqm.demote(i1 %stays)
  %live = call i1 @llvm.amdgcn.live.mask()
  %square = fmul float %i, %i
  %marked = select i1 %live, float %square, float 7.0
  %other = call float @llvm.amdgcn.update.dpp.f32(float 0.0, float %marked, i32 177, i32 15, i32 15, i1 true)
  %wide = call float @llvm.amdgcn.wqm.f32(float %other)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %wide, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps void @kill_in_loop(<2 x i32> %weights) {
entry:
  %seed = extractelement <2 x i32> %weights, i32 0
  %limit = and i32 %seed, 3
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %loop]
  %state = phi i32 [%seed, %entry], [%mixed, %loop]
  %mixed = mul i32 %state, 1103515245
  %stays = icmp ugt i32 %mixed, 900000000
  call void @llvm.amdgcn.kill(i1 %stays)
  %next = add i32 %round, 1
  %again = icmp ult i32 %round, %limit
  br i1 %again, label %loop, label %done
done:
  call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %mixed, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps void @all_killed(i32 inreg %choice) {
  %bit = and i32 %choice, 1
  %stays = icmp eq i32 %bit, 0
  call void @llvm.amdgcn.kill(i1 %stays)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float 1.0, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; The weight is made in the branch, so the interpolation cannot move out of it.
define amdgpu_ps void @interpolation_in_branch(i32 inreg %primitive, <2 x float> %weights) {
entry:
  %i = extractelement <2 x float> %weights, i32 0
  %j = extractelement <2 x float> %weights, i32 1
  %bits = bitcast float %j to i32
  %bit = and i32 %bits, 1024
  %taken = icmp eq i32 %bit, 0
  br i1 %taken, label %other, label %done
other:
  %weight = fmul float %i, %j
  %attribute = call float @llvm.amdgcn.lds.param.load(i32 2, i32 3, i32 %primitive)
  %partial = call float @llvm.amdgcn.interp.inreg.p10(float %attribute, float %weight, float %attribute)
  %value = call float @llvm.amdgcn.interp.inreg.p2(float %attribute, float %j, float %partial)
  br label %done
done:
  %result = phi float [%i, %entry], [%value, %other]
  call void @llvm.amdgcn.exp.f32(i32 0, i32 3, float %result, float %j, float poison, float poison, i1 true, i1 true)
  ret void
}

; As Mesa writes a scan: with a barrier of empty assembly in the middle.
define amdgpu_ps void @scan_in_branch(<2 x i32> %weights) {
entry:
  %x = extractelement <2 x i32> %weights, i32 0
  %y = extractelement <2 x i32> %weights, i32 1
  %bit = and i32 %y, 1024
  %taken = icmp eq i32 %bit, 0
  br i1 %taken, label %other, label %done
other:
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 5)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %pair = add i32 %all, %left
  %pinned = call i32 asm sideeffect "; barrier", "=v,0"(i32 %pair)
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %pinned, i32 15)
  %sum = add i32 %pair, %last
  %scan = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  br label %done
done:
  %result = phi i32 [%x, %entry], [%scan, %other]
  call void @llvm.amdgcn.exp.i32(i32 0, i32 3, i32 %result, i32 %y, i32 poison, i32 poison, i1 true, i1 true)
  ret void
}
