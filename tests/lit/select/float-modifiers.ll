; Signs, clamps and contractions cost nothing. The operands are small integers, so that every result is exact.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: fused = lambda a, b, c: [a - b, -abs(c) * b, c - a * b, min(max(c / 64, 0), 1), max(a, b, c)]
; LET: want = lambda at: [bits(x) for x in fused(float(data[at]), float(data[at + 2]), float(word(at + 4, 1, True)))]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_cvt_f32_ubyte2
; CHECK-DAG: sub{{(rev)?}}_f32
; CHECK-DAG: v_mul_f32{{.*}} -{{.}}v
; CHECK-DAG: v_fma_f32 {{.*}} -v
; CHECK-DAG: v_mul_f32{{.*}} clamp
; CHECK-DAG: v_max3_f32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: v_max3_f32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %bytes = load i32, ptr addrspace(4) %in, align 4
  %third.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %third = load i8, ptr addrspace(4) %third.at, align 4
  %first = and i32 %bytes, 255
  %shifted = lshr i32 %bytes, 16
  %second = and i32 %shifted, 255
  %a = uitofp i32 %first to float
  %b = uitofp i32 %second to float
  %c = sitofp i8 %third to float
  %difference = fsub float %a, %b
  %magnitude = call float @llvm.fabs(float %c)
  %negative = fneg float %magnitude
  %scaled = fmul float %negative, %b
  %product = fmul contract float %a, %b
  %fused = fsub contract float %c, %product
  %fraction = fmul float %c, 0.015625
  %positive = call float @llvm.maxnum(float %fraction, float 0.0)
  %clamped = call float @llvm.minnum(float %positive, float 1.0)
  %larger = call float @llvm.maxnum(float %a, float %b)
  %largest = call float @llvm.maxnum(float %larger, float %c)
  store float %difference, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store float %scaled, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store float %fused, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store float %clamped, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store float %largest, ptr addrspace(1) %out.4, align 4
  ret void
}
