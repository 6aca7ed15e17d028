define amdgpu_kernel void @height(ptr addrspace(1) %out) {
  %height = call i32 @llvm.r600.read.local.size.y()
  store i32 %height, ptr addrspace(1) %out
  ret void
}
