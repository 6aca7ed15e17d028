; 64-bit sums, and the addition of a boolean, go through the carry.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: sums = lambda a, b, c: [c + (a < b), c - (a % 2**32 > c), c + (a % 4 == 0)] + wide(a + b, a - b)
; LET: want = lambda at: sums(word(at, 8), word(at + 8, 8), word(at + 16))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_add_co_ci_u32
; CHECK-DAG: v_sub_co_u32
; CHECK-DAG: {{v_sub(rev)?_co_ci_u32}}
; CHECK-NOT: v_cndmask
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_addc_u32
; CHECK-DAG: s_subb_u32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i64, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %b = load i64, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 16
  %c = load i32, ptr addrspace(4) %c.at, align 4
  %less = icmp ult i64 %a, %b
  %one = zext i1 %less to i32
  %up = add i32 %c, %one
  %a.low = trunc i64 %a to i32
  %greater = icmp ugt i32 %a.low, %c
  %minus = sext i1 %greater to i32
  %down = add i32 %c, %minus
  %bits = and i32 %a.low, 3
  %clear = icmp eq i32 %bits, 0
  %step = zext i1 %clear to i32
  %stepped = add i32 %c, %step
  %sum = add i64 %a, %b
  %difference = sub i64 %a, %b
  store i32 %up, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %down, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %stepped, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i64 %sum, ptr addrspace(1) %out.3, align 4
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store i64 %difference, ptr addrspace(1) %out.5, align 4
  ret void
}
