; A small divergent index is compared with a uniform 64-bit bound in 32 bits, whatever its high half.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: [int(word(at, 1) < bound) for bound in (100, 2**32 + 100)] + [0]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: s_cselect_b32
; CHECK-NOT: v_cmp_{{.*}}_u64
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_cselect_b32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %byte = load i8, ptr addrspace(4) %in, align 4
  %index = zext i8 %byte to i64
  %small = call i64 asm "", "=s,0"(i64 100)
  %large = call i64 asm "", "=s,0"(i64 4294967396)
  %below = icmp ult i64 %index, %small
  %within = icmp ugt i64 %large, %index
  %same = icmp eq i64 %index, %large
  %below.wide = zext i1 %below to i32
  %within.wide = zext i1 %within to i32
  %same.wide = zext i1 %same to i32
  store i32 %below.wide, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %within.wide, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %same.wide, ptr addrspace(1) %out.2, align 4
  ret void
}
