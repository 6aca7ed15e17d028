; instcombine leaves an element of an address as a constant expression.
; RUN: %python %S/../Inputs/execute.py %s %t.dir

; LAUNCH: element 4
; EXPECT: out[0] == 40

@cells = internal addrspace(3) global [64 x i8] poison

define amdgpu_kernel void @element(ptr addrspace(1) %out) {
  %low = zext i16 extractelement (<2 x i16> bitcast (i32 ptrtoint (ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @cells, i32 40) to i32) to <2 x i16>), i32 0) to i32
  %high = zext i16 extractelement (<2 x i16> bitcast (i32 ptrtoint (ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @cells, i32 40) to i32) to <2 x i16>), i32 1) to i32
  %shifted = shl i32 %high, 16
  %whole = or i32 %low, %shifted
  %offset = sub i32 %whole, ptrtoint (ptr addrspace(3) @cells to i32)
  store i32 %offset, ptr addrspace(1) %out
  ret void
}
