; With tfe and d16 the status follows the halves, which take a register each on gfx80x. A processor without either refuses.
; RUN: %execute --no-llc --wave32 --processors=gfx801,gfx803,gfx810,gfx900,gfx908,gfx1010,gfx1030,gfx1100,gfx1150,gfx1201
; DEFINE: %{refuse} = not swell -mtriple=amdgcn-amd-amdhsa %s -o %t.s
; RUN: %{refuse} -mcpu=gfx90a 2>&1 | FileCheck %s --check-prefix=NO-STATUS
; NO-STATUS: on this processor, a load with a status word (tfe) is not supported
; RUN: %{refuse} -mcpu=gfx600 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: %{refuse} -mcpu=gfx700 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: %{refuse} -mcpu=gfx942 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: in function 'k': {{.*}} is not supported

; The texels from 30 on are missing. The second load differs from the first only in tfe.
; LAUNCH: k 200 --arg image:format=16_16_16_16_uint,type=1d,size=512,in=data,resident=240
; LET: there = lambda x: [word(8 * x), word(8 * x + 4, 2), 0]
; EXPECT: out == [n for x in lanes for n in (there(x) if x < 30 else [0, 0, 1]) + there(x % 16)[:2]]
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %pointer) {
  %image = load <8 x i32>, ptr addrspace(4) %pointer
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %near = and i32 %x, 15
  %both = call {<3 x half>, i32} @llvm.amdgcn.image.load.1d(i32 7, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %plain = call <3 x half> @llvm.amdgcn.image.load.1d(i32 7, i32 %near, <8 x i32> %image, i32 0, i32 0)
  %texel = extractvalue {<3 x half>, i32} %both, 0
  %status = extractvalue {<3 x half>, i32} %both, 1
  %first = getelementptr [5 x i32], ptr addrspace(1) %out, i32 %x, i32 0
  %third = getelementptr [5 x i32], ptr addrspace(1) %out, i32 %x, i32 2
  %fourth = getelementptr [5 x i32], ptr addrspace(1) %out, i32 %x, i32 3
  store <3 x half> %texel, ptr addrspace(1) %first, align 4
  store i32 %status, ptr addrspace(1) %third
  store <3 x half> %plain, ptr addrspace(1) %fourth, align 4
  ret void
}
