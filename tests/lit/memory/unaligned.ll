; Values of odd sizes go through global memory, LDS and scratch at odd addresses, and touch nothing beside them.
; RUN: %execute

@tile = internal addrspace(3) global [40 x [81 x i8]] poison

; LET: wanted = lambda size: words(b"".join((b"\0" + data[i:i + size]).ljust(80, b"\0") for i in lanes))

; LAUNCH: bytes3 800 --arg data
; EXPECT: out == wanted(3)
define amdgpu_kernel void @bytes3(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %array = alloca [160 x i8], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %local = getelementptr [81 x i8], ptr addrspace(3) @tile, i32 %id
  %private = getelementptr i8, ptr addrspace(5) %array, i32 %id
  %to = getelementptr [80 x i8], ptr addrspace(1) %out, i32 %id, i32 1
  %a = load <3 x i8>, ptr addrspace(1) %from, align 1
  store volatile <3 x i8> %a, ptr addrspace(3) %local, align 1
  %b = load volatile <3 x i8>, ptr addrspace(3) %local, align 1
  store volatile <3 x i8> %b, ptr addrspace(5) %private, align 1
  %c = load volatile <3 x i8>, ptr addrspace(5) %private, align 1
  store <3 x i8> %c, ptr addrspace(1) %to, align 1
  ret void
}

; LAUNCH: bytes7 800 --arg data
; EXPECT: out == wanted(7)
define amdgpu_kernel void @bytes7(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %array = alloca [160 x i8], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %local = getelementptr [81 x i8], ptr addrspace(3) @tile, i32 %id
  %private = getelementptr i8, ptr addrspace(5) %array, i32 %id
  %to = getelementptr [80 x i8], ptr addrspace(1) %out, i32 %id, i32 1
  %a = load i56, ptr addrspace(1) %from, align 1
  store volatile i56 %a, ptr addrspace(3) %local, align 1
  %b = load volatile i56, ptr addrspace(3) %local, align 1
  store volatile i56 %b, ptr addrspace(5) %private, align 1
  %c = load volatile i56, ptr addrspace(5) %private, align 1
  store i56 %c, ptr addrspace(1) %to, align 1
  ret void
}

; LAUNCH: bytes12 800 --arg data
; EXPECT: out == wanted(12)
define amdgpu_kernel void @bytes12(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %array = alloca [160 x i8], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %local = getelementptr [81 x i8], ptr addrspace(3) @tile, i32 %id
  %private = getelementptr i8, ptr addrspace(5) %array, i32 %id
  %to = getelementptr [80 x i8], ptr addrspace(1) %out, i32 %id, i32 1
  %a = load <3 x float>, ptr addrspace(1) %from, align 1
  store volatile <3 x float> %a, ptr addrspace(3) %local, align 1
  %b = load volatile <3 x float>, ptr addrspace(3) %local, align 1
  store volatile <3 x float> %b, ptr addrspace(5) %private, align 1
  %c = load volatile <3 x float>, ptr addrspace(5) %private, align 1
  store <3 x float> %c, ptr addrspace(1) %to, align 1
  ret void
}

; LAUNCH: bytes79 800 --arg data
; EXPECT: out == wanted(79)
define amdgpu_kernel void @bytes79(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %array = alloca [160 x i8], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %local = getelementptr [81 x i8], ptr addrspace(3) @tile, i32 %id
  %private = getelementptr i8, ptr addrspace(5) %array, i32 %id
  %to = getelementptr [80 x i8], ptr addrspace(1) %out, i32 %id, i32 1
  %a = load <{ i8, <2 x half>, i16, [9 x i64] }>, ptr addrspace(1) %from, align 1
  store volatile <{ i8, <2 x half>, i16, [9 x i64] }> %a, ptr addrspace(3) %local, align 1
  %b = load volatile <{ i8, <2 x half>, i16, [9 x i64] }>, ptr addrspace(3) %local, align 1
  store volatile <{ i8, <2 x half>, i16, [9 x i64] }> %b, ptr addrspace(5) %private, align 1
  %c = load volatile <{ i8, <2 x half>, i16, [9 x i64] }>, ptr addrspace(5) %private, align 1
  store <{ i8, <2 x half>, i16, [9 x i64] }> %c, ptr addrspace(1) %to, align 1
  ret void
}
