; Masked accesses touch only the elements whose bits are set. Here the mask is the low bits of the lane's number.
; RUN: %execute --wave32

; LET: def chosen(i): return [k for k in range(4) if i >> k & 1]
; LAUNCH: in_order 160 --arg data
; EXPECT: out == [0 if k not in chosen(i // 2) else word(16 * i + 4 * k) if k in chosen(i) else 9 for i in lanes for k in range(4)]
define amdgpu_kernel void @in_order(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = bitcast i32 %id to <32 x i1>
  %mask = shufflevector <32 x i1> %bits, <32 x i1> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %other = shufflevector <32 x i1> %bits, <32 x i1> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  %from = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %id
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  %value = call <4 x i32> @llvm.masked.load(ptr addrspace(1) align 4 %from, <4 x i1> %mask, <4 x i32> splat (i32 9))
  call void @llvm.masked.store(<4 x i32> %value, ptr addrspace(1) align 4 %to, <4 x i1> %other)
  ret void
}

; LAUNCH: by_pointers 160 --arg data
; EXPECT: out == [0 if k == 1 else word(i + 100 * k, 2) if k in chosen(i) else 9 for i in lanes for k in (3, 2, 1, 0)]
define amdgpu_kernel void @by_pointers(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = trunc i32 %id to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %from = getelementptr [1 x i8], ptr addrspace(1) %in, i32 %id, <4 x i32> <i32 0, i32 100, i32 200, i32 300>
  %to = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %value = call <4 x i16> @llvm.masked.gather(<4 x ptr addrspace(1)> align 1 %from, <4 x i1> %mask, <4 x i16> splat (i16 9))
  call void @llvm.masked.scatter(<4 x i16> %value, <4 x ptr addrspace(1)> align 4 %to, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  ret void
}

; LAUNCH: compressed 160 --arg data
; LET: def expanded(i): return [word(4 * chosen(i).index(k)) if k in chosen(i) else 9 for k in range(4)]
; EXPECT: out == [n for i in lanes for n in ([expanded(i)[k] for k in chosen(i + 5)] + [0] * 4)[:4]]
define amdgpu_kernel void @compressed(ptr %out, ptr %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = trunc i32 %id to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %sum = add i4 %bits, 5
  %other = bitcast i4 %sum to <4 x i1>
  %to = getelementptr <4 x i32>, ptr %out, i32 %id
  %value = call <4 x i32> @llvm.masked.expandload(ptr align 4 %in, <4 x i1> %mask, <4 x i32> splat (i32 9))
  call void @llvm.masked.compressstore(<4 x i32> %value, ptr align 4 %to, <4 x i1> %other)
  ret void
}

; LAUNCH: pattern 320
; EXPECT: out == [n for i in lanes for n in ([i, 1] * (i % 4) + [0] * 8)[:8]]
define amdgpu_kernel void @pattern(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %count = and i32 %id, 3
  %wide = zext i32 %id to i64
  %value = or i64 %wide, u0x100000000
  %to = getelementptr [4 x i64], ptr addrspace(1) %out, i32 %id
  %own = alloca [2 x i64], addrspace(5)
  call void @llvm.experimental.memset.pattern(ptr addrspace(5) align 8 %own, i64 %value, i32 2, i1 false)
  %second = getelementptr i64, ptr addrspace(5) %own, i32 1
  %copy = load i64, ptr addrspace(5) %second
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 8 %to, i64 %copy, i32 %count, i1 false)
  ret void
}
