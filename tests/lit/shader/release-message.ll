; A program's own request to release the VGPRs cannot be honoured where it stands.
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check %s -o - | FileCheck %s

; CHECK-NOT: s_sendmsg
; CHECK:     exp mrt0
define amdgpu_ps void @early(float %x) {
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}
