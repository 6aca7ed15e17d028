; Small allocas live in registers, across loops and at variable indices.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s --implicit-check-not=scratch_store

; CHECK: s_endpgm

; Each lane counts the low two bits of its own number of bytes.
; LAUNCH: histogram 160 --arg data
; EXPECT: out == [sum(b & 3 == k for b in data[:i + 1]) for i in lanes for k in range(4)]
define amdgpu_kernel void @histogram(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %counts = alloca [4 x i32], align 4, addrspace(5)
  %counter = alloca i32, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.lifetime.start(ptr addrspace(5) %counts)
  call void @llvm.memset(ptr addrspace(5) %counts, i8 0, i32 16, i1 false)
  store i32 0, ptr addrspace(5) %counter
  br label %test
test:
  %i = load i32, ptr addrspace(5) %counter
  %more = icmp ule i32 %i, %id
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %i
  %byte = load i8, ptr addrspace(1) %from
  %bin = and i8 %byte, 3
  %count = getelementptr inbounds i32, ptr addrspace(5) %counts, i8 %bin
  %old = load i32, ptr addrspace(5) %count
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(5) %count
  %next = add i32 %i, 1
  store i32 %next, ptr addrspace(5) %counter
  br label %test
exit:
  %slot = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id
  call void @llvm.memcpy(ptr addrspace(1) %slot, ptr addrspace(5) %counts, i32 16, i1 false)
  ret void
}

; Accesses of other sizes overlap and straddle its dwords.
; LAUNCH: bytes 80 --arg data
; EXPECT: out == words(b"".join(data[i + 1:i + 3] + (b"\x34\x12" if i & 1 else data[i + 3:i + 5]) + data[i + 5:i + 9] for i in lanes))
define amdgpu_kernel void @bytes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %buffer = alloca [10 x i8], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
  call void @llvm.memcpy(ptr addrspace(5) %buffer, ptr addrspace(1) %from, i32 10, i1 false)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %patch, label %exit
patch:
  %at3 = getelementptr i8, ptr addrspace(5) %buffer, i32 3
  store i16 4660, ptr addrspace(5) %at3, align 1
  br label %exit
exit:
  %at1 = getelementptr i8, ptr addrspace(5) %buffer, i32 1
  %value = load i64, ptr addrspace(5) %at1, align 1
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %value, ptr addrspace(1) %slot
  ret void
}

; Bytes and halves at variable offsets.
; LAUNCH: parts 200 --arg data
; LET: with_byte = lambda i: data[:i % 16] + b"\xa5" + data[i % 16 + 1:16]
; LET: with_half = lambda i, old: old[:i * 6 % 16] + b"\x34\x82" + old[i * 6 % 16 + 2:]
; LET: ending = lambda i, new: new + bytes([new[i * 3 % 16], 0]) + new[i * 2 % 16:][:2]
; EXPECT: out == words(b"".join(ending(i, with_half(i, with_byte(i))) for i in lanes))
define amdgpu_kernel void @parts(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = alloca [4 x i32], align 4, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.memcpy(ptr addrspace(5) %buffer, ptr addrspace(1) %in, i32 16, i1 false)
  %o1 = and i32 %id, 15
  %p1 = getelementptr i8, ptr addrspace(5) %buffer, i32 %o1
  store i8 -91, ptr addrspace(5) %p1
  %m2 = mul i32 %id, 6
  %o2 = and i32 %m2, 15
  %p2 = getelementptr i8, ptr addrspace(5) %buffer, i32 %o2
  store i16 -32204, ptr addrspace(5) %p2, align 2
  %m3 = mul i32 %id, 3
  %o3 = and i32 %m3, 15
  %p3 = getelementptr i8, ptr addrspace(5) %buffer, i32 %o3
  %byte = load i8, ptr addrspace(5) %p3
  %o4 = and i32 %id, 7
  %p4 = getelementptr i16, ptr addrspace(5) %buffer, i32 %o4
  %half = load i16, ptr addrspace(5) %p4, align 2
  %slot = getelementptr [5 x i32], ptr addrspace(1) %out, i32 %id
  call void @llvm.memcpy(ptr addrspace(1) %slot, ptr addrspace(5) %buffer, i32 16, i1 false)
  %wide = zext i8 %byte to i16
  %first = getelementptr i8, ptr addrspace(1) %slot, i32 16
  store i16 %wide, ptr addrspace(1) %first
  %second = getelementptr i8, ptr addrspace(1) %slot, i32 18
  store i16 %half, ptr addrspace(1) %second
  ret void
}
