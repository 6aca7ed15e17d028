; A kernel reads a fat pointer where its metadata says that it is, and the runtime copies it as it is.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s

; CHECK:      s_load_b{{.*}}, 0x20
; CHECK:      .offset: 32
; CHECK-NEXT: .size: 32
; CHECK-NEXT: .value_kind: by_value
define amdgpu_kernel void @k(i32 %unused, ptr addrspace(7) %pointer) {
  store i32 1, ptr addrspace(7) %pointer
  ret void
}
