; An LDS read waits for a load into LDS, unless alias scopes set it apart from all such loads.
; RUN: swell --check -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -filetype=asm %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}apart:
; CHECK:       global_load_lds_dword
; CHECK-NOT:   vmcnt
; CHECK:       ds_read_b32
define i32 @apart(ptr addrspace(1) %from, ptr addrspace(3) inreg %to, ptr addrspace(3) %other) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0), !alias.scope !2
  %value = load i32, ptr addrspace(3) %other, !noalias !2
  ret i32 %value
}

; CHECK-LABEL: {{^}}one_copy_has_no_scope:
; CHECK:       global_load_lds_dword
; CHECK:       s_waitcnt vmcnt(0)
; CHECK-NEXT:  ds_read_b32
define i32 @one_copy_has_no_scope(ptr addrspace(1) %from, ptr addrspace(3) inreg %to, ptr addrspace(3) %other) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0), !alias.scope !2
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 256, i32 0)
  %value = load i32, ptr addrspace(3) %other, !noalias !2
  ret i32 %value
}

; CHECK-LABEL: {{^}}only_nontemporal:
; CHECK:       global_load_lds_dword
; CHECK:       s_waitcnt vmcnt(0)
; CHECK-NEXT:  ds_read_b32
define i32 @only_nontemporal(ptr addrspace(1) %from, ptr addrspace(3) inreg %to, ptr addrspace(3) %other) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0), !alias.scope !2
  %value = load i32, ptr addrspace(3) %other, !nontemporal !3
  ret i32 %value
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = !{i32 1}
