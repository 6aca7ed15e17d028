; SDWA extracts bytes and halves for free, and one bitop3 does two bitwise operations. Processors without them, or
; without v_perm_b32 and saturation, get the same results in more steps.
; RUN: %with-kernels
; RUN: %run-kernels
; RUN: %run-elsewhere
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %t.ll -o - | FileCheck %s

; LET: saturated = lambda x: min(max(x, -2**31), 2**31 - 1)
; LET: moved = lambda at: [data[at + 1] + word(at + 6, 2, True), data[at + 2] * 8, int.from_bytes(data[at:at + 4], "big")]
; LET: limited = lambda at: [saturated(word(at, 4, True) - word(at + 4, 4, True)), min(word(at) + word(at + 4), 2**32 - 1)]
; LET: want = lambda at: moved(at) + limited(at) + [(word(at) ^ word(at + 4)) & word(at + 8)]

; CHECK-LABEL: {{^}}divergent:
; CHECK-DAG: v_add_u32_sdwa {{.*}} sext({{.*}}WORD_1
; CHECK-DAG: v_lshlrev_b32_sdwa v{{[0-9]+}}, 3, {{.*}} src1_sel:BYTE_2
; CHECK-DAG: v_bitop3_b32
; CHECK-LABEL: {{^}}uniform:

define internal void @body(ptr addrspace(1) %out, ptr addrspace(4) %in, i32 %row) alwaysinline {
  %random = load <3 x i32>, ptr addrspace(4) %in, align 4
  %x = extractelement <3 x i32> %random, i32 0
  %y = extractelement <3 x i32> %random, i32 1
  %z = extractelement <3 x i32> %random, i32 2
  %down = lshr i32 %x, 8
  %byte = and i32 %down, 255
  %half = ashr i32 %y, 16
  %sum = add i32 %byte, %half
  %near = lshr i32 %x, 13
  %index = and i32 %near, 2040
  %swapped = call i32 @llvm.bswap(i32 %x)
  %signed = call i32 @llvm.ssub.sat(i32 %x, i32 %y)
  %unsigned = call i32 @llvm.uadd.sat(i32 %x, i32 %y)
  %differing = xor i32 %x, %y
  %masked = and i32 %differing, %z
  %out.0 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 0
  store i32 %sum, ptr addrspace(1) %out.0, align 4
  %out.1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 1
  store i32 %index, ptr addrspace(1) %out.1, align 4
  %out.2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 2
  store i32 %swapped, ptr addrspace(1) %out.2, align 4
  %out.3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 3
  store i32 %signed, ptr addrspace(1) %out.3, align 4
  %out.4 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 4
  store i32 %unsigned, ptr addrspace(1) %out.4, align 4
  %out.5 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 5
  store i32 %masked, ptr addrspace(1) %out.5, align 4
  ret void
}
