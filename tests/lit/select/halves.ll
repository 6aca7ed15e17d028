; 16-bit operands are read from either half of a register, and results are written to either. The masks keep the
; numbers finite and their products exact.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: %listing | FileCheck %s

; LET: import struct
; LET: halves = lambda at: struct.unpack("<4e", (word(at, 8) & 0x8780878087808780 | 0x4000400040004000).to_bytes(8, "little"))
; LET: pack = lambda low, high: bits(low, "e") | bits(high, "e") << 16
; LET: fused = lambda a, b, c, d: [pack(a * d, b - c), pack(b * -c, a * -d), bits(a * d + 0.5), pack(a + 2, b + 2)]
; LET: want = lambda at: fused(*halves(at)) + [int(word(at + 10, 2) < word(at + 12, 2)), word(at + 10, 2)]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_mul_f16{{.*}}.h
; CHECK-DAG: v_pk_mul_f16 {{.*}} op_sel:[1,0] {{.*}} neg_hi
; CHECK-DAG: v_fma_mix_f32
; CHECK-DAG: v_pk_add_f16 {{.*}} 2.0
; CHECK-DAG: v_cmp_lt_u16
; CHECK-NOT: v_perm_b32
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: v_fma_mix_f32
; CHECK: s_endpgm

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %random = load <2 x i32>, ptr addrspace(4) %in, align 4
  %shorts.at = getelementptr inbounds i8, ptr addrspace(4) %in, i32 8
  %shorts = load <4 x i16>, ptr addrspace(4) %shorts.at, align 4
  %masked = and <2 x i32> %random, splat (i32 u0x87808780)
  %finite = or <2 x i32> %masked, splat (i32 u0x40004000)
  %all = bitcast <2 x i32> %finite to <4 x half>
  %ab = shufflevector <4 x half> %all, <4 x half> poison, <2 x i32> <i32 0, i32 1>
  %ba = shufflevector <4 x half> %all, <4 x half> poison, <2 x i32> <i32 1, i32 0>
  %cd = shufflevector <4 x half> %all, <4 x half> poison, <2 x i32> <i32 2, i32 3>
  %a = extractelement <4 x half> %all, i32 0
  %b = extractelement <4 x half> %all, i32 1
  %c = extractelement <4 x half> %all, i32 2
  %d = extractelement <4 x half> %all, i32 3
  %low = fmul half %a, %d
  %high = fsub half %b, %c
  %started = insertelement <2 x half> poison, half %low, i32 0
  %packed = insertelement <2 x half> %started, half %high, i32 1
  %negated = fneg <2 x half> %cd
  %crossed = fmul <2 x half> %ba, %negated
  %a.wide = fpext half %a to float
  %d.wide = fpext half %d to float
  %mixed = call float @llvm.fma(float %a.wide, float %d.wide, float 0.5)
  %raised = fadd <2 x half> %ab, splat (half 2.0)
  %x = extractelement <4 x i16> %shorts, i32 1
  %y = extractelement <4 x i16> %shorts, i32 2
  %less = icmp ult i16 %x, %y
  %flag = zext i1 %less to i32
  store <2 x half> %packed, ptr addrspace(1) %out, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store <2 x half> %crossed, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store float %mixed, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store <2 x half> %raised, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i32 %flag, ptr addrspace(1) %out.4, align 4
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store i16 %x, ptr addrspace(1) %out.5, align 4
  ret void
}
