; gfx6 has no flat instructions, and outside HSA no apertures. Flat pointers still tell their address spaces apart.
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx600 --check %s -o - | FileCheck %s

; CHECK: s_mov_b64 s[0:1], 1{{$}}
@shared = internal addrspace(3) global i32 poison
define amdgpu_cs <2 x i32> @main() {
  %variable = alloca i32, addrspace(5)
  %private = addrspacecast ptr addrspace(5) %variable to ptr
  %local = addrspacecast ptr addrspace(3) @shared to ptr
  %first = call i1 @llvm.amdgcn.is.shared(ptr %local)
  %second = call i1 @llvm.amdgcn.is.shared(ptr %private)
  %one = insertelement <2 x i1> poison, i1 %first, i32 0
  %both = insertelement <2 x i1> %one, i1 %second, i32 1
  %result = zext <2 x i1> %both to <2 x i32>
  ret <2 x i32> %result
}
