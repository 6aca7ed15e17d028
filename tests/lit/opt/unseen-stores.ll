; Inline assembly and callees may store, so the scalar cache serves no load that can come after them.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}after_assembly:
; CHECK:       global_load_b32
define amdgpu_kernel void @after_assembly(ptr addrspace(1) %out, ptr addrspace(1) %cell) {
  call void asm sideeffect "global_store_b32 $0, $1, off", "v,v,~{memory}"(ptr addrspace(1) %cell, i32 7)
  %value = load i32, ptr addrspace(1) %cell
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; The second wave stores, and comes to the barrier, in a later block.
; CHECK-LABEL: {{^}}barrier_in_callee:
; CHECK:       global_load_b32
; CHECK:       s_swappc_b64
define amdgpu_kernel void @barrier_in_callee(ptr addrspace(1) %out, ptr addrspace(1) %cell) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %id)
  %consumes = icmp eq i32 %first, 0
  br i1 %consumes, label %consumer, label %producer
consumer:
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %value = load i32, ptr addrspace(1) %cell
  store i32 %value, ptr addrspace(1) %out
  ret void
producer:
  call void @publish(ptr addrspace(1) %cell)
  ret void
}

define void @publish(ptr addrspace(1) %cell) {
  store i32 7, ptr addrspace(1) %cell
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; An empty piece of assembly that clobbers memory is how a program asks for a load to be done again.
; CHECK-LABEL: {{^}}after_memory_clobber:
; CHECK:       global_load_b32
define amdgpu_kernel void @after_memory_clobber(ptr addrspace(1) %flag, ptr addrspace(3) %out) {
  call void asm sideeffect "", "~{memory}"()
  %value = load i32, ptr addrspace(1) %flag
  store i32 %value, ptr addrspace(3) %out
  ret void
}
