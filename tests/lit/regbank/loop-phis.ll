; Loop phis of every bank, and their values after a loop that lanes leave at different times. The counter is scalar
; even then. A uniform phi is in a VGPR if the vector unit makes what the back edge brings.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: after = lambda n: [n, 3**n, bits(1.5 * n), n % 2, int(n > 4)]
; LET: want = lambda at: after(word(at) % 8 + 1)

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: s_mul_i32
; CHECK-DAG: add_f32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_mul_i32
; CHECK-DAG: add_f32
; CHECK-NOT: v_readfirstlane
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
entry:
  %random = load i32, ptr addrspace(4) %in, align 4
  %last = and i32 %random, 7
  br label %loop

loop:
  %count = phi i32 [0, %entry], [%count.next, %loop]
  %power = phi i32 [1, %entry], [%power.next, %loop]
  %sum = phi float [0.0, %entry], [%sum.next, %loop]
  %toggle = phi i1 [false, %entry], [%toggle.next, %loop]
  %count.next = add i32 %count, 1
  %power.next = mul i32 %power, 3
  %sum.next = fadd float %sum, 1.5
  %toggle.next = xor i1 %toggle, true
  %many = icmp ugt i32 %count, 3
  %done = icmp eq i32 %count, %last
  br i1 %done, label %exit, label %loop

exit:
  %toggle.wide = zext i1 %toggle.next to i32
  %many.wide = zext i1 %many to i32
  store i32 %count.next, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %power.next, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store float %sum.next, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %toggle.wide, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i32 %many.wide, ptr addrspace(1) %out.4, align 4
  ret void
}
