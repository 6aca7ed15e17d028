; An instruction has one literal and two scalar sources at most. What is left over is copied, once for its neighbours.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}two_literals:
; CHECK-COUNT-1: mov_b32
; CHECK-NOT: mov_b32
define float @two_literals(float %x) {
  %once = call float @llvm.fma(float %x, float 3.0, float 5.0)
  %twice = call float @llvm.fma(float %once, float 3.0, float 5.0)
  ret float %twice
}

; CHECK-LABEL: {{^}}three_scalars:
; CHECK: v_mov_b32_e32 [[COPY:v[0-9]+]], s
; CHECK: v_fma{{c?}}_f32{{.*}} [[COPY]]
define float @three_scalars(float inreg %a, float inreg %b, float inreg %c) {
  %result = call float @llvm.fma(float %a, float %b, float %c)
  ret float %result
}

; CHECK-LABEL: {{^}}doubles:
; CHECK-DAG: v_mul_f64 {{.*}} 0x40080000
; CHECK-DAG: v_add_f64 {{.*}} s[
; CHECK-DAG: v_add_f64 {{.*}} -4.0
define double @doubles(double %x) {
  %literal = fmul double %x, 3.0
  %register = fadd double %literal, 0.1
  %inline = fadd double %register, -4.0
  ret double %inline
}

; CHECK-LABEL: {{^}}outside_loop:
; CHECK: s_mov_b32 {{.*}} 0x9999999a
; CHECK: [[LOOP:\.LBB[0-9_]+]]:
; CHECK-NOT: 0x9999999a
; CHECK: s_cbranch_{{.*}} [[LOOP]]
define double @outside_loop(double %x, i32 inreg %count) {
entry:
  br label %loop

loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %value = phi double [%x, %entry], [%scaled, %loop]
  %scaled = fmul double %value, 0.1
  %next = add i32 %index, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop

exit:
  ret double %scaled
}
