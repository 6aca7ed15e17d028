; Inline assembly names AGPRs: by the "a" constraint, by number, and as clobbers.
; RUN: %execute --processors=gfx908,gfx90a,gfx942

; LAUNCH: any 40
; EXPECT: out == [3 * id + 1000 for id in lanes]
define amdgpu_kernel void @any(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %held = call i32 asm "s_nop 2\0Av_accvgpr_write_b32 $0, $1\0As_nop 2", "=a,v"(i32 %id)
  %read = call i32 asm "s_nop 2\0Av_accvgpr_read_b32 $0, $1\0As_nop 2", "=v,a"(i32 %id)
  %literal = call i32 asm "s_nop 2\0Av_accvgpr_read_b32 $0, $1\0As_nop 2", "=v,a"(i32 1000)
  %pair = insertelement <2 x i32> zeroinitializer, i32 %held, i32 1
  %tied = call <2 x i32> asm sideeffect "", "=a,0"(<2 x i32> %pair)
  %again = extractelement <2 x i32> %tied, i32 1
  %a = add i32 %held, %read
  %b = add i32 %a, %literal
  %sum = add i32 %b, %again
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}

; LAUNCH: numbered 40
; EXPECT: out == [2 * id + 1000 for id in lanes]
define amdgpu_kernel void @numbered(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %held = call i32 asm sideeffect "", "={a0},0"(i32 %id)
  call void asm sideeffect "v_accvgpr_write_b32 a0, 0\0Av_accvgpr_write_b32 a1, 0", "~{a0},~{a1}"()
  %added = call i32 asm sideeffect "s_nop 2\0Av_accvgpr_read_b32 v4, a7\0As_nop 2\0Av_add_u32 v4, v4, v3", "=&{v4},{a7},{v3}"(i32 1000, i32 %id)
  %sum = add i32 %held, %added
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
