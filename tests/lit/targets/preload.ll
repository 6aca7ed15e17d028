; Leading `inreg` arguments of any size arrive, whether the processor preloads all of them, some or none.
; RUN: %execute --processors=gfx908,gfx90a,gfx942,gfx950
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o - | FileCheck %s

; LAUNCH: k 12 --arg u8:7 --arg u16:300 --arg u64:0x500000004 --arg u32:6 --arg hex:01000000020000000300000004000000 --arg u64:9 --arg u32:10
; EXPECT: out == [7, 300, 4, 5, 1, 2, 3, 4, 9, 0, 10, 0]

; CHECK:      s_branch
; CHECK-NEXT: .p2align 8
; CHECK:      .amdhsa_user_sgpr_kernarg_preload_length 14
define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i8 inreg %byte, i16 inreg %short, i64 inreg %long,
                             i32 inreg %unused, <4 x i32> inreg %vector, i64 inreg %last, i32 inreg %beyond) {
  %byte.wide = zext i8 %byte to i32
  store i32 %byte.wide, ptr addrspace(1) %out
  %short.wide = zext i16 %short to i32
  %at1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %short.wide, ptr addrspace(1) %at1
  %at2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i64 %long, ptr addrspace(1) %at2
  %at4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store <4 x i32> %vector, ptr addrspace(1) %at4
  %at8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i64 %last, ptr addrspace(1) %at8
  %at10 = getelementptr i32, ptr addrspace(1) %out, i32 10
  store i32 %beyond, ptr addrspace(1) %at10
  ret void
}
