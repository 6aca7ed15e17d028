; Floats go two at a time where there are packed instructions, and uniform ones to a scalar unit that has them. The
; numbers are small integers, so that every result is exact.
; RUN: %with-kernels
; RUN: %run-kernels --processors=gfx90a,gfx942,gfx1150,gfx1201
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %t.ll -o - | FileCheck %s --check-prefix=PACKED
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 %t.ll -o - | FileCheck %s --check-prefix=SCALAR

; LET: results = lambda a, b, c, d: [a * d + 100, b * c + 100, a * b - c, b * b - d, max(a - d, b) if a < c else 1]
; LET: want = lambda at: [bits(x) for x in results(*(data[at + 4 * i] + 1 for i in range(4)))]

; PACKED-LABEL: {{^}}divergent:
; PACKED-DAG: v_pk_fma_f32 {{.*}} op_sel_hi:[1,1,0]
; PACKED-DAG: v_pk_mul_f32 {{.*}} op_sel:[0,1]
; PACKED-DAG: v_pk_add_f32 {{.*}} neg_lo:[0,1] neg_hi:[0,1]
; PACKED-LABEL: {{^}}uniform:

; SCALAR-LABEL: {{^}}uniform:
; SCALAR-DAG: s_cvt_f32_u32
; SCALAR-DAG: s_fmaak_f32
; SCALAR-DAG: s_sub_f32
; SCALAR-DAG: s_cmp_lt_f32
; SCALAR: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %random = load <4 x i32>, ptr addrspace(4) %in, align 4
  %bytes = and <4 x i32> %random, splat (i32 255)
  %counts = add <4 x i32> %bytes, splat (i32 1)
  %all = uitofp <4 x i32> %counts to <4 x float>
  %ab = shufflevector <4 x float> %all, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %bb = shufflevector <4 x float> %all, <4 x float> poison, <2 x i32> <i32 1, i32 1>
  %cd = shufflevector <4 x float> %all, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %dc = shufflevector <4 x float> %all, <4 x float> poison, <2 x i32> <i32 3, i32 2>
  %crossed = call <2 x float> @llvm.fma(<2 x float> %ab, <2 x float> %dc, <2 x float> splat (float 100.0))
  %scaled = fmul <2 x float> %ab, %bb
  %lowered = fsub <2 x float> %scaled, %cd
  %a = extractelement <4 x float> %all, i32 0
  %b = extractelement <4 x float> %all, i32 1
  %c = extractelement <4 x float> %all, i32 2
  %d = extractelement <4 x float> %all, i32 3
  %difference = fsub float %a, %d
  %larger = call float @llvm.maxnum(float %difference, float %b)
  %less = fcmp olt float %a, %c
  %chosen = select i1 %less, float %larger, float 1.0
  %out.0 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 0
  store <2 x float> %crossed, ptr addrspace(1) %out.0, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store <2 x float> %lowered, ptr addrspace(1) %out.2, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store float %chosen, ptr addrspace(1) %out.4, align 4
  ret void
}
