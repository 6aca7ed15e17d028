; Directives, constraints that name reserved registers, and functions in module-level assembly.
; RUN: %execute --no-llc

module asm "  .text"
module asm "  .set SHIFT, 2 + 1"
module asm "  .p2align 2"
module asm "  .type times_eight,@function"
module asm "times_eight: /* in v0,"
module asm "                to v0 */ v_lshlrev_b32 v0, SHIFT, v0"
module asm "  s_setpc_b64 s[30:31]"
declare hidden i32 @times_eight(i32)

; LAUNCH: directives 40
; EXPECT: out == [8 * i + (0 + 100 + 2 + 100) + 1 for i in lanes]
define amdgpu_kernel void @directives(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = call i32 @times_eight(i32 %id)
  %sum = call i32 asm "i = 0\0A.rept $2\0A.if i % 2 == 0\0Av_add_nc_u32 $0, i, $0\0A.else\0Av_add_nc_u32 $0, 100, $0\0A.endif\0A.set i, i + 1\0A.endr", "=v|v,0|0,i|i"(i32 %start, i32 4)
  ; v_add_nc_u32 v5, 1, v5, and two s_nop 0.
  %more = call i32 asm ".long 0x4a0a0a81\0A.fill 2, 4, 0xbf800000", "={v5},0"(i32 %sum)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %more, ptr addrspace(1) %slot
  ret void
}

define internal i32 @borrows(i32 inreg %x) noinline {
  %own = alloca i32, addrspace(5)
  store volatile i32 1000, ptr addrspace(5) %own
  %a = call i32 asm "s_add_i32 $0, $1, 1", "={s32},{m0}"(i32 %x)
  %b = call i32 asm "s_lshl_b32 $0, $0, 1", "={s30},0"(i32 %a)
  %carry = call i32 asm "s_cmp_eq_u32 $1, 16", "={scc},s"(i32 %b)
  %c = call i32 asm "s_addc_u32 $0, $1, 0", "=s,{s33},{scc}"(i32 %b, i32 %carry)
  %kept = load volatile i32, ptr addrspace(5) %own
  %sum = add i32 %c, %kept
  ret i32 %sum
}

; LAUNCH: reserved 2 --group-size 5
; EXPECT: out == [1017, 31]
define amdgpu_kernel void @reserved(ptr addrspace(1) %out) {
  %result = call i32 @borrows(i32 inreg 7)
  %lanes = call i32 asm "; reads $0", "={exec_lo}"()
  %first = insertelement <2 x i32> poison, i32 %result, i32 0
  %both = insertelement <2 x i32> %first, i32 %lanes, i32 1
  store <2 x i32> %both, ptr addrspace(1) %out, align 4
  ret void
}
