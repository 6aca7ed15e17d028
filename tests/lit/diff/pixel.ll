; A pixel shader is compared by the meaning of its inputs, with helper lanes, for either loader and wave size.
; DEFINE: %{flags} = -mtriple=amdgcn-amd-amdpal -mcpu=gfx1100
; DEFINE: %{both} = llc %{flags} -filetype=obj %s -o %t.a.o && swell %{flags} -filetype=obj %s -o %t.b.o && \
; DEFINE:   swell-diff %t.a.o %t.b.o --strict | FileCheck %s --check-prefix=SAME
; RUN: %{both}
; REDEFINE: %{flags} = -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -mattr=+wavefrontsize64
; RUN: %{both}
; REDEFINE: %{flags} = -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100
; RUN: %{both}

; Inputs that take up registers and are not used change nothing.
; RUN: sed 's/#0 = {/#0 = { "InitialPSInputAddr"="65535"/' %s | llc %{flags} -filetype=obj -o %t.spread.o
; RUN: swell-diff %t.a.o %t.spread.o | FileCheck %s --check-prefix=SAME
; SAME: 1 same, 0 differ, 0 inconclusive

; RUN: llc %{flags} %s -o %t.s
; DEFINE: %{damaged} = llvm-mc -triple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -filetype=obj -o %t.bad.o && not swell-diff %t.a.o %t.bad.o
; RUN: sed 's/s_wqm_b32/s_mov_b32/' %t.s | %{damaged} | FileCheck %s --check-prefix=COLOUR
; RUN: sed 's/attr0.x/attr0.y/' %t.s | %{damaged} | FileCheck %s --check-prefix=COLOUR
; RUN: sed 's/^\(.exp mrt0.*\) done/\1/' %t.s | %{damaged} | FileCheck %s --check-prefix=DONE
; RUN: sed 's/wait_exp:0/wait_exp:7/' %t.s | %{damaged} | FileCheck %s --check-prefix=WAIT
; RUN: sed 's/ogt float %%x, 4.0/ogt float %%x, 6.0/' %s | llc %{flags} | %{damaged} | FileCheck %s --check-prefix=COLOUR
; COLOUR: differ main: channel 0 of export 0 in wave 0
; DONE:   differ main: only B faults: export: the wave ends, and no pixel export has had 'done'
; WAIT:   differ main: only B faults: missing-wait

define amdgpu_ps void @main(ptr addrspace(6) inreg %set, i32 inreg %primitives, <2 x float> %sample, <2 x float> %center,
                            <2 x float>, <3 x float>, <2 x float>, <2 x float>, <2 x float>, float, float %x) #0 {
  %i = extractelement <2 x float> %center, i32 0
  %j = extractelement <2 x float> %center, i32 1
  %terms = call float @llvm.amdgcn.lds.param.load(i32 0, i32 0, i32 %primitives)
  %partial = call float @llvm.amdgcn.interp.inreg.p10(float %terms, float %i, float %terms)
  %u = call float @llvm.amdgcn.interp.inreg.p2(float %terms, float %j, float %partial)
  %image = load <8 x i32>, ptr addrspace(6) %set
  %next = getelementptr inbounds <8 x i32>, ptr addrspace(6) %set, i32 1
  %sampler = load <4 x i32>, ptr addrspace(6) %next
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
  %lives = fcmp ogt float %x, 4.0
  call void @llvm.amdgcn.kill(i1 %lives)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %texel, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" }
