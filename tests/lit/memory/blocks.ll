; memcpy, memmove and memset, for lengths that are known or differ between lanes.
; RUN: %execute

; LAUNCH: copy 1280 --arg data
; EXPECT: out == words(b"".join((b"\0" + data[i:4 * i]).ljust(128, b"\0") for i in lanes))
define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %length = mul i32 %id, 3
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %to = getelementptr [128 x i8], ptr addrspace(1) %out, i32 %id, i32 1
  call void @llvm.memcpy(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %length, i1 false)
  ret void
}

; LAUNCH: fill 1280 --arg u64:7
; EXPECT: out == words(b"".join(bytes([i + 1] * (7 + 2 * i)).ljust(128, b"\0") for i in lanes))
define amdgpu_kernel void @fill(ptr addrspace(1) %out, i64 %least) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %id64 = zext i32 %id to i64
  %twice = shl i64 %id64, 1
  %length = add i64 %twice, %least
  %number = add i32 %id, 257
  %byte = trunc i32 %number to i8
  %to = getelementptr [128 x i8], ptr addrspace(1) %out, i32 %id
  call void @llvm.memset(ptr addrspace(1) align 4 %to, i8 %byte, i64 %length, i1 false)
  ret void
}

; Lanes below 20 move bytes down, and the others up.
; LET: moved = lambda block, to, length: block[:to] + block[20:20 + length] + block[to + length:]
; LAUNCH: move 4000 --arg data --arg u32:75
; EXPECT: out == words(b"".join(moved(moved(moved(data[:400], i, 75), i, 333), i, 23) for i in lanes))
define amdgpu_kernel void @move(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %length) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %block = getelementptr [400 x i8], ptr addrspace(1) %out, i32 %id
  call void @llvm.memcpy(ptr addrspace(1) align 4 %block, ptr addrspace(1) align 4 %in, i64 400, i1 false)
  %from = getelementptr i8, ptr addrspace(1) %block, i32 20
  %to = getelementptr i8, ptr addrspace(1) %block, i32 %id
  call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %length, i1 false)
  call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 333, i1 false)
  call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 23, i1 false)
  ret void
}
