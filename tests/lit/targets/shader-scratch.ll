; Where scratch needs a descriptor, a shader builds it as its loader's ABI says, in SGPRs that cost no occupancy.
; RUN: swell --check -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900 %s -o - | FileCheck %s --check-prefixes CHECK,MESA
; RUN: swell --check -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 %s -o - | FileCheck %s --check-prefixes CHECK,PAL
; RUN: swell --check -mtriple=amdgcn-- -mcpu=gfx900 %s -o - | FileCheck %s --check-prefixes CHECK,BARE

; MESA:  s_load_dwordx2 s{{\[}}[[#FIRST:]]:{{[0-9]+}}], s[0:1], 0x0
; MESA:  s_mov_b32 s[[#FIRST+3]], 0xe00000
; MESA:  s_add_u32 s[[#FIRST]], s[[#FIRST]], s4
; PAL:   s_getpc_b64 vcc
; PAL:   s_mov_b32 vcc_lo, s0
; PAL:   s_load_dwordx4 s{{\[}}[[#FIRST:]]:{{[0-9]+}}], vcc, 0x0
; PAL:   s_add_u32 s[[#FIRST]], s[[#FIRST]], s2
; BARE:  s_mov_b32 s[[#FIRST:]], SCRATCH_RSRC_DWORD0
; BARE:  s_mov_b32 s[[#FIRST+1]], SCRATCH_RSRC_DWORD1
; BARE:  s_add_u32 s[[#FIRST]], s[[#FIRST]], s2
; CHECK: buffer_load_dword {{.*}} s{{\[}}[[#FIRST]]:[[#FIRST+3]]]
; CHECK: Occupancy: 10
define amdgpu_ps float @shade(i32 inreg %first, i32 inreg %second, i32 %index) {
  %array = alloca [300 x float], addrspace(5)
  %element = getelementptr float, ptr addrspace(5) %array, i32 %index
  %value = load volatile float, ptr addrspace(5) %element
  ret float %value
}
