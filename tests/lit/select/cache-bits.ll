; Volatile, non-temporal and atomic accesses get the cache bits of the memory model.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s --check-prefixes=CHECK,WGP
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+cumode %s -o - | FileCheck %s --check-prefixes=CHECK,CU

; CHECK-LABEL: {{^}}volatile:
; CHECK: global_load_b32 {{.*}} off glc dlc{{$}}
; CHECK: global_store_b32 {{.*}} off dlc{{$}}
define void @volatile(ptr addrspace(1) %p) {
  %value = load volatile i32, ptr addrspace(1) %p
  store volatile i32 %value, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}streaming:
; CHECK: global_load_b32 {{.*}} off slc dlc{{$}}
; CHECK: global_store_b32 {{.*}} off glc slc dlc{{$}}
define void @streaming(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %value = load i32, ptr addrspace(1) %p, !nontemporal !0
  store i32 %value, ptr addrspace(1) %q, !nontemporal !0
  ret void
}

; CHECK-LABEL: {{^}}atomic:
; WGP: global_load_b32 {{.*}} off glc{{$}}
; CU: global_load_b32 {{.*}} off{{$}}
; CHECK: global_load_b32 {{.*}} off glc{{$}}
; CHECK: global_atomic_add_u32 {{.*}} off glc{{$}}
; CHECK: global_atomic_add_u32 {{.*}} off{{$}}
define void @atomic(ptr addrspace(1) %p) {
  %a = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") monotonic, align 4
  %b = load atomic i32, ptr addrspace(1) %p syncscope("agent") monotonic, align 4
  %used = atomicrmw add ptr addrspace(1) %p, i32 %a syncscope("agent") monotonic
  %sum = add i32 %used, %b
  %unused = atomicrmw add ptr addrspace(1) %p, i32 %sum syncscope("agent") monotonic
  ret void
}

!0 = !{i32 1}
