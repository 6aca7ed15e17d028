; Kernel arguments of every kind are found at their offsets.
; RUN: %execute

; LAUNCH: scalars 12 --arg u8:1 --arg i8:-2 --arg u16:65533 --arg i8:-4 --arg f16:1.5 --arg u32:6 --arg u64:0x800000007 --arg f64:2.5 --arg hex:0102030405060708090a0b0c0d0e0f10
; EXPECT: out == [1, -2, 65533, 252, bits(1.5), 6, 7, 8, 0, bits(2.5, "d") >> 32, 0x08070605, 0x0c0b0a09]
define amdgpu_kernel void @scalars(ptr addrspace(1) %out, i1 %a, i8 signext %b, i16 %c, i8 %d, half %e, i32 %f, i64 %g,
                                   double %h, i128 %i) {
  %a32 = zext i1 %a to i32
  %b32 = sext i8 %b to i32
  %c32 = zext i16 %c to i32
  %d32 = zext i8 %d to i32
  %e32 = fpext half %e to float
  %shifted = lshr i128 %i, 32
  %middle = trunc i128 %shifted to i64
  %r0 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> poison, i32 %a32, 0
  %r1 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r0, i32 %b32, 1
  %r2 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r1, i32 %c32, 2
  %r3 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r2, i32 %d32, 3
  %r4 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r3, float %e32, 4
  %r5 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r4, i32 %f, 5
  %r6 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r5, i64 %g, 6
  %r7 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r6, double %h, 7
  %r8 = insertvalue <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r7, i64 %middle, 8
  store <{ i32, i32, i32, i32, float, i32, i64, double, i64 }> %r8, ptr addrspace(1) %out, align 4
  ret void
}

; LAUNCH: vectors 8 --arg u8:0 --arg hex:0102 --arg hex:03040500 --arg hex:060708090a0b0000 --arg hex:0c0000000d0000000e00000000000000
; EXPECT: out == [0x0201, 0x050403, 0x09080706, 0x0b0a, 12, 13, 14, 0]
define amdgpu_kernel void @vectors(ptr addrspace(1) %out, i8 %unused, <2 x i8> %a, <3 x i8> %b, <3 x i16> %c, <3 x i32> %d) {
  store <2 x i8> %a, ptr addrspace(1) %out
  %pb = getelementptr i32, ptr addrspace(1) %out, i32 1
  store <3 x i8> %b, ptr addrspace(1) %pb
  %pc = getelementptr i32, ptr addrspace(1) %out, i32 2
  store <3 x i16> %c, ptr addrspace(1) %pc
  %pd = getelementptr i32, ptr addrspace(1) %out, i32 4
  store <3 x i32> %d, ptr addrspace(1) %pd
  ret void
}

; The members of a packed structure straddle dwords.
; LAUNCH: packed 4 --arg u8:0 --arg hex:0102030405060708090a0b0c0d0e0f
; EXPECT: out == words(bytes(range(1, 16)))
define amdgpu_kernel void @packed(ptr addrspace(1) %out, i8 %unused, <{ i8, i16, i32, i64 }> %value) {
  store <{ i8, i16, i32, i64 }> %value, ptr addrspace(1) %out
  ret void
}

; LAUNCH: by_reference 40 --arg u8:0 --arg hex:0a000000140000001e00000028000000 --arg u32:1000
; EXPECT: out == [1010 + 10 * (i % 4) for i in lanes]
define amdgpu_kernel void @by_reference(ptr addrspace(1) %out, i8 %unused,
                                        ptr addrspace(4) byref([4 x i32]) align 16 %table, i32 %bias) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = and i32 %id, 3
  %entry = getelementptr i32, ptr addrspace(4) %table, i32 %index
  %value = load i32, ptr addrspace(4) %entry
  %sum = add i32 %value, %bias
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: through_segment 2 --arg u32:77 --arg u16:1 --arg u16:88
; EXPECT: out == [77, 88]
define amdgpu_kernel void @through_segment(ptr %out, i32 %a, i16 %b, i16 %c) {
  %segment = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %pa = getelementptr i8, ptr addrspace(4) %segment, i64 8
  %pc = getelementptr i8, ptr addrspace(4) %segment, i64 14
  %va = load i32, ptr addrspace(4) %pa
  %vc = load i16, ptr addrspace(4) %pc
  store i32 %va, ptr %out
  %next = getelementptr i32, ptr %out, i32 1
  store i16 %vc, ptr %next
  ret void
}
