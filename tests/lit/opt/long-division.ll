; A 64-bit division takes a short way where both operands fit a dword, and shares either way with its remainder.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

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
