; Phis of every bank at a join: an integer, a float from the vector unit, a boolean, and constants.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: taken = lambda a, b: [a * b, bits(b % 256), int(a < b), 7] + wide(-1)
; LET: want = lambda at: taken(word(at + 4), word(at + 8)) if word(at) % 2 else [word(at + 4), 0, 1, 9] + wide(word(at + 16, 8))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: exec_lo
; CHECK-LABEL: {{^}}uniform:
; CHECK-NOT: exec_lo
; CHECK-DAG: s_cbranch_scc
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
entry:
  %c = load i32, ptr addrspace(4) %in, align 4
  %a.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %a = load i32, ptr addrspace(4) %a.at, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %long.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 16
  %long = load i64, ptr addrspace(4) %long.at, align 4
  %odd = trunc i32 %c to i1
  br i1 %odd, label %then, label %join

then:
  %product = mul i32 %a, %b
  %byte = and i32 %b, 255
  %converted = uitofp i32 %byte to float
  %less = icmp ult i32 %a, %b
  call void asm sideeffect "", ""() ; keeps the branch from becoming selects
  br label %join

join:
  %integer = phi i32 [%product, %then], [%a, %entry]
  %float = phi float [%converted, %then], [0.0, %entry]
  %boolean = phi i1 [%less, %then], [true, %entry]
  %constant = phi i32 [7, %then], [9, %entry]
  %pair = phi i64 [-1, %then], [%long, %entry]
  %flag = zext i1 %boolean to i32
  store i32 %integer, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store float %float, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %flag, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %constant, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i64 %pair, ptr addrspace(1) %out.4, align 4
  ret void
}
