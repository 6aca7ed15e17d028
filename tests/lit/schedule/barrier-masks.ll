; A load moves up past a barrier only if the mask names its kind.
; RUN: sed s/MASK/1/ %s | swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 --check - -o - | FileCheck %s --check-prefixes=STAYS
; RUN: sed s/MASK/257/ %s | swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 --check - -o - | FileCheck %s --check-prefixes=STAYS
; RUN: sed s/MASK/33/ %s | swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 --check - -o - | FileCheck %s --check-prefixes=MOVES

; STAYS: ds_write_b32
; STAYS: global_load_dword
; MOVES: global_load_dword
; MOVES: ds_write_b32
define i32 @f(ptr addrspace(3) %shared, ptr addrspace(4) %constant, i32 %value) {
  store i32 %value, ptr addrspace(3) %shared
  call void @llvm.amdgcn.sched.barrier(i32 MASK)
  %loaded = load i32, ptr addrspace(4) %constant
  ret i32 %loaded
}
