; A shader that returns values leaves integers in SGPRs and floats in VGPRs, and runs off the end of its code.
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check -filetype=obj %s -o %t.o
; RUN: llvm-objdump -d --no-leading-addr %t.o | FileCheck %s --implicit-check-not=s_setpc --implicit-check-not=s_code_end

; CHECK-LABEL: <loads>:
; CHECK-DAG:   s_mov_b32 s0, s6
; CHECK-DAG:   s_mov_b32 s1, 7
; CHECK-DAG:   buffer_load_b32 v0,
; CHECK:       s_waitcnt vmcnt(0)
; CHECK-NOT:   s_endpgm
define amdgpu_vs {i32, float, i32} @loads(<4 x i32> inreg %buffer, i32 inreg %kept, i32 %offset) {
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  %1 = insertvalue {i32, float, i32} {i32 poison, float poison, i32 7}, i32 %kept, 0
  %2 = insertvalue {i32, float, i32} %1, float %value, 1
  ret {i32, float, i32} %2
}

; A wave with no pixel left ends by itself. Any other jumps over that code.
; CHECK-LABEL: <kills>:
; CHECK:       s_branch 4
; CHECK-NEXT:  s_mov_b32 exec_lo, 0
; CHECK-NEXT:  exp mrt0 off, off, off, off done
; CHECK-NEXT:  s_endpgm
; CHECK-NOT:   s_
define amdgpu_ps float @kills(float %x) {
  %stays = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %stays)
  ret float %x
}
