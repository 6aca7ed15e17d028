; Rearranging vectors: variable indices, bytes from many dwords, packed phis, and bitcasts of odd elements.
; RUN: %execute

; LAUNCH: variable_index 320 --arg data
; LET: swap = lambda raw, size, to, source: raw[:size * to] + raw[size * source:][:size] + raw[size * to + size:]
; EXPECT: out == words(b"".join(swap(swap(swap(data[:32], 1, i % 32, 7 * i % 32), 2, i % 16, 7 * i % 16), 8, i % 4, 7 * i % 4) for i in lanes))
define amdgpu_kernel void @variable_index(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %other = mul i32 %id, 7
  %bytes = load <32 x i8>, ptr addrspace(1) %in, align 4
  %to8 = and i32 %id, 31
  %from8 = and i32 %other, 31
  %byte = extractelement <32 x i8> %bytes, i32 %from8
  %bytes.new = insertelement <32 x i8> %bytes, i8 %byte, i32 %to8
  %halves = bitcast <32 x i8> %bytes.new to <16 x i16>
  %to16 = and i32 %id, 15
  %from16 = and i32 %other, 15
  %half = extractelement <16 x i16> %halves, i32 %from16
  %halves.new = insertelement <16 x i16> %halves, i16 %half, i32 %to16
  %longs = bitcast <16 x i16> %halves.new to <4 x i64>
  %to64 = trunc i32 %id to i2
  %from64 = trunc i32 %other to i2
  %long = extractelement <4 x i64> %longs, i2 %from64
  %longs.new = insertelement <4 x i64> %longs, i64 %long, i2 %to64
  %slot = getelementptr <4 x i64>, ptr addrspace(1) %out, i32 %id
  store <4 x i64> %longs.new, ptr addrspace(1) %slot, align 4
  ret void
}

; Each lane shuffles as many times as its number, plus one.
; LAUNCH: shuffle_loop 160 --arg data
; LET: order = [0, 4, 8, 12, 1, 2, 3, 9, 6, 5, 7, 10, 15, 14, 13, 11]
; LET: shuffled = lambda times: data[:16] if times == 0 else (lambda raw: bytes(raw[k] for k in order))(shuffled(times - 1))
; EXPECT: out == words(b"".join(shuffled(i + 1) for i in lanes))
define amdgpu_kernel void @shuffle_loop(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = load <16 x i8>, ptr addrspace(1) %in
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bytes = phi <16 x i8> [ %first, %entry ], [ %shuffled, %loop ]
  %shuffled = shufflevector <16 x i8> %bytes, <16 x i8> poison, <16 x i32> <i32 0, i32 4, i32 8, i32 12, i32 1, i32 2,
      i32 3, i32 9, i32 6, i32 5, i32 7, i32 10, i32 15, i32 14, i32 13, i32 11>
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %id
  br i1 %done, label %exit, label %loop
exit:
  %slot = getelementptr <16 x i8>, ptr addrspace(1) %out, i32 %id
  store <16 x i8> %shuffled, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: odd_elements 80 --arg data
; LET: reverse = lambda n, width, count: sum((n >> width * k) % 2**width << width * (count - 1 - k) for k in range(count))
; EXPECT: out == words(b"".join((reverse(word(8 * i, 8), 20, 3) << 4 | reverse(data[8 * i], 1, 4)).to_bytes(8, "little") for i in lanes))
define amdgpu_kernel void @odd_elements(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i64, ptr addrspace(1) %in, i32 %id
  %value = load i64, ptr addrspace(1) %from
  %sixty = trunc i64 %value to i60
  %four = trunc i64 %value to i4
  %fields = bitcast i60 %sixty to <3 x i20>
  %flags = bitcast i4 %four to <4 x i1>
  %fields.new = shufflevector <3 x i20> %fields, <3 x i20> poison, <3 x i32> <i32 2, i32 1, i32 0>
  %flags.new = shufflevector <4 x i1> %flags, <4 x i1> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %sixty.new = bitcast <3 x i20> %fields.new to i60
  %four.new = bitcast <4 x i1> %flags.new to i4
  %high = zext i60 %sixty.new to i64
  %low = zext i4 %four.new to i64
  %shifted = shl i64 %high, 4
  %result = or i64 %shifted, %low
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %result, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: pairs 160 --arg data
; EXPECT: out == [i | 77 << 16 if k == i % 4 else word(4 * k) for i in lanes for k in range(4)]
define amdgpu_kernel void @pairs(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %halves = load <8 x i16>, ptr addrspace(1) %in
  %pair = and i32 %id, 3
  %even = shl i32 %pair, 1
  %odd = or disjoint i32 %even, 1
  %short = trunc i32 %id to i16
  %first = insertelement <8 x i16> %halves, i16 %short, i32 %even
  %both = insertelement <8 x i16> %first, i16 77, i32 %odd
  %slot = getelementptr <8 x i16>, ptr addrspace(1) %out, i32 %id
  store <8 x i16> %both, ptr addrspace(1) %slot
  ret void
}
