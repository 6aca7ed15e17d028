; Intrinsics that LLVM has retired, or that only its own passes should make.
; RUN: %execute --no-llc --wave32 --processors=gfx1030,gfx1201
; RUN: swell -mtriple=amdgcn -mcpu=gfx1100 %S/Inputs/grid-size.ll -o - | FileCheck %s

; CHECK: s_load_b{{.*}}, 0x1c

declare i32 @llvm.amdgcn.global.atomic.csub.p1(ptr addrspace(1), i32)

; LAUNCH: older 80
; EXPECT: out == [n for i in lanes for n in (max(i - 9, 0), 0xf00 | 2 * (i < wave))]
define amdgpu_kernel void @older(ptr addrspace(1) %out) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %first
  call i32 @llvm.amdgcn.global.atomic.csub.p1(ptr addrspace(1) %first, i32 9)
  %leaves = icmp eq i32 %id, 1
  %left = call i32 @llvm.amdgcn.if.break(i1 %leaves, i32 u0xf00) ["convergencectrl"(token %token)]
  %second = getelementptr i32, ptr addrspace(1) %first, i32 1
  store i32 %left, ptr addrspace(1) %second
  ret void
}
