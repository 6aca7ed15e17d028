; Ids, the dispatch packet and the hidden arguments reach a kernel, a function that it calls through another, and code
; from the other compiler.
; RUN: %execute

; LET: items = [(x, y, z) for z in range(2) for y in range(3) for x in range(7)]
; LET: groups = [(x, y, z) for z in range(2) for y in range(2) for x in range(3)]
; LET: wanted = [n for g in groups for i in items for n in (*i, *g, 21, 3, 2, 7)]
; LAUNCH: direct 5040 --groups 3,2,2 --group-size 7,3,2 --arg u8:1
; EXPECT: out == wanted
; LAUNCH: through_calls 5040 --groups 3,2,2 --group-size 7,3,2 --arg u8:1
; EXPECT: out == wanted

;--- kernels
declare hidden void @record(ptr addrspace(1))

define internal void @pass_on(ptr addrspace(1) %out) noinline {
  call void @record(ptr addrspace(1) %out)
  ret void
}

define amdgpu_kernel void @through_calls(ptr addrspace(1) %out, i8 %padding) {
  call void @pass_on(ptr addrspace(1) %out)
  ret void
}

define amdgpu_kernel void @direct(ptr addrspace(1) %out, i8 %padding) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %gx = call i32 @llvm.amdgcn.workgroup.id.x()
  %gy = call i32 @llvm.amdgcn.workgroup.id.y()
  %gz = call i32 @llvm.amdgcn.workgroup.id.z()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %grid.x.at = getelementptr i8, ptr addrspace(4) %packet, i64 12
  %size.y.at = getelementptr i8, ptr addrspace(4) %packet, i64 6
  %groups.y.at = getelementptr i8, ptr addrspace(4) %hidden, i64 4
  %size.x.at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %grid.x = load i32, ptr addrspace(4) %grid.x.at
  %size.y = load i16, ptr addrspace(4) %size.y.at
  %groups.y = load i32, ptr addrspace(4) %groups.y.at
  %size.x = load i16, ptr addrspace(4) %size.x.at
  %group = getelementptr [2 x [3 x [420 x i32]]], ptr addrspace(1) %out, i32 %gz, i32 %gy, i32 %gx
  %p0 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 0
  store i32 %x, ptr addrspace(1) %p0
  %p1 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 1
  store i32 %y, ptr addrspace(1) %p1
  %p2 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 2
  store i32 %z, ptr addrspace(1) %p2
  %p3 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 3
  store i32 %gx, ptr addrspace(1) %p3
  %p4 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 4
  store i32 %gy, ptr addrspace(1) %p4
  %p5 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 5
  store i32 %gz, ptr addrspace(1) %p5
  %p6 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 6
  store i32 %grid.x, ptr addrspace(1) %p6
  %p7 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 7
  store i16 %size.y, ptr addrspace(1) %p7
  %p8 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 8
  store i32 %groups.y, ptr addrspace(1) %p8
  %p9 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 9
  store i16 %size.x, ptr addrspace(1) %p9
  ret void
}

;--- callee
define hidden void @record(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %gx = call i32 @llvm.amdgcn.workgroup.id.x()
  %gy = call i32 @llvm.amdgcn.workgroup.id.y()
  %gz = call i32 @llvm.amdgcn.workgroup.id.z()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %grid.x.at = getelementptr i8, ptr addrspace(4) %packet, i64 12
  %size.y.at = getelementptr i8, ptr addrspace(4) %packet, i64 6
  %groups.y.at = getelementptr i8, ptr addrspace(4) %hidden, i64 4
  %size.x.at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %grid.x = load i32, ptr addrspace(4) %grid.x.at
  %size.y = load i16, ptr addrspace(4) %size.y.at
  %groups.y = load i32, ptr addrspace(4) %groups.y.at
  %size.x = load i16, ptr addrspace(4) %size.x.at
  %group = getelementptr [2 x [3 x [420 x i32]]], ptr addrspace(1) %out, i32 %gz, i32 %gy, i32 %gx
  %p0 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 0
  store i32 %x, ptr addrspace(1) %p0
  %p1 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 1
  store i32 %y, ptr addrspace(1) %p1
  %p2 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 2
  store i32 %z, ptr addrspace(1) %p2
  %p3 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 3
  store i32 %gx, ptr addrspace(1) %p3
  %p4 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 4
  store i32 %gy, ptr addrspace(1) %p4
  %p5 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 5
  store i32 %gz, ptr addrspace(1) %p5
  %p6 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 6
  store i32 %grid.x, ptr addrspace(1) %p6
  %p7 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 7
  store i16 %size.y, ptr addrspace(1) %p7
  %p8 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 8
  store i32 %groups.y, ptr addrspace(1) %p8
  %p9 = getelementptr [3 x [7 x [10 x i32]]], ptr addrspace(1) %group, i32 %z, i32 %y, i32 %x, i32 9
  store i16 %size.x, ptr addrspace(1) %p9
  ret void
}
