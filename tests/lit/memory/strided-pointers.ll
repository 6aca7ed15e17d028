; What llc cannot do with pointers into buffers: access strided ones (address space 9), and move overlapping blocks.
; RUN: %execute --no-llc --wave32

; The bits of such a pointer are its offset, its index and its resource.
; LAUNCH: strided 40 --arg data
; EXPECT: out == [word(24 * i + 8) if i < 30 else 0 for i in lanes]
define amdgpu_kernel void @strided(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 24, i64 30, i32 285372416)
  %start = addrspacecast ptr addrspace(8) %resource to ptr addrspace(9)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = zext i32 %id to i192
  %placed = shl i192 %index, 32
  %bits = ptrtoint ptr addrspace(9) %start to i192
  %both = or i192 %bits, %placed
  %record = inttoptr i192 %both to ptr addrspace(9)
  %field = getelementptr inbounds i32, ptr addrspace(9) %record, i32 2
  %value = load i32, ptr addrspace(9) %field
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: overlap 100 --arg data --arg u32:0 --arg u32:7 --group-size 1
; EXPECT: out == words(data[7:307] + data[300:400])
; LAUNCH: overlap 100 --arg data --arg u32:7 --arg u32:0 --group-size 1
; EXPECT: out == words(data[:7] + data[:300] + data[307:400])
define amdgpu_kernel void @overlap(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %to, i32 %from) {
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 400, i1 false)
  %buffer = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %out, i16 0, i64 400, i32 822243328)
  %target = getelementptr i8, ptr addrspace(7) %buffer, i32 %to
  %source = getelementptr i8, ptr addrspace(1) %out, i32 %from
  call void @llvm.memmove.p7.p1.i32(ptr addrspace(7) %target, ptr addrspace(1) %source, i32 300, i1 false)
  ret void
}
