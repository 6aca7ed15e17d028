; The rounding mode has FLT_ROUNDS' numbers, and twelve more for floats that round otherwise than the other types.
; RUN: %execute --wave32
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 --check %s -o - | FileCheck %s

; LAUNCH: rounding 32 --group-size 1
; LET: values = [*range(4), *range(8, 20)]
; EXPECT: out[0::2] == values
; EXPECT: [mode & 15 for mode in out[1::2]] == [15, 0, 5, 10, 4, 8, 12, 1, 9, 13, 2, 6, 14, 3, 7, 11]
define amdgpu_kernel void @rounding(ptr addrspace(1) %out) strictfp {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %standard = icmp ult i32 %i, 4
  %extended = add i32 %i, 4
  %value = select i1 %standard, i32 %i, i32 %extended
  call void @llvm.set.rounding(i32 %value)
  %found = call i32 @llvm.get.rounding()
  %mode = call i32 @llvm.get.fpmode.i32()
  %first = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %i
  %second = getelementptr i32, ptr addrspace(1) %first, i32 1
  store i32 %found, ptr addrspace(1) %first
  store i32 %mode, ptr addrspace(1) %second
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 16
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: {{^}}exchange:
; CHECK-DAG:   s_getreg_b32 s{{[0-9]+}}, hwreg(HW_REG_MODE, 0, 23)
; CHECK-DAG:   s_getreg_b32 s{{[0-9]+}}, hwreg(HW_REG_TRAPSTS, 0, 5)
; CHECK:       s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 23), 0x3
; CHECK:       s_setreg_imm32_b32 hwreg(HW_REG_TRAPSTS, 0, 5), 0x1
define i64 @exchange() strictfp {
  %old = call i64 @llvm.get.fpenv.i64()
  call void @llvm.set.fpenv.i64(i64 u0x100000003)
  ret i64 %old
}
