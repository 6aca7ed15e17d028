define amdgpu_kernel void @kernel(ptr addrspace(1) %out, float %a, float %b) "target-cpu"="gfx1100" {
  %product = fmul float %a, %b
  %sum = fadd float %product, %a
  store float %sum, ptr addrspace(1) %out
  ret void
}
