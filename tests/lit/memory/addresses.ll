; Constants are drawn out of indices only where that cannot change the address.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; LAUNCH: neighbours 40 --arg data --arg i32:-3
; EXPECT: out == [word(4 * (i + 5)) + word(4 * (i + 97)) for i in lanes]
; CHECK-LABEL: {{^}}neighbours:
; CHECK-DAG: global_load_b32 v{{[0-9]+}}, [[ADDRESS:v\[[0-9:]+\]]], off offset:32
; CHECK-DAG: global_load_b32 v{{[0-9]+}}, [[ADDRESS]], off offset:400
define amdgpu_kernel void @neighbours(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %start) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add nsw i32 %id, %start
  %near = add nsw i32 %i, 8
  %far = add nsw i32 %i, 100
  %near64 = sext i32 %near to i64
  %far64 = zext nneg i32 %far to i64
  %pa = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %near64
  %pb = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %far64
  %a = load i32, ptr addrspace(1) %pa
  %b = load i32, ptr addrspace(1) %pb
  %sum = add i32 %a, %b
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; These sums wrap before they are extended.
; LAUNCH: wrapping 40 --arg data --arg i32:-100 --arg u32:0x80000000
; EXPECT: out == [word(4 * i) + word(4 * (i + 1)) + word(4 * (i + 200 - 256 + 64)) for i in lanes]
define amdgpu_kernel void @wrapping(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %minus100, i32 %sign) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %id, %minus100
  %j = add i32 %id, %sign
  %unsigned = add nsw i32 %i, 100
  %signed = add i32 %j, -2147483647
  %unsigned64 = zext i32 %unsigned to i64
  %id8 = trunc i32 %id to i8
  %narrow = add i8 %id8, 200
  %pa = getelementptr i32, ptr addrspace(1) %in, i64 %unsigned64
  %pb = getelementptr i32, ptr addrspace(1) %in, i32 %signed
  %pc = getelementptr [64 x i32], ptr addrspace(1) %in, i32 1, i8 %narrow
  %a = load i32, ptr addrspace(1) %pa
  %b = load i32, ptr addrspace(1) %pb
  %c = load i32, ptr addrspace(1) %pc
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; Without its constant, the scratch address would be negative.
; LAUNCH: below_the_frame 40 --arg data --arg i32:-40
; EXPECT: out == [word(4 * i) for i in lanes]
define amdgpu_kernel void @below_the_frame(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %minus40) {
  %array = alloca [64 x i32], addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %array, ptr addrspace(1) align 4 %in, i32 256, i1 true)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add nsw i32 %id, %minus40
  %index = add nsw i32 %i, 40
  %entry = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %index
  %value = load i32, ptr addrspace(5) %entry
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: vector_of_pointers 40 --arg data
; EXPECT: out == [word(8 * i + 4) ^ word(8 * 7 + 4) for i in lanes]
define amdgpu_kernel void @vector_of_pointers(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %indices = insertelement <2 x i32> <i32 poison, i32 7>, i32 %id, i32 0
  %pointers = getelementptr { i8, i32 }, ptr addrspace(1) %in, <2 x i32> %indices, i32 1
  %pa = extractelement <2 x ptr addrspace(1)> %pointers, i32 0
  %pb = extractelement <2 x ptr addrspace(1)> %pointers, i32 1
  %a = load i32, ptr addrspace(1) %pa
  %b = load i32, ptr addrspace(1) %pb
  %both = xor i32 %a, %b
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %both, ptr addrspace(1) %slot
  ret void
}
