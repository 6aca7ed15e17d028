; LDS accesses with one base are paired, from a new base if need be, but not across one that may touch their bytes.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: [word(at), word(at + 4), word(at + 8), word(at + 12), word(at), 5]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: ds_store_2addr_b32
; CHECK-DAG: ds_store_2addr_stride64_b32
; CHECK-DAG: ds_load_2addr
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: ds_store_2addr
; CHECK: s_endpgm

@table = internal addrspace(3) global [4096 x i32] poison, align 4

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %c = load i32, ptr addrspace(4) %c.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 12
  %d = load i32, ptr addrspace(4) %d.at, align 4
  %base = getelementptr i32, ptr addrspace(3) @table, i32 %row
  %at.a = getelementptr i32, ptr addrspace(3) %base, i32 0
  store i32 %a, ptr addrspace(3) %at.a
  %at.b = getelementptr i32, ptr addrspace(3) %base, i32 1024
  store i32 %b, ptr addrspace(3) %at.b
  %at.c = getelementptr i32, ptr addrspace(3) %base, i32 2000
  store i32 %c, ptr addrspace(3) %at.c
  %at.d = getelementptr i32, ptr addrspace(3) %base, i32 2041
  store i32 %d, ptr addrspace(3) %at.d
  fence syncscope("workgroup") seq_cst
  %read.a = load i32, ptr addrspace(3) %at.a
  store i32 %read.a, ptr addrspace(1) %out, align 4
  %read.b = load i32, ptr addrspace(3) %at.b
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %read.b, ptr addrspace(1) %out.1, align 4
  %read.c = load i32, ptr addrspace(3) %at.c
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %read.c, ptr addrspace(1) %out.2, align 4
  %read.d = load i32, ptr addrspace(3) %at.d
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %read.d, ptr addrspace(1) %out.3, align 4
  fence syncscope("workgroup") seq_cst
  %before = load i32, ptr addrspace(3) %at.a
  %hidden = call i32 asm "", "=s,0"(i32 1024)
  %alias = getelementptr i32, ptr addrspace(3) %base, i32 %hidden
  store i32 5, ptr addrspace(3) %alias
  %after = load i32, ptr addrspace(3) %at.b
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i32 %before, ptr addrspace(1) %out.4, align 4
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store i32 %after, ptr addrspace(1) %out.5, align 4
  ret void
}
