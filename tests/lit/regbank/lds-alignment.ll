; An LDS access is as wide as its alignment allows, and its pieces are paired up again.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: want = lambda at: 3 * words(data[at + 4 : at + 20]) + words(data[at + 1 : at + 9])

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: ds_store_b128
; CHECK-DAG: ds_store_2addr_b64
; CHECK-DAG: ds_load_2addr_b32
; CHECK-DAG: ds_load_b64
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: ds_store_b128
; CHECK-DAG: ds_store_2addr_b64
; CHECK-DAG: ds_load_2addr_b32
; CHECK-DAG: ds_load_b64
; CHECK: s_endpgm

@sixteen = internal addrspace(3) global [40 x [8 x i32]] poison, align 16
@eight = internal addrspace(3) global [40 x [10 x i32]] poison, align 8
@four = internal addrspace(3) global [40 x [9 x i32]] poison, align 4

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %value = load <8 x i32>, ptr addrspace(4) %in, align 4
  %a = getelementptr [40 x [8 x i32]], ptr addrspace(3) @sixteen, i32 0, i32 %row
  %b = getelementptr [40 x [10 x i32]], ptr addrspace(3) @eight, i32 0, i32 %row
  %c = getelementptr [40 x [9 x i32]], ptr addrspace(3) @four, i32 0, i32 %row
  store <8 x i32> %value, ptr addrspace(3) %a, align 16
  store <8 x i32> %value, ptr addrspace(3) %b, align 8
  store <8 x i32> %value, ptr addrspace(3) %c, align 4
  fence syncscope("workgroup") seq_cst
  %a.next = getelementptr i8, ptr addrspace(3) %a, i32 4
  %a.read = load <4 x i32>, ptr addrspace(3) %a.next, align 4
  store <4 x i32> %a.read, ptr addrspace(1) %out, align 4
  %b.next = getelementptr i8, ptr addrspace(3) %b, i32 4
  %b.read = load <4 x i32>, ptr addrspace(3) %b.next, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store <4 x i32> %b.read, ptr addrspace(1) %out.4, align 4
  %c.next = getelementptr i8, ptr addrspace(3) %c, i32 4
  %c.read = load <4 x i32>, ptr addrspace(3) %c.next, align 4
  %out.8 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 8
  store <4 x i32> %c.read, ptr addrspace(1) %out.8, align 4
  fence syncscope("workgroup") seq_cst
  %odd = getelementptr i8, ptr addrspace(3) %a, i32 1
  %odd.read = load i64, ptr addrspace(3) %odd, align 1
  %out.12 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 12
  store i64 %odd.read, ptr addrspace(1) %out.12, align 4
  ret void
}
