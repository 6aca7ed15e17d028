; A 64-bit division takes a short way where both operands fit a dword, and shares either way with its remainder.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; CHECK-LABEL:   {{^}}divide:
; CHECK-COUNT-2: v_rcp_f32
; CHECK-NOT:     v_rcp_f32
; LAUNCH: divide 160 --arg data
; LET: operands = [(word(16 * i, 8, True) >> i % 3 * 20, (word(16 * i + 8, 8, True) >> i % 5 * 12) | 1) for i in lanes]
; LET: results = [(abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1), a, b) for a, b in operands]
; EXPECT: out == [dword for q, a, b in results for dword in (q, q >> 32, a - q * b, a - q * b >> 32)]
define amdgpu_kernel void @divide(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %source = getelementptr <2 x i64>, ptr addrspace(1) %in, i32 %id
  %both = load <2 x i64>, ptr addrspace(1) %source
  %first = extractelement <2 x i64> %both, i32 0
  %second = extractelement <2 x i64> %both, i32 1
  %third = urem i64 %lane, 3
  %fifth = urem i64 %lane, 5
  %a.shift = mul i64 %third, 20
  %b.shift = mul i64 %fifth, 12
  %a = ashr i64 %first, %a.shift
  %b.even = ashr i64 %second, %b.shift
  %b = or i64 %b.even, 1
  %quotient = sdiv i64 %a, %b
  %remainder = srem i64 %a, %b
  %v0 = insertelement <2 x i64> poison, i64 %quotient, i32 0
  %v1 = insertelement <2 x i64> %v0, i64 %remainder, i32 1
  %slot = getelementptr <2 x i64>, ptr addrspace(1) %out, i32 %id
  store <2 x i64> %v1, ptr addrspace(1) %slot
  ret void
}

; A dividend of 32 bits has no long way.
; CHECK-LABEL: {{^}}short_dividend:
; CHECK:       v_rcp_f32
; CHECK-NOT:   v_rcp_f32
; LAUNCH: short_dividend 80 --arg u32:4000000000
; LET: divisors = [(i - 20 | 1) % 2**64 for i in lanes]
; EXPECT: out == [dword for b in divisors for dword in divmod(4000000000, b)]
define amdgpu_kernel void @short_dividend(ptr addrspace(1) %out, i32 %dividend) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %centred = sub i32 %id, 20
  %odd = or i32 %centred, 1
  %a = zext i32 %dividend to i64
  %b = sext i32 %odd to i64
  %remainder = urem i64 %a, %b
  %quotient = udiv i64 %a, %b
  %high = shl i64 %remainder, 32
  %both = or i64 %high, %quotient
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %both, ptr addrspace(1) %slot
  ret void
}
