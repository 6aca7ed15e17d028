; Every processor with an image unit stores texels and loads them back, with several masks. The others refuse.
; RUN: %execute --processors=imaging --no-llc --wave32
; RUN: not swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o - 2>&1 | FileCheck %s
; CHECK: error: {{.*}}llvm.amdgcn.image.store.mip.2d

; LAUNCH: k 160 --arg image:format=32_32_32_32_uint,size=16x10,levels=2,out=texels
; EXPECT: out == [n for lane in lanes for n in (lane + 100, lane + 200, lane + 300, 3 * lane + 300)]
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %pointer) {
  %image = load <8 x i32>, ptr addrspace(4) %pointer
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = and i32 %lane, 7
  %y = lshr i32 %lane, 3
  %first = insertelement <4 x i32> poison, i32 %lane, i32 0
  %lanes = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  %texel = add <4 x i32> %lanes, <i32 0, i32 100, i32 200, i32 300>
  %bits = bitcast <4 x i32> %texel to <4 x float>
  call void @llvm.amdgcn.image.store.mip.2d(<4 x float> %bits, i32 15, i32 %x, i32 %y, i32 1, <8 x i32> %image, i32 0, i32 1)
  fence syncscope("agent") seq_cst

  %four = call <4 x i32> @llvm.amdgcn.image.load.mip.2d.v4i32(i32 15, i32 %x, i32 %y, i32 1, <8 x i32> %image, i32 0, i32 1)
  %one = call i32 @llvm.amdgcn.image.load.mip.2d.i32(i32 2, i32 %x, i32 %y, i32 1, <8 x i32> %image, i32 0, i32 1)
  %two = call <2 x i32> @llvm.amdgcn.image.load.mip.2d.v2i32(i32 5, i32 %x, i32 %y, i32 1, <8 x i32> %image, i32 0, i32 1)
  %red = extractelement <2 x i32> %two, i32 0
  %blue = extractelement <2 x i32> %two, i32 1
  %partial = add i32 %red, %blue
  %sum = add i32 %partial, %one
  %last = insertelement <4 x i32> %four, i32 %sum, i32 0
  %rotated = shufflevector <4 x i32> %last, <4 x i32> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> %rotated, ptr addrspace(1) %to
  ret void
}
