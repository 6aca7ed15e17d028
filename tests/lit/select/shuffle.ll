; A lane reads any active lane of the wave, though the lane opposite it, in the other half, is inactive.
; RUN: %execute --no-llc --processors=gfx700,gfx900,gfx1030,gfx1100,gfx1201

; LAUNCH: shuffle 128 --arg data --group-size 64
; LET: source = [i // wave * wave + data[i] % (wave // 4) * 4 + data[i] % (wave // 4) * 4 // (wave // 2) for i in range(64)]
; EXPECT: out == [n for i in range(64) for n in ((word(8 * source[i]), word(8 * source[i] + 4)) if i % 4 == i % wave // (wave // 2) else (0, 0))]
define amdgpu_kernel void @shuffle(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = call i32 @llvm.amdgcn.wavefrontsize()
  %half = lshr i32 %wave, 1
  %quads = lshr i32 %wave, 2
  %lane = urem i32 %id, %wave
  %side = udiv i32 %lane, %half
  %inQuad = and i32 %id, 3
  %isActive = icmp eq i32 %inQuad, %side
  br i1 %isActive, label %active, label %done
active:
  %bytePlace = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %byte = load i8, ptr addrspace(1) %bytePlace
  %random = zext i8 %byte to i32
  %quad = urem i32 %random, %quads
  %first = shl i32 %quad, 2
  %itsSide = udiv i32 %first, %half
  %source = add i32 %first, %itsSide
  %from = getelementptr i64, ptr addrspace(1) %in, i32 %id
  %own = load i64, ptr addrspace(1) %from
  %value = call i64 @llvm.amdgcn.wave.shuffle(i64 %own, i32 %source)
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %value, ptr addrspace(1) %to
  br label %done
done:
  ret void
}
