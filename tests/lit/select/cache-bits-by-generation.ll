; Every generation's volatile, non-temporal and atomic accesses have the cache bits that llc gives them.
; DEFINE: %{flags} =
; DEFINE: %{bits} = -mtriple=amdgcn-amd-amdhsa %{flags} %s -o - | grep -oE '_(load|store|atomic)_| (glc|slc|dlc|sc0|sc1|nt|th:\w+|scope:\w+)'
; DEFINE: %{compare} = llc %{bits} > %t && swell %{bits} | diff %t -
; REDEFINE: %{flags} = -mcpu=gfx600
; RUN: %{compare}
; REDEFINE: %{flags} = -mcpu=gfx803
; RUN: %{compare}
; REDEFINE: %{flags} = -mcpu=gfx90a
; RUN: %{compare}
; REDEFINE: %{flags} = -mcpu=gfx90a -mattr=+tgsplit
; RUN: %{compare}
; REDEFINE: %{flags} = -mcpu=gfx942
; RUN: %{compare}
; REDEFINE: %{flags} = -mcpu=gfx1030
; RUN: %{compare}
; REDEFINE: %{flags} = -mcpu=gfx1030 -mattr=+cumode
; RUN: %{compare}
; REDEFINE: %{flags} = -mcpu=gfx1201
; RUN: %{compare}
; REDEFINE: %{flags} = -mcpu=gfx1201 -mattr=+cumode
; RUN: %{compare}

define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load volatile i32, ptr addrspace(1) %p
  store volatile i32 %a, ptr addrspace(1) %q
  %b = load i32, ptr addrspace(1) %p, !nontemporal !0
  store i32 %b, ptr addrspace(1) %q, !nontemporal !0
  %c = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") monotonic, align 4
  store atomic i32 %c, ptr addrspace(1) %q syncscope("workgroup") monotonic, align 4
  %d = load atomic i32, ptr addrspace(1) %p syncscope("agent") monotonic, align 4
  store atomic i32 %d, ptr addrspace(1) %q syncscope("agent") monotonic, align 4
  %e = load atomic i32, ptr addrspace(1) %p monotonic, align 4
  store atomic i32 %e, ptr addrspace(1) %q monotonic, align 4
  %f = atomicrmw add ptr addrspace(1) %p, i32 %e syncscope("workgroup") monotonic, !amdgpu.no.remote.memory !1
  %g = atomicrmw add ptr addrspace(1) %p, i32 %f syncscope("agent") monotonic, !amdgpu.no.remote.memory !1
  %h = atomicrmw add ptr addrspace(1) %p, i32 %g monotonic, !amdgpu.no.remote.memory !1
  ret void
}

!0 = !{i32 1}
!1 = !{}
