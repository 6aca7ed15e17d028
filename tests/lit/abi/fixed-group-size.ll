; An id that can only be 0 is not asked for, x then needs no mask, and a group of one wave needs no barrier.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s --implicit-check-not=s_barrier --implicit-check-not=0x3ff

; CHECK: .amdhsa_system_vgpr_workitem_id 0

@tile = internal addrspace(3) global [32 x i32] poison

; LAUNCH: reverse 32 --group-size 32
; EXPECT: out == range(31, -1, -1)
define amdgpu_kernel void @reverse(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="32,32" !reqd_work_group_size !0 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %id = add i32 %x, %y
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirror = sub i32 31, %id
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %value = load i32, ptr addrspace(3) %other
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

!0 = !{i32 32, i32 1, i32 1}
