; A whole-wave function sees all lanes and gives the inactive ones back. A long amdgpu_gfx result stays in registers.
; RUN: %execute --no-llc

; How many lanes were off, plus the argument.
define internal amdgpu_gfx_whole_wave i32 @count_inactive(i1 %active, i32 %x) noinline {
  %off = select i1 %active, i32 0, i32 1
  %pinned = call i32 asm sideeffect "v_mov_b32 v0, -1\0A v_mov_b32 v1, -1\0A v_mov_b32 v2, -1\0A v_mov_b32 $0, $1", "=v,v,~{v0},~{v1},~{v2}"(i32 %off)
  %count = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %pinned, i32 0)
  %sum = add i32 %count, %x
  ret i32 %sum
}

; LAUNCH: whole_wave 32 --group-size 32
; EXPECT: out == [wave - 5 + 2 * i if i < 5 else i for i in range(32)]
define amdgpu_kernel void @whole_wave(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %chosen = icmp ult i32 %id, 5
  br i1 %chosen, label %calls, label %join
calls:
  %count = call i32 (ptr, ...) @llvm.amdgcn.call.whole.wave.i32.p0(ptr @count_inactive, i32 %id)
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ %count, %calls ]
  %sum = add i32 %result, %id
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

define internal amdgpu_gfx <48 x i32> @spread(i32 %x) noinline {
  %one = insertelement <48 x i32> splat (i32 7), i32 %x, i32 47
  ret <48 x i32> %one
}

; LAUNCH: long_result 40
; EXPECT: out == [7 + i + 3 * i for i in lanes]
define amdgpu_kernel void @long_result(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kept = call i32 asm sideeffect "v_mul_u32_u24 v41, 3, $1", "={v41},v"(i32 %id)
  %unread = call amdgpu_gfx <48 x i32> @spread(i32 0)
  %all = call amdgpu_gfx <48 x i32> @spread(i32 %id)
  %a = extractelement <48 x i32> %all, i32 40
  %b = extractelement <48 x i32> %all, i32 47
  %both = add i32 %a, %b
  %sum = add i32 %both, %kept
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
