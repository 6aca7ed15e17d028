; Flat pointers reach every space, null survives casts, and an evident space needs no flat instruction.
; RUN: %execute
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

@tile = internal addrspace(3) global [40 x i64] poison
@table = internal addrspace(4) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]

; Each lane updates a variable in the space of its own choice.
; LAUNCH: any_space 160
; EXPECT: out == [n for i in lanes for n in (i + 5, 1, i, [0, 1, 2][i % 3])]
; CHECK-LABEL: {{^}}any_space:
; CHECK: flat_store
define amdgpu_kernel void @any_space(ptr addrspace(1) %out) {
  %private = alloca i64, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %global = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id
  %local = getelementptr i64, ptr addrspace(3) @tile, i32 %id
  %flat.global = addrspacecast ptr addrspace(1) %global to ptr
  %flat.local = addrspacecast ptr addrspace(3) %local to ptr
  %flat.private = addrspacecast ptr addrspace(5) %private to ptr
  %choice = urem i32 %id, 3
  %is0 = icmp eq i32 %choice, 0
  %is1 = icmp eq i32 %choice, 1
  %segment = select i1 %is1, ptr %flat.local, ptr %flat.private
  %pointer = select i1 %is0, ptr %flat.global, ptr %segment
  %id64 = zext i32 %id to i64
  store i64 %id64, ptr %pointer
  %old = atomicrmw add ptr %pointer, i64 4294967301 seq_cst
  %new = load i64, ptr %pointer
  store i64 %new, ptr addrspace(1) %global
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %pointer)
  %scratch = call i1 @llvm.amdgcn.is.private(ptr %pointer)
  %one = zext i1 %shared to i32
  %space = select i1 %scratch, i32 2, i32 %one
  %old32 = trunc i64 %old to i32
  %p2 = getelementptr i32, ptr addrspace(1) %global, i32 2
  %p3 = getelementptr i32, ptr addrspace(1) %global, i32 3
  store i32 %old32, ptr addrspace(1) %p2
  store i32 %space, ptr addrspace(1) %p3
  ret void
}

; LAUNCH: nulls 4 --arg null --arg u32:0xffffffff
; EXPECT: out == [-1, -1, 0, 0]
define amdgpu_kernel void @nulls(ptr addrspace(1) %out, ptr %flat, i32 %ones) {
  %local = addrspacecast ptr %flat to ptr addrspace(3)
  store ptr addrspace(3) %local, ptr addrspace(1) %out
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5)), ptr addrspace(1) %p1
  %segment = inttoptr i32 %ones to ptr addrspace(3)
  %back = addrspacecast ptr addrspace(3) %segment to ptr
  %p2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store ptr %back, ptr addrspace(1) %p2
  ret void
}

; LAUNCH: evident 40
; EXPECT: out == [sum([10, 20, 30, 40][:i % 4 + 1]) for i in lanes]
; CHECK-LABEL: {{^}}evident:
; CHECK-NOT: flat_{{load|store}}
; CHECK: s_endpgm
define amdgpu_kernel void @evident(ptr %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %total = getelementptr i64, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %id
  store i32 0, ptr %total
  %last = and i32 %id, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %cursor = phi ptr [ addrspacecast (ptr addrspace(4) @table to ptr), %entry ], [ %next, %loop ]
  %value = load i32, ptr %cursor
  %before = load i32, ptr %total
  %after = add i32 %before, %value
  store i32 %after, ptr %total
  %next = getelementptr i32, ptr %cursor, i32 1
  %i.next = add i32 %i, 1
  %done = icmp eq i32 %i, %last
  br i1 %done, label %exit, label %loop
exit:
  %result = load i32, ptr %total
  %slot = getelementptr i32, ptr %out, i32 %id
  store i32 %result, ptr %slot
  ret void
}
