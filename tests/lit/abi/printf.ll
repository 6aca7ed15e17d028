; OpenCL's printf writes the records that llc's code writes, in the buffer that a hidden argument gives.
; RUN: %execute --wave32
; RUN: swell -mcpu=gfx1100 %t/module0.ll -o - | FileCheck %s

; CHECK:      .value_kind: hidden_printf_buffer
; CHECK:      amdhsa.printf:
; CHECK-NEXT: '1:6:4:8:4:4:8:4:%d%%\72 %s %f %hhx %ld %hd\n'

;--- program
@format = private addrspace(4) constant [27 x i8] c"%d%%: %s %f %hhx %ld %hd\0A\00\00"
@word = private addrspace(4) constant [6 x i8] c"lanes\00"
declare i32 @printf(ptr addrspace(4), ...)

; LAUNCH: main 3 --group-size 3 --printf-buffer out:records:76
; EXPECT: out == [0, 0, -1]
; LET: record = lambda i: [1, i, *words(b"lanes\0\0\0"), bits(i), 255, -5, -1, -2]
; EXPECT: words(saved("records")) == [108, *record(0), *record(1)]
define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %real = uitofp i32 %id to float
  %promoted = fpext float %real to double
  %status = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 %id, ptr addrspace(4) @word, double %promoted, i8 -1, i64 -5, i16 -2)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %status, ptr addrspace(1) %slot
  ret void
}

;--- library
; The buffer starts with the bytes that have been asked for, and has room for 72.
define ptr addrspace(1) @__printf_alloc(i32 %bytes) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i32 72
  %buffer = load ptr addrspace(1), ptr addrspace(4) %field
  %used = atomicrmw add ptr addrspace(1) %buffer, i32 %bytes monotonic
  %records = getelementptr i8, ptr addrspace(1) %buffer, i32 4
  %record = getelementptr i8, ptr addrspace(1) %records, i32 %used
  %fits = icmp ult i32 %used, 72
  %result = select i1 %fits, ptr addrspace(1) %record, ptr addrspace(1) null
  ret ptr addrspace(1) %result
}
