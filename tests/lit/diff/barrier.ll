; No value shows a store that is still in flight at a barrier, so a strict comparison looks for it.
; RUN: llc -mcpu=gfx1100 %s -o %t.s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %t.s -o %t.good.o
; RUN: sed '/ds_store/,/s_barrier/{/s_waitcnt/d}' %t.s \
; RUN:   | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o %t.bad.o
; RUN: not swell-diff %t.good.o %t.bad.o --strict | FileCheck %s
; CHECK: differ share: only B comes to a barrier without a wait for its stores

; RUN: swell-diff %t.good.o %t.good.o --strict | FileCheck %s --check-prefix=SAME
; RUN: swell-diff %t.bad.o %t.bad.o --strict | FileCheck %s --check-prefix=SAME
; SAME: {{^}}1 same, 0 differ

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [1024 x i32] poison

define amdgpu_kernel void @share(ptr addrspace(1) %out, i32 %base) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %mine = add i32 %id, %base
  store i32 %mine, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %first = load i32, ptr addrspace(3) @tile
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %first, ptr addrspace(1) %to
  ret void
}
