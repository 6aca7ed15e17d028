; Descriptors and metadata are llc's for kernels that no OpenCL front end has described.
; RUN: %agree llc %s
; RUN: %agree llc %s -mattr=+wavefrontsize64 --amdhsa-code-object-version=5
; RUN: %agree llvm-mc %s
; RUN: %agree llvm-mc %s -mattr=+wavefrontsize64 --amdhsa-code-object-version=5
; RUN: %agree lld %s

target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [100 x i32] poison
@dynamic = external addrspace(3) global [0 x i32], align 16

define amdgpu_kernel void @all_hidden_arguments(i8 %a) {
  ret void
}

define amdgpu_kernel void @odd_types(i1 %y, i24 %n, <3 x i16> %true, {i8, i64} %nested, [3 x i8] %array, i128 %wide,
                                     ptr %flat, ptr addrspace(5) %private, ptr addrspace(6) %short,
                                     <2 x ptr addrspace(1)> %pair, <5 x i1> %bits, bfloat %"1",
                                     ptr addrspace(4) byref(ptr addrspace(1)) %pointer,
                                     ptr addrspace(4) byref(i8) align 256 %far) "amdgpu-no-implicitarg-ptr" {
  ret void
}

define amdgpu_kernel void @fewer_hidden_bytes(i16 %a) "amdgpu-implicitarg-num-bytes"="48" "amdgpu-no-heap-ptr" {
  ret void
}

define amdgpu_kernel void @static_lds(i32 %i) "amdgpu-flat-work-group-size"="64,64" {
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store volatile i32 1, ptr addrspace(3) %p
  ret void
}

define amdgpu_kernel void @dynamic_lds(i32 %i) "amdgpu-waves-per-eu"="0, 0" "uniform-work-group-size"="true" {
  %p = getelementptr i32, ptr addrspace(3) @dynamic, i32 %i
  store volatile i32 1, ptr addrspace(3) %p
  ret void
}

define amdgpu_kernel void @flushes_single() "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  ret void
}

define amdgpu_kernel void @flushes_all() "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret void
}

define amdgpu_kernel void @other_nans() "amdgpu-ieee"="false" "amdgpu-dx10-clamp"="false" {
  ret void
}

define weak_odr protected amdgpu_kernel void @contradiction() "amdgpu-flat-work-group-size"="256,64" "device-init" {
  ret void
}

!llvm.printf.fmts = !{!0}
!0 = !{!"1:1:4:%d\5Cn"}
