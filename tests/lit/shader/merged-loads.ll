; Mesa loads uniforms and vertex attributes dword by dword. Neighbours become one instruction.
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check %s -o - | FileCheck %s --implicit-check-not=buffer_load

; CHECK-LABEL: {{^}}uniforms:
; CHECK:       s_buffer_load_b128 {{.*}} 0x10
define amdgpu_vs float @uniforms(<4 x i32> inreg %buffer) {
  %a = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 28, i32 0)
  %b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 16, i32 0)
  %c = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 20, i32 0)
  %result = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %result
}

; Formats 22 and 50 are one and two 32-bit floats, and 20 an unsigned integer.
; CHECK-LABEL: {{^}}attributes:
; CHECK:       tbuffer_load_format_xy {{.*}} format:50 idxen offset:8
; CHECK:       tbuffer_load_format_x {{.*}} format:20 idxen offset:16
define amdgpu_vs float @attributes(<4 x i32> inreg %buffer, i32 %vertex) {
  %a = call float @llvm.amdgcn.struct.tbuffer.load.f32(<4 x i32> %buffer, i32 %vertex, i32 8, i32 0, i32 22, i32 0)
  %b = call float @llvm.amdgcn.struct.tbuffer.load.f32(<4 x i32> %buffer, i32 %vertex, i32 12, i32 0, i32 22, i32 0)
  %c = call float @llvm.amdgcn.struct.tbuffer.load.f32(<4 x i32> %buffer, i32 %vertex, i32 16, i32 0, i32 20, i32 0)
  %result = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %result
}
