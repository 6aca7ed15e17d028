// Blurs a picture with a 5 x 5 binomial filter. Linear filtering blends two texels along each axis for free, so nine
// samples do the work of 25.
//
// It needs no device library: an image or a sampler is a pointer to its descriptor, which the builtins take.

#define RGBA 15
#define GLOBAL_ID(axis) \
  (__builtin_amdgcn_workgroup_id_##axis() * __builtin_amdgcn_workgroup_size_##axis() + \
   __builtin_amdgcn_workitem_id_##axis())

__attribute__((target("extended-image-insts")))
kernel void blur(__amdgpu_texture_t source, constant int4* sampler, __amdgpu_texture_t target) {
  // The weights 1, 4, 6, 4, 1, with each outer pair as one sample a fifth of the way to the outer texel.
  const float offsets[] = {-1.2f, 0, 1.2f};
  const float weights[] = {5 / 16.0f, 6 / 16.0f, 5 / 16.0f};

  const int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  float4 sum = 0;
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 3; ++column)
      sum += weights[row] * weights[column] *
             __builtin_amdgcn_image_sample_lz_2d_v4f32_f32(RGBA, x + 0.5f + offsets[column], y + 0.5f + offsets[row],
                                                           source, *sampler, false, 0, 0);
  __builtin_amdgcn_image_store_2d_v4f32_i32(sum, RGBA, x, y, target, 0, 0);
}
