; The order that a program asks for is the order of the final code.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 --check %s -o - | FileCheck %s
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 --check %s -o - | FileCheck %s
; RUN: %execute --no-llc --processors=gfx908,gfx942

@table = addrspace(3) global [64 x float] poison

; The second load would otherwise join the first, and the sum would wait for its reader.
; CHECK-LABEL: barrier:
; CHECK:       global_load_dword
; CHECK-NOT:   global_load
; CHECK:       v_mul_u32_u24
; CHECK:       global_load_dword
; CHECK:       v_xor_b32
; LAUNCH: barrier 40 --arg data
; EXPECT: out == [word(4 * id) % 2**24 * id ^ word(4 * id + 4) for id in lanes]
define amdgpu_kernel void @barrier(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %a = load i32, ptr addrspace(1) %first
  %product = call i32 @llvm.amdgcn.mul.u24(i32 %a, i32 %id)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %second = getelementptr i32, ptr addrspace(1) %first, i32 1
  %b = load i32, ptr addrspace(1) %second
  %result = xor i32 %product, %b
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: groups:
; CHECK:       v_mfma
; CHECK-NOT:   v_mfma
; CHECK:       global_load_dword
; CHECK-NOT:   global_load
; CHECK:       v_mfma
; CHECK:       global_load_dword
; LAUNCH: groups 64 --group-size 64 --arg data
; EXPECT: out == [bits(24.0) + bits(16.0) + word(4 * id) + word(4 * id + 1024) for id in range(64)]
define amdgpu_kernel void @groups(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %second = getelementptr i32, ptr addrspace(1) %first, i32 256
  %a = load i32, ptr addrspace(1) %first
  %b = load i32, ptr addrspace(1) %second
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 2.0, float 3.0, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %e = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 2.0, float 2.0, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %both = shufflevector <4 x float> %d, <4 x float> %e, <2 x i32> <i32 0, i32 4>
  %bits = bitcast <2 x float> %both to <2 x i32>
  %matrices = call i32 @llvm.vector.reduce.add(<2 x i32> %bits)
  %loads = add i32 %a, %b
  %result = add i32 %matrices, %loads
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  call void @llvm.amdgcn.sched.group.barrier(i32 8, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 32, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 8, i32 1, i32 0)
  call void @llvm.amdgcn.sched.group.barrier(i32 32, i32 1, i32 0)
  ret void
}

; Two LDS accesses go before each matrix instruction.
; CHECK-LABEL: strategy:
; CHECK:       s_barrier
; CHECK-COUNT-2: ds_read_b32
; CHECK-NOT:   ds_read
; CHECK:       v_mfma
; CHECK-NOT:   v_mfma
; CHECK-COUNT-2: ds_read_b32
; CHECK:       v_mfma
; LAUNCH: strategy 128 --group-size 128
; EXPECT: out == [bits(2 * 4 * 9.0)] * 128
define amdgpu_kernel void @strategy(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %id, 63
  %own = getelementptr float, ptr addrspace(3) @table, i32 %lane
  store atomic float 3.0, ptr addrspace(3) %own syncscope("workgroup") monotonic, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  call void @llvm.amdgcn.iglp.opt(i32 0)
  %a = load volatile float, ptr addrspace(3) %own
  %b = load volatile float, ptr addrspace(3) %own
  %c = load volatile float, ptr addrspace(3) %own
  %d = load volatile float, ptr addrspace(3) %own
  %e = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %f = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %c, float %d, <4 x float> %e, i32 0, i32 0, i32 0)
  %result = extractelement <4 x float> %f, i32 0
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %result, ptr addrspace(1) %slot
  ret void
}
