kernel void waves(global float* values, float scale, local float* row) {
  row[get_local_id(0)] = sin(values[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = scale * row[get_local_size(0) - 1 - get_local_id(0)] + BIAS;
}
