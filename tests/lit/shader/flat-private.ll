; Nothing tells a shader's flat instructions where scratch is, unless the hardware does.
; RUN: not swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 %s -o - 2>&1 | FileCheck %s
; RUN: swell -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100 %s -o %t.o

; CHECK: in function 'main': on this processor, a flat pointer to private memory
define amdgpu_cs void @main(ptr addrspace(1) inreg %out) {
  %variable = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %variable to ptr
  store ptr %flat, ptr addrspace(1) %out
  ret void
}
