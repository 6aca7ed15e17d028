; Loads that the source uses one by one are issued together, and waited for in turn.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s

; CHECK-LABEL:   {{^}}four:
; CHECK-COUNT-4: global_load_b32
; CHECK:         s_waitcnt vmcnt(3)
; CHECK:         s_waitcnt vmcnt(2)
; CHECK:         s_waitcnt vmcnt(1)
; CHECK:         s_waitcnt vmcnt(0)
define amdgpu_kernel void @four(ptr addrspace(1) %p, float %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p0 = getelementptr float, ptr addrspace(1) %p, i32 %id
  %v0 = load float, ptr addrspace(1) %p0
  %s0 = fmul float %x, %v0
  %p1 = getelementptr float, ptr addrspace(1) %p0, i32 100
  %v1 = load float, ptr addrspace(1) %p1
  %s1 = fmul float %s0, %v1
  %p2 = getelementptr float, ptr addrspace(1) %p0, i32 200
  %v2 = load float, ptr addrspace(1) %p2
  %s2 = fmul float %s1, %v2
  %p3 = getelementptr float, ptr addrspace(1) %p0, i32 300
  %v3 = load float, ptr addrspace(1) %p3
  %s3 = fmul float %s2, %v3
  store float %s3, ptr addrspace(1) %p0
  ret void
}
