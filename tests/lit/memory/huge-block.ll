; The end of a block of 1.5 GiB, which itself starts 1 GiB on, is beyond any constant offset: a second loop fills it.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s

; CHECK: global_store_b128
; CHECK: s_cmp_{{.*}} 0x60000000
; CHECK: global_store_b8
; CHECK: s_cmp_{{.*}} 0x60000004
define amdgpu_kernel void @fill(ptr addrspace(1) %out) {
  %start = getelementptr i8, ptr addrspace(1) %out, i64 1073741824
  call void @llvm.memset(ptr addrspace(1) align 4 %start, i8 0, i64 1610612740, i1 false)
  ret void
}
