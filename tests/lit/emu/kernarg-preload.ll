; Waves get the same arguments whether or not the firmware preloads them.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: swell-run %t.hsaco --kernel test --groups 2 --group-size 1 --arg out:%t.out:8 --arg u32:7
; RUN: od -An -td4 %t.out | FileCheck %s
; CHECK: 7 8

define amdgpu_kernel void @test(ptr addrspace(1) inreg %out, i32 inreg %value) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %group
  %sum = add i32 %value, %group
  store i32 %sum, ptr addrspace(1) %place
  ret void
}
