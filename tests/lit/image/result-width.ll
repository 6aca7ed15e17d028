; A load's mask and result shrink to the channels that are read. Gathers and atomics keep their width.
; llvm-mc refuses registers that disagree with the mask.
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 --check %s -o %t.s
; RUN: FileCheck %s < %t.s
; RUN: llvm-mc -triple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj %t.s -o %t.o

; CHECK-LABEL: {{^}}two_of_four:
; CHECK:       image_load v[{{[0-9:]+}}], {{.*}} dmask:0xa
define amdgpu_ps float @two_of_four(<8 x i32> inreg %image, i32 %x) {
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %green = extractelement <4 x float> %texel, i32 1
  %alpha = extractelement <4 x float> %texel, i32 3
  %sum = fadd float %green, %alpha
  ret float %sum
}

; The result's second element is the mask's second channel, even behind vector arithmetic.
; CHECK-LABEL: {{^}}sparse_mask:
; CHECK:       image_load v{{[0-9]+}}, {{.*}} dmask:0x4
define amdgpu_ps float @sparse_mask(<8 x i32> inreg %image, i32 %x) {
  %texel = call <3 x float> @llvm.amdgcn.image.load.1d(i32 13, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %square = fmul <3 x float> %texel, %texel
  %blue = extractelement <3 x float> %square, i32 1
  ret float %blue
}

; CHECK-LABEL: {{^}}halves_share_a_register:
; CHECK:       image_load v{{[0-9]+}}, {{.*}} dmask:0x6 {{.*}} d16
define amdgpu_ps <2 x half> @halves_share_a_register(<8 x i32> inreg %image, i32 %x) {
  %texel = call <4 x half> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %middle = shufflevector <4 x half> %texel, <4 x half> poison, <2 x i32> <i32 1, i32 2>
  ret <2 x half> %middle
}

; CHECK-LABEL: {{^}}status_alone:
; CHECK:       image_load v[{{[0-9:]+}}], {{.*}} dmask:0x1 {{.*}} tfe
define amdgpu_ps float @status_alone(<8 x i32> inreg %image, i32 %x) {
  %both = call {<4 x float>, i32} @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %status = extractvalue {<4 x float>, i32} %both, 1
  %bits = bitcast i32 %status to float
  ret float %bits
}

; CHECK-LABEL: {{^}}gather:
; CHECK:       image_gather4_lz v[{{[0-9:]+}}], {{.*}} dmask:0x2
define amdgpu_ps float @gather(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s, float %t) {
  %texels = call <4 x float> @llvm.amdgcn.image.gather4.lz.2d(i32 2, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %one = extractelement <4 x float> %texels, i32 2
  ret float %one
}

; CHECK-LABEL: {{^}}atomics:
; CHECK:       image_atomic_add v{{[0-9]+}}, {{.*}} dmask:0x1 dim:SQ_RSRC_IMG_1D unorm{{$}}
; CHECK:       image_atomic_cmpswap v[{{[0-9:]+}}], {{.*}} dmask:0xf {{.*}} glc
define amdgpu_ps <2 x float> @atomics(<8 x i32> inreg %image, i32 %x, i64 %new, i64 %expected) {
  call i32 @llvm.amdgcn.image.atomic.add.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %old = call i64 @llvm.amdgcn.image.atomic.cmpswap.1d(i64 %new, i64 %expected, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %bits = bitcast i64 %old to <2 x float>
  ret <2 x float> %bits
}

; CHECK-LABEL: {{^}}formatted_buffer:
; CHECK:       buffer_load_format_xy v[
define amdgpu_ps float @formatted_buffer(<4 x i32> inreg %buffer, i32 %index) {
  %texel = call <4 x float> @llvm.amdgcn.struct.buffer.load.format(<4 x i32> %buffer, i32 %index, i32 0, i32 0, i32 0)
  %green = extractelement <4 x float> %texel, i32 1
  ret float %green
}
