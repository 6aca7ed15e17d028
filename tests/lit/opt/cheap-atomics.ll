; An update that changes nothing is a load, and LDS atomics that order only LDS need no waits between them.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

@counts = addrspace(3) global [2 x i32] poison

; CHECK-LABEL: {{^}}read:
; CHECK-NOT:   atomic
; CHECK:       global_load_b32 {{.*}} glc
; CHECK:       global_atomic_add_u32
; LAUNCH: read 4 --arg data
; EXPECT: out == [word(0), 0, 0, 0]
define amdgpu_kernel void @read(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %relaxed = atomicrmw or ptr addrspace(1) %in, i32 0 syncscope("agent") monotonic
  %next = getelementptr i32, ptr addrspace(1) %out, i32 3
  %released = atomicrmw add ptr addrspace(1) %next, i32 0 syncscope("agent") release
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %relaxed, ptr addrspace(1) %out
  store i32 %released, ptr addrspace(1) %second
  ret void
}

; CHECK-LABEL: {{^}}count:
; CHECK:       ds_add_u32
; CHECK-NOT:   s_waitcnt
; CHECK:       ds_max_u32
; LAUNCH: count 2 --group-size 32
; EXPECT: out == [sum(range(32)), 31]
define amdgpu_kernel void @count(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %second = getelementptr i32, ptr addrspace(3) @counts, i32 1
  store <2 x i32> zeroinitializer, ptr addrspace(3) @counts, align 4
  atomicrmw add ptr addrspace(3) @counts, i32 %id syncscope("workgroup-one-as") seq_cst
  atomicrmw umax ptr addrspace(3) %second, i32 %id syncscope("workgroup-one-as") seq_cst
  fence syncscope("workgroup") seq_cst
  %both = load <2 x i32>, ptr addrspace(3) @counts, align 4
  store <2 x i32> %both, ptr addrspace(1) %out, align 4
  ret void
}
