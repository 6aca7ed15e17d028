; A uniform branch stays a scalar branch even where other lanes are waiting, and its phi stays uniform: the descriptor
; that it chooses needs no waterfall loop.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %s -o - | FileCheck %s

; CHECK-LABEL: {{^}}choose:
; CHECK:       s_cbranch_execz
; CHECK:       s_cbranch_scc
; CHECK-NOT:   v_readfirstlane
; CHECK-NOT:   s_cbranch_execnz
; CHECK:       buffer_store_b32
define amdgpu_kernel void @choose(ptr addrspace(4) %table, i32 %which) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %some = icmp ult i32 %id, 9
  br i1 %some, label %inside, label %exit
inside:
  %first = icmp eq i32 %which, 0
  br i1 %first, label %one, label %other
one:
  %a = load <4 x i32>, ptr addrspace(4) %table
  br label %join
other:
  %entry.b = getelementptr <4 x i32>, ptr addrspace(4) %table, i32 %which
  %b = load <4 x i32>, ptr addrspace(4) %entry.b
  br label %join
join:
  %descriptor = phi <4 x i32> [ %a, %one ], [ %b, %other ]
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %id, <4 x i32> %descriptor, i32 %id, i32 0, i32 0)
  br label %exit
exit:
  ret void
}
