; A transposing load gives each of 16 lanes one column of a 4 by 16 tile of halves, of which each lane names a piece.
; RUN: %execute --processors=gfx950

; LAUNCH: k 128 --arg data --group-size 64
; LET: element = lambda lane, row: word(128 * (lane // 16) + 32 * row + 2 * (lane % 16), 2)
; EXPECT: out == [element(lane, row) | element(lane, row + 1) << 16 for lane in range(64) for row in (0, 2)]

@tile = addrspace(3) global [80 x i64] poison, align 8

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i64, ptr addrspace(1) %data, i32 %lane
  %piece = load i64, ptr addrspace(1) %from
  %base = getelementptr i64, ptr addrspace(3) @tile, i32 %lane
  %own = getelementptr i64, ptr addrspace(3) %base, i32 16
  store i64 %piece, ptr addrspace(3) %own
  %column = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64(ptr addrspace(3) %own)
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  store <4 x i16> %column, ptr addrspace(1) %to
  ret void
}
