; A kernel's limit on registers holds for its callees, and a local function that nothing calls is left out.
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o - | FileCheck %s --implicit-check-not=unused
; RUN: %execute

; CHECK: .amdhsa_next_free_vgpr {{([0-8]?[0-9]|9[0-6])$}}

define internal void @unused() {
  call void asm sideeffect "s_nop 0", ""()
  ret void
}

; The volatile accesses keep 128 dwords live at once.
define internal void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from) noinline {
  %value = load volatile <128 x i32>, ptr addrspace(1) %from, align 4
  store volatile <128 x i32> %value, ptr addrspace(1) %to, align 4
  ret void
}

; LAUNCH: sixteen_waves 5120 --arg data
; EXPECT: out == words(b"".join(data[4 * i:4 * i + 512] for i in lanes))
define amdgpu_kernel void @sixteen_waves(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-waves-per-eu"="16" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr [128 x i32], ptr addrspace(1) %out, i32 %id
  call void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from)
  ret void
}
