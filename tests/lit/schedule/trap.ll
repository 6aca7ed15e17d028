; A load that would fault does not overtake the trap before it, even though its memory is constant.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 --check %s -o - | FileCheck %s

; CHECK-LABEL: stop:
; CHECK-NOT:   global_load
; CHECK:       s_trap 2
; CHECK:       global_load
define float @stop(ptr addrspace(4) %table) {
  call void @llvm.trap()
  %entry = load float, ptr addrspace(4) %table
  ret float %entry
}
