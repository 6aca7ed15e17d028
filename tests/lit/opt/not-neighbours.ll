; Accesses at one base stay apart if their distance overflows a dword, or their cache policies differ.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 --check %s -o - | FileCheck %s

; CHECK-LABEL:   {{^}}two_gibibytes_apart:
; CHECK-COUNT-2: s_load_b32
define amdgpu_kernel void @two_gibibytes_apart(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %below = getelementptr i8, ptr addrspace(1) %in, i64 -1073741824
  %above = getelementptr i8, ptr addrspace(1) %in, i64 1073741824
  %a = load i32, ptr addrspace(1) %below
  %b = load i32, ptr addrspace(1) %above
  %difference = sub i32 %a, %b
  store i32 %difference, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}scopes:
; CHECK:       buffer_store_b32 {{.*}} scope:SCOPE_SYS
; CHECK:       buffer_store_b32 {{.*}} offset:4{{$}}
define amdgpu_kernel void @scopes(ptr addrspace(8) %buffer) {
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 0, i32 24)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 2, ptr addrspace(8) %buffer, i32 4, i32 0, i32 0)
  ret void
}
