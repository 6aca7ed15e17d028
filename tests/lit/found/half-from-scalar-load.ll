; One half of a dword comes from a vector load, and the other from a scalar load, which cannot write into a VGPR.
; RUN: %execute --processors=gfx1201

; LAUNCH: k 1 --arg data
; EXPECT: out == [word(26, 3) ^ 5]
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %in) {
  %place = getelementptr inbounds i8, ptr addrspace(4) %in, i64 26
  %narrow = load i24, ptr addrspace(4) %place, align 1
  %wide = zext i24 %narrow to i32
  %result = xor i32 %wide, 5
  store i32 %result, ptr addrspace(1) %out
  ret void
}
