; Loads straight into LDS put a dword of each lane after the address in M0, and their offset counts on both sides.
; RUN: %execute --processors=gfx900,gfx90a,gfx942,gfx950

; LAUNCH: k 128 --arg data --group-size 64
; EXPECT: out[:64] == [word(8 * lane + 16) for lane in range(64)]
; EXPECT: out[64:] == [word(12 * lane + 100 + 8) for lane in range(64)]

@tile = addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %source = getelementptr i64, ptr addrspace(1) %data, i32 %lane
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %source, ptr addrspace(3) @tile, i32 4, i32 16, i32 0)

  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %data, i16 0, i64 4096, i32 159744)
  %offset = mul i32 %lane, 12
  %second = getelementptr i8, ptr addrspace(3) @tile, i32 264
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %second, i32 4, i32 %offset,
                                                 i32 100, i32 8, i32 0)

  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  %first.at = getelementptr i32, ptr addrspace(3) %own, i32 4
  %first.value = load i32, ptr addrspace(3) %first.at
  %second.at = getelementptr i32, ptr addrspace(3) %own, i32 68
  %second.value = load i32, ptr addrspace(3) %second.at
  %first.to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %first.value, ptr addrspace(1) %first.to
  %second.to = getelementptr i32, ptr addrspace(1) %first.to, i32 64
  store i32 %second.value, ptr addrspace(1) %second.to
  ret void
}
