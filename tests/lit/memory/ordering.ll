; The waits, invalidations and cache bits of AMDGPUUsage's memory model, which no run on an emulator can show.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}publish:
; CHECK:       global_store_b32
; CHECK:       s_waitcnt_vscnt null, 0x0
; CHECK:       global_store_b32
define void @publish(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  store i32 7, ptr addrspace(1) %data
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}

; CHECK-LABEL: {{^}}receive:
; CHECK:       global_load_b32 {{.*}} glc
; CHECK:       s_waitcnt vmcnt(0)
; CHECK-DAG:   buffer_gl1_inv
; CHECK-DAG:   buffer_gl0_inv
; CHECK:       global_load_b32
define i32 @receive(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %value = load i32, ptr addrspace(1) %data
  %sum = add i32 %seen, %value
  ret i32 %sum
}

; CHECK-LABEL: {{^}}only_lds:
; CHECK-NOT:   {{buffer_gl|vscnt}}
; CHECK:       s_setpc_b64
define void @only_lds(ptr addrspace(1) %data, ptr addrspace(3) %flag) {
  store i32 7, ptr addrspace(1) %data
  atomicrmw add ptr addrspace(3) %flag, i32 1 syncscope("workgroup-one-as") acq_rel
  fence syncscope("workgroup") acq_rel, !mmra !0
  fence syncscope("wavefront") seq_cst
  ret void
}

; CHECK-LABEL: {{^}}volatiles:
; CHECK:       global_store_b32 {{.*}} dlc
; CHECK:       s_waitcnt_vscnt null, 0x0
; CHECK:       global_load_b32 {{.*}} glc dlc
; CHECK:       s_waitcnt vmcnt(0)
; CHECK:       global_load_b32 {{.*}} glc dlc
define void @volatiles(ptr addrspace(1) %port) {
  store volatile i32 7, ptr addrspace(1) %port
  load volatile i32, ptr addrspace(1) %port
  load volatile i32, ptr addrspace(1) %port
  ret void
}

; Memory that may be the host's gets only additions and swaps.
; CHECK-LABEL: {{^}}maybe_remote:
; CHECK:       global_atomic_cmpswap_b32
; CHECK:       global_atomic_or_b32
define void @maybe_remote(ptr addrspace(1) %p, i32 %bits) {
  atomicrmw or ptr addrspace(1) %p, i32 %bits monotonic
  atomicrmw or ptr addrspace(1) %p, i32 %bits monotonic, !amdgpu.no.remote.memory !1
  ret void
}

!0 = !{!"amdgpu-synchronize-as", !"local"}
!1 = !{}
