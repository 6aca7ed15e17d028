; Inline assembly with instructions: constraints, tied operands, clobbers and labels. Swell waits for its loads.
; RUN: %execute --no-llc

; LAUNCH: operands 120 --arg data
; EXPECT: out == [n for i in lanes for n in (i + 7 + 3 * i, word(4 * i), 5 if i < 9 else 6)]
define amdgpu_kernel void @operands(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = call i32 asm "V_ADD_NC_U32 $0, $2, $0;\0A v_mad_u32_u24 $0, $3, $4, $0", "=&v,0,s,v,i"(i32 %id, i32 7, i32 %id, i32 3)
  %offset = shl i32 %id, 2
  %loaded = call i32 asm sideeffect "global_load_b32 $0, $1, $2", "=v,v,s"(i32 %offset, ptr addrspace(1) %in)
  %low = call i1 asm "v_cmp_gt_u32 $0, 9, $1", "=s,v"(i32 %id)
  %chosen = select i1 %low, i32 5, i32 6
  %a = insertelement <3 x i32> poison, i32 %sum, i32 0
  %b = insertelement <3 x i32> %a, i32 %loaded, i32 1
  %c = insertelement <3 x i32> %b, i32 %chosen, i32 2
  %slot = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id
  store <3 x i32> %c, ptr addrspace(1) %slot, align 4
  ret void
}

define internal i32 @doubled_four_times(i32 %x) noinline {
  %result = call i32 asm "s_mov_b32 s30, 4\0Aagain${:uid}:\0A v_lshlrev_b32 $0, 1, $0\0A v_mov_b32 v40, 0\0A s_sub_i32 s30, s30, 1\0A s_cmp_lg_u32 s30, 0\0A s_cbranch_scc1 again${:uid}", "=v,0,~{s30},~{v40},~{scc}"(i32 %x)
  ret i32 %result
}

; LAUNCH: labels 40
; EXPECT: out == [16 * i + 1000 for i in lanes]
define amdgpu_kernel void @labels(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kept = call i32 asm sideeffect "v_mov_b32 v40, 1000", "={v40}"()
  %doubled = call i32 @doubled_four_times(i32 %id)
  %sum = add i32 %doubled, %kept
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
