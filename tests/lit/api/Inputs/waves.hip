#include <hip/hip_runtime.h>

__device__ float bias = BIAS;

extern "C" __global__ void waves(float* values, float scale) {
  __shared__ float row[64];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  row[threadIdx.x] = sinf(values[i]);
  __syncthreads();
  values[i] = scale * row[blockDim.x - 1 - threadIdx.x] + bias;
}
