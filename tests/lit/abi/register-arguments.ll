; Arguments and results in registers, between Swell's code and llc's.
; RUN: %execute

%narrow = type { <3 x half>, <4 x i8>, i1, i64, <2 x i16> }

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id" }

;--- callers
declare hidden signext i8 @extended(i8 signext, i16 zeroext, i1 zeroext, i1 signext, i1)
declare hidden %narrow @rotate(<3 x half>, <4 x i8>, i1, i64, <2 x i16>)
declare hidden i32 @scalar(<4 x i32> inreg, i32, i64 inreg, <14 x i32> inreg)
declare hidden i32 @scalar_without_inputs(<4 x i32> inreg, i32 inreg, i32) #0

; LAUNCH: call_extended 40
; EXPECT: out == [(-9 * i + (-i & 0xffff) // 512 + (i & 1) * (1 - 4 + 16) + 128) % 256 - 128 for i in lanes]
define amdgpu_kernel void @call_extended(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %negative = sub i32 0, %id
  %a = trunc i32 %negative to i8
  %b = trunc i32 %negative to i16
  %odd = trunc i32 %id to i1
  %result = call signext i8 @extended(i8 signext %a, i16 zeroext %b, i1 zeroext %odd, i1 signext %odd, i1 %odd)
  %wide = sext i8 %result to i32
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %wide, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: call_rotate 320 --arg data
; LET: rotated = lambda d: d[2:6] + d[0:2] + bytes(2) + d[9:12] + d[8:9] + bytes([~d[12] & 1, 0, 0, 0]) + d[16:24] + d[26:28] + d[24:26] + bytes(4)
; EXPECT: out == words(b"".join(rotated(data[32 * i:]) for i in lanes))
define amdgpu_kernel void @call_rotate(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr %narrow, ptr addrspace(1) %in, i32 %id
  %value = load { <3 x half>, <4 x i8>, i8, i64, <2 x i16> }, ptr addrspace(1) %from
  %a = extractvalue { <3 x half>, <4 x i8>, i8, i64, <2 x i16> } %value, 0
  %b = extractvalue { <3 x half>, <4 x i8>, i8, i64, <2 x i16> } %value, 1
  %byte = extractvalue { <3 x half>, <4 x i8>, i8, i64, <2 x i16> } %value, 2
  %d = extractvalue { <3 x half>, <4 x i8>, i8, i64, <2 x i16> } %value, 3
  %e = extractvalue { <3 x half>, <4 x i8>, i8, i64, <2 x i16> } %value, 4
  %c = trunc i8 %byte to i1
  %result = call %narrow @rotate(<3 x half> %a, <4 x i8> %b, i1 %c, i64 %d, <2 x i16> %e)
  %to = getelementptr %narrow, ptr addrspace(1) %out, i32 %id
  store %narrow %result, ptr addrspace(1) %to
  ret void
}

; The SGPRs skip those of the hidden inputs, and overflow into VGPRs.
; LAUNCH: call_scalar 40 --arg u32:5
; EXPECT: out == [(4 + 5) + i + 7 + 14 * 100 + (5 * i + 4) for i in lanes]
define amdgpu_kernel void @call_scalar(ptr addrspace(1) %out, i32 %five) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %vector = insertelement <4 x i32> <i32 0, i32 0, i32 0, i32 4>, i32 %five, i32 0
  %first = call i32 @scalar(<4 x i32> inreg %vector, i32 %id, i64 inreg 30064771072, <14 x i32> inreg splat (i32 100))
  %second = call i32 @scalar_without_inputs(<4 x i32> inreg %vector, i32 inreg %five, i32 %id)
  %sum = add i32 %first, %second
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

;--- callees
define hidden signext i8 @extended(i8 signext %a, i16 zeroext %b, i1 zeroext %c, i1 signext %d, i1 %e) {
  %a32 = sext i8 %a to i32
  %b32 = zext i16 %b to i32
  %c32 = zext i1 %c to i32
  %d32 = sext i1 %d to i32
  %scaled = mul i32 %a32, 2304
  %ta = ashr i32 %scaled, 8
  %tb = lshr i32 %b32, 9
  %td = shl i32 %d32, 2
  %te = select i1 %e, i32 16, i32 0
  %s1 = add i32 %ta, %tb
  %s2 = add i32 %s1, %c32
  %s3 = add i32 %s2, %td
  %s4 = add i32 %s3, %te
  %result = trunc i32 %s4 to i8
  ret i8 %result
}

define hidden %narrow @rotate(<3 x half> %a, <4 x i8> %b, i1 %c, i64 %d, <2 x i16> %e) {
  %ra = shufflevector <3 x half> %a, <3 x half> poison, <3 x i32> <i32 1, i32 2, i32 0>
  %rb = shufflevector <4 x i8> %b, <4 x i8> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %rc = xor i1 %c, true
  %re = shufflevector <2 x i16> %e, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %r0 = insertvalue %narrow poison, <3 x half> %ra, 0
  %r1 = insertvalue %narrow %r0, <4 x i8> %rb, 1
  %r2 = insertvalue %narrow %r1, i1 %rc, 2
  %r3 = insertvalue %narrow %r2, i64 %d, 3
  %r4 = insertvalue %narrow %r3, <2 x i16> %re, 4
  ret %narrow %r4
}

define hidden i32 @scalar(<4 x i32> inreg %a, i32 %b, i64 inreg %c, <14 x i32> inreg %d) {
  %sa = call i32 @llvm.vector.reduce.add(<4 x i32> %a)
  %sd = call i32 @llvm.vector.reduce.add(<14 x i32> %d)
  %high = lshr i64 %c, 32
  %sc = trunc i64 %high to i32
  %s1 = add i32 %sa, %b
  %s2 = add i32 %s1, %sc
  %s3 = add i32 %s2, %sd
  ret i32 %s3
}

define hidden i32 @scalar_without_inputs(<4 x i32> inreg %a, i32 inreg %b, i32 %c) #0 {
  %last = extractelement <4 x i32> %a, i32 3
  %product = mul i32 %b, %c
  %sum = add i32 %product, %last
  ret i32 %sum
}
