; A 16-bit maximum needs no extended operands if only its low half is read, and keeps them if not.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %listing | FileCheck %s

; LET: shorts = lambda at: [word(at + i, 2, True) for i in range(0, 8, 2)]
; LET: want = lambda at: (lambda a, b, c, d: [(max(a, b) if word(at + 8) % 2 else c) % 2**16, min(c, d)])(*shorts(at))

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_max_i16
; CHECK-DAG: v_min_i32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_max_i32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %all = load <4 x i16>, ptr addrspace(4) %in, align 4
  %choice.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %choice = load i32, ptr addrspace(4) %choice.at, align 4
  %a = extractelement <4 x i16> %all, i32 0
  %b = extractelement <4 x i16> %all, i32 1
  %c = extractelement <4 x i16> %all, i32 2
  %d = extractelement <4 x i16> %all, i32 3
  %most = call i16 @llvm.smax(i16 %a, i16 %b)
  %odd = trunc i32 %choice to i1
  %chosen = select i1 %odd, i16 %most, i16 %c
  %least = call i16 @llvm.smin(i16 %c, i16 %d)
  %wide = sext i16 %least to i64
  %least.32 = trunc i64 %wide to i32
  store i16 %chosen, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %least.32, ptr addrspace(1) %out.1, align 4
  ret void
}
