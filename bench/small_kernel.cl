// What a just-in-time compiler makes of a few fused operations on arrays: 30 instructions of IR.
kernel void fused(global const float* x, global const float* bias, global float* out, float scale, uint rows,
                  uint columns) {
  const uint column = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  const uint row = __builtin_amdgcn_workgroup_id_y();
  if (column >= columns || row >= rows)
    return;
  const uint i = row * columns + column;
  const float value = x[i] * scale + bias[column];
  out[i] += __builtin_fminf(value > 0 ? value : 0.1f * value, 6) * (float)(row + 1);
}
