; Pointers into buffers (address space 7) work as others do, and reach nothing out of range. llc's code agrees on how
; they are passed and stored.
; RUN: %execute --wave32
; RUN: %execute --wave32 --no-llc --processors=gfx600,gfx942,gfx1201

;--- kernels
; LAUNCH: copy 160 --arg data
; EXPECT: out == [n for i in lanes for n in ((word(16 * i + 4), word(16 * i + 8), word(16 * i + 12), word(16 * i + 1, 2)) if i < 30 else [0] * 4)]
define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 480, i32 822243328)
  %source = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %target = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 640, i32 822243328)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [4 x i32], ptr addrspace(7) %source, i32 %id, i32 1
  %three = load <3 x i32>, ptr addrspace(7) %from, align 4
  %odd = getelementptr i8, ptr addrspace(7) %from, i32 -3
  %short = load i16, ptr addrspace(7) %odd, align 1
  %to = getelementptr inbounds [4 x i32], ptr addrspace(7) %target, i32 %id
  store <3 x i32> %three, ptr addrspace(7) %to, align 4
  %last = getelementptr inbounds i8, ptr addrspace(7) %to, i32 12
  store i16 %short, ptr addrspace(7) %last
  ret void
}

; Lanes choose between two buffers, and walk through theirs.
; LAUNCH: walk 80 --arg data
; EXPECT: out == [n for i in lanes for n in (sum(word(1024 * (i % 2) + 4 * k) for k in range(i + 1)), 4 * i + 4)]
define amdgpu_kernel void @walk(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %later = getelementptr i8, ptr addrspace(1) %in, i32 1024
  %even = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 1024, i32 822243328)
  %odd = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %later, i16 0, i64 1024, i32 822243328)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %isOdd = trunc i32 %id to i1
  %start = select i1 %isOdd, ptr addrspace(7) %odd, ptr addrspace(7) %even
  %end = getelementptr i32, ptr addrspace(7) %start, i32 %id
  br label %loop
loop:
  %at = phi ptr addrspace(7) [%start, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %value = load i32, ptr addrspace(7) %at
  %more = add i32 %sum, %value
  %next = getelementptr i32, ptr addrspace(7) %at, i32 1
  %isLast = icmp eq ptr addrspace(7) %at, %end
  br i1 %isLast, label %done, label %loop
done:
  %offset = ptrtoint ptr addrspace(7) %next to i32
  %first = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %second = getelementptr i32, ptr addrspace(1) %first, i32 1
  store i32 %more, ptr addrspace(1) %first
  store i32 %offset, ptr addrspace(1) %second
  ret void
}

; LAUNCH: atomics 5
; EXPECT: out == [sum(lanes), 40 << 16, bits(40.0), 39, 7]
define amdgpu_kernel void @atomics(ptr addrspace(1) %out) {
  %sum = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 20, i32 822243328)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  atomicrmw add ptr addrspace(7) %sum, i32 %id syncscope("agent") seq_cst
  %half = getelementptr i8, ptr addrspace(7) %sum, i32 6
  atomicrmw add ptr addrspace(7) %half, i16 1 syncscope("agent") monotonic
  %real = getelementptr i8, ptr addrspace(7) %sum, i32 8
  atomicrmw fadd ptr addrspace(7) %real, float 1.0 syncscope("agent") monotonic
  %most = getelementptr i8, ptr addrspace(7) %sum, i32 12
  atomicrmw umax ptr addrspace(7) %most, i32 %id syncscope("agent") monotonic
  %once = getelementptr i8, ptr addrspace(7) %sum, i32 16
  cmpxchg ptr addrspace(7) %once, i32 0, i32 7 syncscope("agent") acquire monotonic
  ret void
}

; LAUNCH: blocks 100 --arg data --arg u32:301 --group-size 1
; EXPECT: out == words(data[:301] + bytes(19) + b"\x05" * 40 + bytes(40))
define amdgpu_kernel void @blocks(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %length) {
  %source = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 4096, i32 822243328)
  %target = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 360, i32 822243328)
  call void @llvm.memcpy.p7.p7.i32(ptr addrspace(7) %target, ptr addrspace(7) %source, i32 %length, i1 false)
  %rest = getelementptr i8, ptr addrspace(7) %target, i32 320
  call void @llvm.memset.p7.i32(ptr addrspace(7) align 4 %rest, i8 5, i32 80, i1 false)
  ret void
}

; LAUNCH: passed 48 --arg data
; EXPECT: out[8:] == [word(4 * i + 8) for i in lanes]
; EXPECT: (out[0], out[3], out[4]) == (8, 4096, 822243328)
define amdgpu_kernel void @passed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %source = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %in, i16 0, i64 4096, i32 822243328)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = getelementptr i8, ptr addrspace(7) %source, i32 11
  %aligned = call ptr addrspace(7) @llvm.ptrmask(ptr addrspace(7) %start, i32 -4)
  store ptr addrspace(7) %aligned, ptr addrspace(1) %out, align 4
  %at = call ptr addrspace(7) @advance(ptr addrspace(7) %aligned, i32 %id)
  %value = load i32, ptr addrspace(7) %at
  %slot = getelementptr [1 x i32], ptr addrspace(1) %out, i32 8, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
declare hidden ptr addrspace(7) @advance(ptr addrspace(7), i32)

;--- callee
define hidden ptr addrspace(7) @advance(ptr addrspace(7) %pointer, i32 %count) {
  %at = getelementptr i32, ptr addrspace(7) %pointer, i32 %count
  ret ptr addrspace(7) %at
}
