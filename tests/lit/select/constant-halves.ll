; A half of a constant that is known only after folding keeps its own bits, whichever half it is.
; RUN: %python %S/../Inputs/execute.py %s %t.dir

; LAUNCH: halves 80 --arg data
; LET: value = lambda lane: word(4 * lane)
; EXPECT: out[0::2] == [(value(lane) << 16) % 2**32 | 0xf6dc for lane in lanes]
; EXPECT: out[1::2] == [0xc14a0000 | value(lane) >> 16 for lane in lanes]

define amdgpu_kernel void @halves(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %bytes = alloca [8 x i8], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %value = load i32, ptr addrspace(1) %at
  store i64 u0xc14ae5d6565af6dc, ptr addrspace(5) %bytes
  br label %overwrite

overwrite:
  %middle = getelementptr i8, ptr addrspace(5) %bytes, i32 2
  store i32 %value, ptr addrspace(5) %middle, align 2
  br label %read

read:
  %both = load <2 x i32>, ptr addrspace(5) %bytes
  %row = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %lane
  store <2 x i32> %both, ptr addrspace(1) %row
  ret void
}
