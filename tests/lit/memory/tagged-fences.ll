; A fence that is tagged with address spaces orders those, and an untagged one all. Two waves swap values through LDS,
; through global memory, and through both.
; RUN: %execute
; RUN: %execute --no-llc --processors=gfx700,gfx900,gfx942,gfx1010,gfx1201
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; LET: mirrored = [127 - lane for lane in range(128)]
@shared = internal addrspace(3) global [128 x i32] poison

; CHECK-LABEL: {{^}}local:
; CHECK:       ds_store_b32
; CHECK-NOT:   vscnt
; CHECK:       s_waitcnt {{.*}}lgkmcnt(0)
; CHECK-NOT:   vscnt
; CHECK:       s_barrier
; CHECK-NOT:   buffer_gl0_inv
; CHECK:       ds_load_b32
; LAUNCH: local 128 --group-size 128
; EXPECT: out == mirrored
define amdgpu_kernel void @local(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mirror = sub i32 127, %id
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %mirror
  store volatile i32 %id, ptr addrspace(3) %mine
  store i32 -1, ptr addrspace(1) %slot
  fence syncscope("workgroup") release, !mmra !0
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !0
  %value = load i32, ptr addrspace(3) %theirs
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: {{^}}global:
; CHECK:       global_store_b32
; CHECK:       s_waitcnt_vscnt null, 0x0
; CHECK:       s_barrier
; CHECK:       buffer_gl0_inv
; CHECK:       global_load_b32
; LAUNCH: global 256 --group-size 128
; EXPECT: out[128:] == mirrored
define amdgpu_kernel void @global(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mirror = sub i32 127, %id
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %theirs = getelementptr i32, ptr addrspace(1) %out, i32 %mirror
  store i32 %id, ptr addrspace(1) %mine
  fence syncscope("workgroup") release, !mmra !1
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !1
  %value = load i32, ptr addrspace(1) %theirs
  %slot = getelementptr i32, ptr addrspace(1) %mine, i32 128
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

; The release is untagged, and the acquire has both tags.
; CHECK-LABEL: {{^}}both:
; CHECK-DAG:   global_store_b32
; CHECK-DAG:   ds_store_b32
; CHECK:       s_waitcnt {{.*}}lgkmcnt(0)
; CHECK:       s_waitcnt_vscnt null, 0x0
; CHECK:       s_barrier
; CHECK:       buffer_gl0_inv
; LAUNCH: both 256 --group-size 128
; EXPECT: out[128:] == [2 * lane for lane in mirrored]
define amdgpu_kernel void @both(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mirror = sub i32 127, %id
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %theirs = getelementptr i32, ptr addrspace(1) %out, i32 %mirror
  %mine.lds = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  %theirs.lds = getelementptr i32, ptr addrspace(3) @shared, i32 %mirror
  store i32 %id, ptr addrspace(1) %mine
  store i32 %id, ptr addrspace(3) %mine.lds
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %a = load i32, ptr addrspace(1) %theirs
  %b = load i32, ptr addrspace(3) %theirs.lds
  %sum = add i32 %a, %b
  %slot = getelementptr i32, ptr addrspace(1) %mine, i32 128
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

!0 = !{!"amdgpu-synchronize-as", !"local"}
!1 = !{!"amdgpu-synchronize-as", !"global"}
!2 = !{!0, !1}
