; What does not fit in registers, between Swell's code and llc's: many arguments, byval, sret and large results.
; RUN: %execute

;--- callers
declare hidden i32 @many(<30 x i32>, i64, i8 signext, i1, half, <2 x i8>)
declare hidden void @by_value(ptr addrspace(5) sret([2 x i32]), ptr addrspace(5) byval([5 x i8]) align 1,
                              ptr addrspace(5) byval([100 x i32]) align 16, i32)
declare hidden { <32 x i32>, i32 } @large(i32)

; The i64 is half in v30 and half on the stack.
; LAUNCH: call_many 40
; EXPECT: out == [30 + 3 * i + 1000 - i + 64 * (i & 1) + 2 + 9 for i in lanes]
define amdgpu_kernel void @call_many(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %id64 = zext i32 %id to i64
  %scaled = mul i64 %id64, 12884901888
  %wide = add i64 %scaled, 1000
  %negative = sub i32 0, %id
  %byte = trunc i32 %negative to i8
  %odd = trunc i32 %id to i1
  %result = call i32 @many(<30 x i32> splat (i32 1), i64 %wide, i8 signext %byte, i1 %odd, half 2.0, <2 x i8> <i8 8, i8 9>)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

; The callee changes its copy, and not the original.
; LAUNCH: call_by_value 120 --arg data
; EXPECT: out == [n for i in lanes for n in (data[4 * i + 4], word(4 * i + 8 * i), word(4 * i + 8 * i))]
define amdgpu_kernel void @call_by_value(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void @pass_by_value(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %id)
  ret void
}

define internal void @pass_by_value(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %id) noinline {
  %result = alloca [2 x i32], align 4, addrspace(5)
  %table = alloca [100 x i32], align 16, addrspace(5)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  call void @llvm.memcpy(ptr addrspace(5) align 16 %table, ptr addrspace(1) align 4 %from, i32 400, i1 false)
  %index = shl i32 %id, 1
  call void @by_value(ptr addrspace(5) sret([2 x i32]) %result, ptr addrspace(5) byval([5 x i8]) align 1 %table,
                      ptr addrspace(5) byval([100 x i32]) align 16 %table, i32 %index)
  %pair = load [2 x i32], ptr addrspace(5) %result
  %entry = getelementptr i32, ptr addrspace(5) %table, i32 %index
  %original = load i32, ptr addrspace(5) %entry
  %first = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id, i32 0
  %last = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id, i32 2
  store [2 x i32] %pair, ptr addrspace(1) %first
  store i32 %original, ptr addrspace(1) %last
  ret void
}

; LAUNCH: call_large 40
; EXPECT: out == [31 * 2 + i + 7 * i for i in lanes]
define amdgpu_kernel void @call_large(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call { <32 x i32>, i32 } @large(i32 %id)
  %vector = extractvalue { <32 x i32>, i32 } %result, 0
  %last = extractvalue { <32 x i32>, i32 } %result, 1
  %total = call i32 @llvm.vector.reduce.add(<32 x i32> %vector)
  %sum = add i32 %total, %last
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

;--- callees
define hidden i32 @many(<30 x i32> %a, i64 %b, i8 signext %c, i1 %d, half %e, <2 x i8> %f) {
  %ta = call i32 @llvm.vector.reduce.add(<30 x i32> %a)
  %halves = bitcast i64 %b to <2 x i32>
  %tb = call i32 @llvm.vector.reduce.add(<2 x i32> %halves)
  %tc = sext i8 %c to i32
  %td = select i1 %d, i32 64, i32 0
  %te = fptoui half %e to i32
  %second = extractelement <2 x i8> %f, i32 1
  %tf = zext i8 %second to i32
  %s1 = add i32 %ta, %tb
  %s2 = add i32 %s1, %tc
  %s3 = add i32 %s2, %td
  %s4 = add i32 %s3, %te
  %s5 = add i32 %s4, %tf
  ret i32 %s5
}

define hidden void @by_value(ptr addrspace(5) sret([2 x i32]) %result, ptr addrspace(5) byval([5 x i8]) align 1 %bytes,
                             ptr addrspace(5) byval([100 x i32]) align 16 %table, i32 %index) {
  %last = getelementptr i8, ptr addrspace(5) %bytes, i32 4
  %byte = load i8, ptr addrspace(5) %last
  %wide = zext i8 %byte to i32
  %entry = getelementptr i32, ptr addrspace(5) %table, i32 %index
  %value = load i32, ptr addrspace(5) %entry
  store volatile i32 0, ptr addrspace(5) %entry
  store i32 %wide, ptr addrspace(5) %result
  %second = getelementptr i32, ptr addrspace(5) %result, i32 1
  store i32 %value, ptr addrspace(5) %second
  ret void
}

define hidden { <32 x i32>, i32 } @large(i32 %x) {
  %vector = insertelement <32 x i32> splat (i32 2), i32 %x, i32 31
  %last = mul i32 %x, 7
  %r0 = insertvalue { <32 x i32>, i32 } poison, <32 x i32> %vector, 0
  %r1 = insertvalue { <32 x i32>, i32 } %r0, i32 %last, 1
  ret { <32 x i32>, i32 } %r1
}
