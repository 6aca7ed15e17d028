; An intrinsic's operands choose its opcode and modifiers.
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 --check %s -o %t.s
; RUN: FileCheck %s < %t.s
; RUN: llvm-mc -triple=amdgcn-amd-amdpal -mcpu=gfx1100 -filetype=obj %t.s -o %t.o

; CHECK-LABEL: {{^}}zeros:
; CHECK-DAG:   image_sample_c_lz v
; CHECK-DAG:   image_sample_cl v
; CHECK-DAG:   image_load v
; CHECK-DAG:   image_sample_l v
define amdgpu_ps {float, float, float, float} @zeros(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s, i32 %x) {
  %a = call float @llvm.amdgcn.image.sample.c.l.1d(i32 1, float %s, float %s, float -0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.sample.b.cl.1d(i32 1, float 0.0, float %s, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %c = call float @llvm.amdgcn.image.load.mip.1d(i32 1, i32 %x, i32 0, <8 x i32> %image, i32 0, i32 0)
  %d = call float @llvm.amdgcn.image.sample.l.1d(i32 1, float %s, float 1.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %1 = insertvalue {float, float, float, float} poison, float %a, 0
  %2 = insertvalue {float, float, float, float} %1, float %b, 1
  %3 = insertvalue {float, float, float, float} %2, float %c, 2
  %4 = insertvalue {float, float, float, float} %3, float %d, 3
  ret {float, float, float, float} %4
}

; CHECK-LABEL: {{^}}scattered_address:
; CHECK-NOT:   v_mov
; CHECK:       image_sample_lz v{{[0-9]+}}, [v1, v0],
define amdgpu_vs float @scattered_address(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %t, float %s) {
  %value = call float @llvm.amdgcn.image.sample.lz.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %value
}

; CHECK-LABEL: {{^}}sequential_address:
; CHECK:       image_sample_lz v{{[0-9]+}}, v[0:1],
define amdgpu_vs float @sequential_address(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s, float %t) {
  %value = call float @llvm.amdgcn.image.sample.lz.2d(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %value
}

; Each direction's two gradients share a register, and so do the two coordinates.
; CHECK-LABEL: {{^}}half_address:
; CHECK:       image_sample_d_g16 v{{[0-9]+}}, [v0, v0, v0], {{.*}} a16
define amdgpu_vs float @half_address(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <2 x half> %st) {
  %s = extractelement <2 x half> %st, i32 0
  %t = extractelement <2 x half> %st, i32 1
  %value = call float @llvm.amdgcn.image.sample.d.2d(i32 1, half %s, half %t, half %s, half %t, half %s, half %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %value
}

; CHECK-LABEL: {{^}}short_descriptor:
; CHECK:       image_load v{{[0-9]+}}, v0, s[0:7] {{.*}} glc slc dlc r128
define amdgpu_vs float @short_descriptor(<4 x i32> inreg %image, i32 %x) {
  %value = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <4 x i32> %image, i32 0, i32 7)
  ret float %value
}

; CHECK-LABEL: {{^}}load_stays_after_store:
; CHECK:       image_store
; CHECK:       image_load
define amdgpu_vs float @load_stays_after_store(<8 x i32> inreg %to, <8 x i32> inreg %from, i32 %x, float %new) {
  call void @llvm.amdgcn.image.store.1d(float %new, i32 1, i32 %x, <8 x i32> %to, i32 0, i32 0)
  %value = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %from, i32 0, i32 0)
  ret float %value
}

; CHECK-LABEL: {{^}}ray:
; CHECK:       image_bvh64_intersect_ray v[{{.*}}], [v[0:1], v2, v[3:5], v[6:8], v[9:11]], s[0:3]
define amdgpu_vs <4 x float> @ray(<4 x i32> inreg %tree, i64 %node, float %extent, <3 x float> %origin, <3 x float> %direction, <3 x float> %inverse) {
  %hit = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray(i64 %node, float %extent, <3 x float> %origin, <3 x float> %direction, <3 x float> %inverse, <4 x i32> %tree)
  %bits = bitcast <4 x i32> %hit to <4 x float>
  ret <4 x float> %bits
}
