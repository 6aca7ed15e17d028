; Nested minima and maxima.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: fused = lambda a, b, c, d: [min(a, d, c), max(signed(x, 32) for x in (a, b, d)), min(max(b, d), a), sorted([a, b, c])[1]]
; LET: want = lambda at: fused(*words(data[at : at + 16]))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_min3_u32
; CHECK-DAG: v_max3_i32
; CHECK-DAG: v_maxmin_u32
; CHECK-DAG: v_med3_u32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_min_u32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %a = load i32, ptr addrspace(4) %in, align 4
  %b.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 4
  %b = load i32, ptr addrspace(4) %b.at, align 4
  %c.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %c = load i32, ptr addrspace(4) %c.at, align 4
  %d.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 12
  %d = load i32, ptr addrspace(4) %d.at, align 4
  %ad = call i32 @llvm.umin(i32 %a, i32 %d)
  %least = call i32 @llvm.umin(i32 %ad, i32 %c)
  %ab = call i32 @llvm.smax(i32 %a, i32 %b)
  %most = call i32 @llvm.smax(i32 %ab, i32 %d)
  %bd = call i32 @llvm.umax(i32 %b, i32 %d)
  %bounded = call i32 @llvm.umin(i32 %bd, i32 %a)
  %low = call i32 @llvm.umin(i32 %a, i32 %b)
  %high = call i32 @llvm.umax(i32 %a, i32 %b)
  %middle = call i32 @llvm.umin(i32 %high, i32 %c)
  %median = call i32 @llvm.umax(i32 %low, i32 %middle)
  store i32 %least, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %most, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %bounded, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %median, ptr addrspace(1) %out.3, align 4
  ret void
}
