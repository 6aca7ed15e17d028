; A matrix instruction in a divergent branch writes all lanes, and those that wait keep their accumulators.
; RUN: %execute --no-llc --processors=gfx908,gfx90a,gfx942

; LAUNCH: test 256 --group-size 64
; EXPECT: out == [bits(24 + (i == 1) * id) if id % 2 else bits(i + 9) for id in range(64) for i in range(4)]
define amdgpu_kernel void @test(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = uitofp i32 %id to float
  %c = insertelement <4 x float> zeroinitializer, float %own, i32 1
  %one = call float asm sideeffect "", "=v,0"(float 1.0)
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 2.0, float 3.0, <4 x float> %c, i32 0, i32 0, i32 0)
  %odd = trunc i32 %id to i1
  br i1 %odd, label %join, label %matrix

matrix:
  %e = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %one, float %one, <4 x float> <float 5.0, float 6.0, float 7.0, float 8.0>, i32 0, i32 0, i32 0)
  br label %join

join:
  %result = phi <4 x float> [ %d, %entry ], [ %e, %matrix ]
  %slot = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %result, ptr addrspace(1) %slot
  ret void
}
