; Counters that a whole wave changes at once, and subtractions that stop at zero.
; RUN: %execute --wave32 --no-llc --processors=gfx803,gfx1030,gfx1100,gfx1201
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 %s -o - | FileCheck %s

@counters = internal addrspace(3) global [2 x i32] poison

; LAUNCH: count 3 --group-size 20
; EXPECT: out == [100, 120, 115]
define amdgpu_kernel void @count(ptr addrspace(1) %out) {
entry:
  %counter = getelementptr i32, ptr addrspace(3) @counters, i32 1
  store i32 100, ptr addrspace(3) %counter
  %before = call i32 @llvm.amdgcn.ds.append(ptr addrspace(3) %counter, i1 false)
  store i32 %before, ptr addrspace(1) %out
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %few = icmp ult i32 %id, 5
  br i1 %few, label %consume, label %done
consume:
  %full = call i32 @llvm.amdgcn.ds.consume(ptr addrspace(3) %counter, i1 false)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %full, ptr addrspace(1) %second
  br label %done
done:
  %after = load i32, ptr addrspace(3) %counter
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %after, ptr addrspace(1) %third
  ret void
}

; CHECK-LABEL: {{^}}subtract:
; CHECK-DAG:   global_atomic_sub_clamp_u32 {{.*}} th:TH_ATOMIC_RETURN
; CHECK-DAG:   global_atomic_cond_sub_u32 {{.*}} th:TH_ATOMIC_RETURN
; CHECK-DAG:   ds_sub_clamp_u32
; CHECK-DAG:   ds_cond_sub_rtn_u32
; LAUNCH: subtract 160
; EXPECT: out == [n for i in lanes for n in (max(i - 9, 0), i - 9 * (i >= 9), max(i - 9, 0), max(i - 9, 0) - 4 * (i >= 13))]
@cells = internal addrspace(3) global [40 x i32] poison
define amdgpu_kernel void @subtract(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id
  %second = getelementptr i32, ptr addrspace(1) %first, i32 1
  %third = getelementptr i32, ptr addrspace(1) %first, i32 2
  %fourth = getelementptr i32, ptr addrspace(1) %first, i32 3
  %cell = getelementptr i32, ptr addrspace(3) @cells, i32 %id
  store i32 %id, ptr addrspace(1) %first
  store i32 %id, ptr addrspace(1) %second
  store i32 %id, ptr addrspace(3) %cell
  atomicrmw usub_sat ptr addrspace(1) %first, i32 9 syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}
  atomicrmw usub_cond ptr addrspace(1) %second, i32 9 syncscope("agent") seq_cst, !amdgpu.no.fine.grained.memory !{}
  atomicrmw usub_sat ptr addrspace(3) %cell, i32 9 monotonic
  %old = atomicrmw usub_cond ptr addrspace(3) %cell, i32 4 monotonic
  %new = load i32, ptr addrspace(3) %cell
  store i32 %old, ptr addrspace(1) %third
  store i32 %new, ptr addrspace(1) %fourth
  ret void
}
