; The object has what Mesa's loader needs, and assembling the text gives the same.
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 --check -filetype=obj %s -o %t.o
; RUN: llvm-readelf -hrsS -x .AMDGPU.config %t.o | FileCheck %s --implicit-check-not=RELA
; RUN: swell -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 %s -o - | llvm-mc -triple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -filetype=obj -o %t.mc.o
; RUN: llvm-readelf -hrsS -x .AMDGPU.config %t.mc.o | FileCheck %s --implicit-check-not=RELA
; RUN: not swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o %t.s 2>&1 | FileCheck %s --check-prefix=HSA

; CHECK:     OS/ABI: AMDGPU - MESA3D
; CHECK:     Relocation section '.rel.text' {{.*}} contains 3 entries
; CHECK-DAG: R_AMDGPU_ABS32_LO {{0+}} table
; CHECK-DAG: R_AMDGPU_ABS32_HI {{0+}} table
; CHECK-DAG: R_AMDGPU_ABS32_LO {{0+}}10 ring
; CHECK-DAG: {{0+}}10      64 OBJECT GLOBAL DEFAULT PRC[0xff00] ring
; CHECK-DAG: {{0+}}10000 1024 OBJECT GLOBAL DEFAULT PRC[0xff00] at_start

; COMPUTE_PGM_RSRC1, COMPUTE_PGM_RSRC2 with scratch on, and 50 units of scratch for each wave.
; CHECK:      48b80000 00002fe0 4cb80000 05000000
; CHECK-NEXT: 60b80000 00200300 04000000 00000000

; HSA: in function 'main': a shader needs a triple for Mesa or PAL

@ring = external addrspace(3) global [16 x i32], align 16
@at_start = external addrspace(3) global [256 x i32], align 65536
@table = hidden addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define amdgpu_cs void @main(i32 inreg %index) {
  %private = alloca [100 x i32], addrspace(5)
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %value = load i32, ptr addrspace(4) %entry
  store volatile i32 %value, ptr addrspace(5) %private
  store i32 %value, ptr addrspace(3) @ring
  store i32 %value, ptr addrspace(3) @at_start
  ret void
}
