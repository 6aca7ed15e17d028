// The metadata of OpenCL kernels is llc's, for each kind of argument and attribute, in both code object versions.
// DEFINE: %{clang} = clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -cl-std=CL2.0 -O2 -emit-llvm -c %s
// RUN: %{clang} -cl-kernel-arg-info -o %t.bc
// RUN: %agree llc %t.bc
// RUN: %agree llvm-mc %t.bc
// RUN: %agree lld %t.bc
// RUN: %{clang} -mcode-object-version=5 -mwavefrontsize64 -mcumode -cl-denorms-are-zero -cl-uniform-work-group-size -o %t.bc
// RUN: %agree llc %t.bc
// RUN: %agree llvm-mc %t.bc
// RUN: %agree lld %t.bc

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
  char tag;
  double value;
} Pair;

typedef struct __attribute__((aligned(64))) {
  int x;
} Aligned;

kernel void no_arguments(void) {}

kernel void scalars(char a, long b, short n, half y, float3 e, uchar3 f, double16 g, char last) {}

kernel void structures(char a, Pair pair, Aligned aligned, global double* out) { *out = pair.value + aligned.x; }

kernel void pointers(global const int* restrict in, global int* restrict out, global volatile int* flag,
                     constant float* table, local float4* wide, local char* narrow) {
  *out = *in + *flag;
}

kernel void handles(read_only image2d_t a, write_only image3d_t b, read_write image1d_buffer_t c, sampler_t sampler,
                    queue_t queue, read_only pipe int pipe_in) {}

__attribute__((reqd_work_group_size(8, 4, 2))) __attribute__((vec_type_hint(uint4)))
__attribute__((work_group_size_hint(4, 1, 1)))
kernel void hints(global int* out) { *out = __builtin_amdgcn_workitem_id_z(); }

__attribute__((amdgpu_flat_work_group_size(1, 128))) __attribute__((amdgpu_max_num_work_groups(5, 6, 7)))
__attribute__((vec_type_hint(float)))
kernel void limits(void) {}

kernel void hidden_arguments(char odd, global int* out, char end) { *out = __builtin_amdgcn_workgroup_size_x(); }

kernel void hidden_lds_size(local int* lds) { *lds = __builtin_amdgcn_workgroup_size_x(); }
