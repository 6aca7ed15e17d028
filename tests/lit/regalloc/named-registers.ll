; The registers that the compiler sets aside give way to those that inline assembly names.
; RUN: %execute --processors=gfx900,gfx942

; These are where the temporaries of the calling convention would be.
define i32 @add_five(i32 %x) noinline {
  %r = call i32 asm sideeffect "s_mov_b32 s44, 5\0Av_add_u32 $0, s44, $1", "=v,v,~{s44},~{s45},~{v40}"(i32 %x)
  ret i32 %r
}

; LAUNCH: temporaries 40
; EXPECT: out == [id + 5 + 7 for id in lanes]
define amdgpu_kernel void @temporaries(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %k = call i32 asm sideeffect "s_mov_b32 s45, 7", "={s45}"()
  %r = call i32 @add_five(i32 %id)
  %s = add i32 %r, %k
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %s, ptr addrspace(1) %slot
  ret void
}

; Whole-wave code would take v2, where waiting lanes have a value.
; LAUNCH: whole_wave 40
; EXPECT: out == [id + 9 if id % 2 else id for id in lanes]
define amdgpu_kernel void @whole_wave(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %k = call i32 asm sideeffect "s_nop 0", "={v2},0"(i32 %id)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %a, label %j
a:
  %i = call i32 @llvm.amdgcn.set.inactive(i32 %id, i32 9)
  %l = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %i, i32 177, i32 15, i32 15, i1 0)
  %w = call i32 @llvm.amdgcn.strict.wwm(i32 %l)
  br label %j
j:
  %p = phi i32 [0, %entry], [%w, %a]
  %s = add i32 %p, %k
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %s, ptr addrspace(1) %slot
  ret void
}
