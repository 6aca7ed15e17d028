; A matrix instruction writes all lanes. Those that wait meanwhile keep their values, although for one thread the
; registers of these are free in the branch.
; RUN: %execute --no-llc --wave32

; LAUNCH: test 40 --arg data
; LET: total = lambda id: sum(word(4 * (id + i)) for i in range(8))
; EXPECT: out == [bits(3.0) if id % 2 else total(id) for id in lanes]
define amdgpu_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %data) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %address = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %kept = load volatile <8 x i32>, ptr addrspace(1) %address, align 4
  %zeros = call <16 x half> asm sideeffect "", "=v,0"(<16 x half> zeroinitializer)
  %parity = and i32 %id, 1
  %even = icmp eq i32 %parity, 0
  br i1 %even, label %others, label %matrix

matrix:
  %product = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %zeros, <16 x half> %zeros, <8 x float> splat (float 3.0))
  %element = extractelement <8 x float> %product, i32 1
  %bits = bitcast float %element to i32
  br label %join

others:
  %again = call <8 x i32> asm sideeffect "", "=v,0"(<8 x i32> %kept)
  %sum = call i32 @llvm.vector.reduce.add(<8 x i32> %again)
  br label %join

join:
  %result = phi i32 [ %bits, %matrix ], [ %sum, %others ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
