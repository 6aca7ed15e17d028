; A DPP move folds into its user where the lanes that it leaves alone allow. A ballot is its comparison.
; RUN: %python %S/../Inputs/execute.py %s %t.dir
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s

; LAUNCH: lanes 160 --arg data
; LET: value = lambda lane: word(4 * lane)
; LET: shifted = lambda lane, by, old: value(lane - by) if lane % 16 >= by else old
; EXPECT: out[0::4] == [value(lane) - shifted(lane, 1, 0) for lane in lanes]
; EXPECT: out[1::4] == [min(value(lane), shifted(lane, 2, 2**32 - 1)) for lane in lanes]
; EXPECT: out[2::4] == [value(lane) ^ shifted(lane, 3, 77) for lane in lanes]
; EXPECT: out[3::4] == [sum(value(i) < 2**30 for i in lanes if i // wave == lane // wave) for lane in lanes]

; CHECK-DAG: v_subrev_nc_u32_dpp {{.*}} row_shr:1
; CHECK-DAG: v_min_u32_dpp {{.*}} row_shr:2
; CHECK-DAG: v_mov_b32_dpp {{.*}} row_shr:3
; CHECK-DAG: v_cmp_{{.*}} [[BALLOT:s[0-9]+|vcc_lo]],
; CHECK-DAG: s_bcnt1_i32_b32 {{.*}}, [[BALLOT]]

define amdgpu_kernel void @lanes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %value = load i32, ptr addrspace(1) %at
  %zeroed = call i32 @llvm.amdgcn.update.dpp(i32 poison, i32 %value, i32 273, i32 15, i32 15, i1 true)
  %difference = sub i32 %value, %zeroed
  %neutral = call i32 @llvm.amdgcn.update.dpp(i32 -1, i32 %value, i32 274, i32 15, i32 15, i1 false)
  %least = call i32 @llvm.umin(i32 %value, i32 %neutral)
  %kept = call i32 @llvm.amdgcn.update.dpp(i32 77, i32 %value, i32 275, i32 15, i32 15, i1 false)
  %mixed = xor i32 %value, %kept
  %small = icmp ult i32 %value, 1073741824
  %ballot = call i64 @llvm.amdgcn.ballot.i64(i1 %small)
  %count = call i64 @llvm.ctpop(i64 %ballot)
  %count.low = trunc i64 %count to i32
  %one = insertelement <4 x i32> poison, i32 %difference, i32 0
  %two = insertelement <4 x i32> %one, i32 %least, i32 1
  %three = insertelement <4 x i32> %two, i32 %mixed, i32 2
  %four = insertelement <4 x i32> %three, i32 %count.low, i32 3
  %row = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> %four, ptr addrspace(1) %row
  ret void
}
