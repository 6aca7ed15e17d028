; Mistakes that leave every stored word right are found with --discipline, and only with it.
; RUN: llc -mcpu=gfx1100 %s -o %t.s
; DEFINE: %{assemble} = llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj
; RUN: %{assemble} %t.s -o %t.good.o
; RUN: swell -mcpu=gfx1100 -filetype=obj %s -o %t.swell.o
; RUN: swell-diff %t.good.o %t.swell.o --strict --discipline | FileCheck %s --check-prefix=SAME
; SAME: {{^}}3 same, 0 differ

; DEFINE: %{compare} = swell-diff %t.good.o %t.bad.o --strict && not swell-diff %t.good.o %t.bad.o --discipline

; RUN: sed 's/br i1 %%inside/br i1 true/' %s | llc -mcpu=gfx1100 -filetype=obj -o %t.bad.o
; RUN: %{compare} | FileCheck %s --check-prefix=READ
; READ: differ guarded: only B reads near {{.*}} global_load_b32

; RUN: sed 's/add i32 %%id, %%unread/sub i32 %%id, %%unread/' %s | llc -mcpu=gfx1100 -filetype=obj -o %t.bad.o
; RUN: %{compare} | FileCheck %s --check-prefix=LDS
; LDS: differ unread: LDS does not hold the same bytes

; RUN: sed '/^late:/,/s_endpgm/{/ds_load/,/s_barrier/{/s_waitcnt/d};s/buffer_gl0_inv/s_waitcnt lgkmcnt(0)/}' %t.s \
; RUN:   | %{assemble} -o %t.bad.o
; RUN: not swell-diff %t.good.o %t.bad.o --discipline | FileCheck %s --check-prefix=LOAD
; LOAD: differ late: only B comes to a barrier without a wait for its loads from LDS

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [1024 x i32] poison

define amdgpu_kernel void @guarded(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %inside = icmp ult i32 %id, %count
  br i1 %inside, label %load, label %done
load:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %loaded = load i32, ptr addrspace(1) %from
  br label %done
done:
  %either = phi i32 [ %loaded, %load ], [ 0, %entry ]
  %mask = sext i1 %inside to i32
  %opaque = call i32 asm "", "=v,0"(i32 %mask)
  %value = and i32 %either, %opaque
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @unread(ptr addrspace(1) %out, i32 %unread) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %mine = add i32 %id, %unread
  store i32 %mine, ptr addrspace(3) %slot
  store i32 %unread, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @late(ptr addrspace(1) %out, i32 %value) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store volatile i32 %value, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %first = load i32, ptr addrspace(3) @tile
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store i32 %first, ptr addrspace(1) %out
  ret void
}
