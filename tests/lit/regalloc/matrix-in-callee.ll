; A called function's matrix instruction writes all lanes. Those that do not make the call keep their accumulators.
; RUN: %execute --no-llc --processors=gfx908,gfx90a,gfx942

define float @clobber(float %own) noinline {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 3.0, float 5.0, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  call void asm sideeffect "s_nop 0", "v"(<4 x float> %d)
  %twice = fadd float %own, %own
  ret float %twice
}

; LAUNCH: test 64 --group-size 64
; EXPECT: out == [bits(id + 24 + (2 * id if id % 2 else 24)) for id in range(64)]
define amdgpu_kernel void @test(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = uitofp i32 %id to float
  %c = insertelement <4 x float> zeroinitializer, float %own, i32 1
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 2.0, float 3.0, <4 x float> %c, i32 0, i32 0, i32 0)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %call, label %join

call:
  %before = extractelement <4 x float> %d, i32 1
  %returned = call float @clobber(float %own)
  %sum = fadd float %before, %returned
  %replaced = insertelement <4 x float> zeroinitializer, float %sum, i32 1
  br label %join

join:
  %kept = phi <4 x float> [ %d, %entry ], [ %replaced, %call ]
  %e = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 0.0, float 0.0, <4 x float> %kept, i32 0, i32 0, i32 0)
  %first = extractelement <4 x float> %e, i32 0
  %second = extractelement <4 x float> %e, i32 1
  %result = fadd float %first, %second
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %result, ptr addrspace(1) %slot
  ret void
}
