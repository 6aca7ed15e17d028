; On every processor, the header, descriptors, metadata and padding are llc's, and llvm-mc makes the same object of the
; assembly.
; RUN: %python %S/Inputs/launch.py %s %t
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [100 x i32] poison

define amdgpu_kernel void @plain(ptr addrspace(1) inreg %out, i32 inreg %value) #0 {
  store volatile i32 %value, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @everything(ptr addrspace(1) %out, i32 %index) #1 {
  %array = alloca [300 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %flat = addrspacecast ptr addrspace(5) %element to ptr
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %sum = add i32 %y, %z
  store volatile i32 %sum, ptr addrspace(5) %element
  store volatile ptr %flat, ptr addrspace(1) %out
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  store volatile ptr addrspace(4) %packet, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr"
  "amdgpu-no-lds-kernel-id" "amdgpu-no-flat-scratch-init" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z"
  "amdgpu-no-workgroup-id-y" "amdgpu-no-cluster-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-z" }
attributes #1 = { "amdgpu-no-dispatch-id" "amdgpu-no-queue-ptr" "amdgpu-no-lds-kernel-id"
  "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-z" "denormal-fp-math-f32"="preserve-sign" }
