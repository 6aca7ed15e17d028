; A comparison that detects the wrap of a sum is its carry.
; llc's wave64 code for it lacks a wait after VCC is rewritten, which the emulator refuses.
; RUN: %with-kernels
; RUN: %run-kernels --no-llc
; RUN: %listing | FileCheck %s

; LET: wraps = lambda a, b, c, d: [a + b, (a + b) >> 32, a - b, int(a < b)] + wide(c + d, (c + d) >> 64, a * b + c, (a * b + c) >> 64)
; LET: want = lambda at: wraps(word(at), word(at + 4), word(at + 8, 8), word(at + 16, 8))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_mad_u64_u32
; CHECK-NOT: v_cmp
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_add_u32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %c = load i64, ptr addrspace(4) %c.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 16
  %d = load i64, ptr addrspace(4) %d.at, align 4
  %sum = add i32 %a, %b
  %carries = icmp ult i32 %sum, %b
  %carry = zext i1 %carries to i32
  %difference = sub i32 %a, %b
  %borrows = icmp ugt i32 %difference, %a
  %borrow = zext i1 %borrows to i32
  %long = add i64 %c, %d
  %long.carries = icmp ugt i64 %c, %long
  %long.carry = zext i1 %long.carries to i64
  %a.wide = zext i32 %a to i64
  %b.wide = zext i32 %b to i64
  %product = mul i64 %a.wide, %b.wide
  %total = add i64 %product, %c
  %total.carries = icmp ult i64 %total, %product
  %total.carry = zext i1 %total.carries to i64
  store i32 %sum, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %carry, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %difference, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %borrow, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i64 %long, ptr addrspace(1) %out.4, align 4
  %out.6 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 6
  store i64 %long.carry, ptr addrspace(1) %out.6, align 4
  %out.8 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 8
  store i64 %total, ptr addrspace(1) %out.8, align 4
  %out.10 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 10
  store i64 %total.carry, ptr addrspace(1) %out.10, align 4
  ret void
}
