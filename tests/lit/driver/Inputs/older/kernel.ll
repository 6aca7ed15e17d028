; llvm-as N made llvmN.bc of this. llvm15-typed.bc is of the same with typed pointers, as clang 14 wrote them.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

@table = internal addrspace(4) constant [3 x i32] [i32 10, i32 20, i32 30]

; Since LLVM 15, the attributes of memory, this constant expression and two of the intrinsics have changed their form.
define amdgpu_kernel void @k(ptr addrspace(1) nocapture writeonly %out, ptr addrspace(1) nocapture %counter) {
  %id = call i32 @llvm.amdgcn.workitem.id.x(), !range !0
  %twenty = load i32, ptr addrspace(4) getelementptr inbounds ([3 x i32], ptr addrspace(4) @table, i64 0, i64 1)
  %sum = add nuw nsw i32 %id, %twenty
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %sum)
  %old = call i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1) %counter, i32 1000, i32 2, i32 0, i1 false)
  %result = mul i32 %sum, %first
  %slot = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x() nounwind readnone speculatable
declare i32 @llvm.amdgcn.readfirstlane(i32) convergent nounwind readnone
declare i32 @llvm.amdgcn.atomic.inc.i32.p1(ptr addrspace(1), i32, i32, i32, i1) argmemonly nounwind

!0 = !{i32 0, i32 1024}
