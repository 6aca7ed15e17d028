// Kernels of the usual kinds, on which the profile-guided build trains. They are compiled and never run.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define LOCAL_ID(axis) ((int)__builtin_amdgcn_workitem_id_##axis())
#define GROUP_ID(axis) ((int)__builtin_amdgcn_workgroup_id_##axis())
#define GLOBAL_ID(axis) (GROUP_ID(axis) * __builtin_amdgcn_workgroup_size_##axis() + LOCAL_ID(axis))
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll") for
#define GROUP(lanes) __attribute__((reqd_work_group_size(lanes, 1, 1)))

INLINE void synchronize(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Elementary functions in the manner of a math library: bit tests, range reduction and polynomials.

INLINE float limit(float x, float low, float high) { return __builtin_fminf(__builtin_fmaxf(x, low), high); }
INLINE int within(int x, int size) { return x < 0 ? 0 : x >= size ? size - 1 : x; }

INLINE float polynomial(float x, float seed) {
  float sum = seed;
  UNROLLED(int i = 6; i > 0; --i) sum = __builtin_fmaf(sum, x, seed / i);
  return sum;
}

INLINE float logarithm(float x) {
  const uint bits = __builtin_astype(x, uint);
  const float fraction = __builtin_astype(bits & 0x7fffff | 0x3f800000, float);
  const float result = (int)(bits >> 23) - 127 + polynomial((fraction - 1) / (fraction + 1), 0.43f);
  return x == 0 ? -__builtin_inff() : x < 0 || __builtin_isnan(x) ? __builtin_nanf("") : result;
}

INLINE float power(float x, float y) {
  const float exponent = y * logarithm(__builtin_fabsf(x)), whole = __builtin_rintf(exponent);
  const float result = __builtin_ldexpf(polynomial(exponent - whole, 0.69f), (int)whole);
  return y == 0 ? 1 : exponent < -149 ? 0 : __builtin_copysignf(result, x);
}

INLINE float sine(float x) {
  if (__builtin_fabsf(x) > 1e5f) {
    const ulong product = (ulong)(__builtin_astype(x, uint) & 0xffffff) * 0xa2f9836e4e441529;
    x = (product << (__builtin_clzl(product | 1) & 31) >> 40) * 0x1p-22f;
  }
  const int turns = x * 0.318f;
  const float rest = __builtin_fmaf(turns, -3.1415f, x), result = rest * polynomial(rest * rest, -0.16f);
  return turns & 1 ? -result : result;
}

kernel void grade(global const float4* in, global float4* out, int width, int height, constant float* matrix,
                  global const float* curve, float gamma, int mode) {
  const int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= width || y >= height)
    return;
  const float4 pixel = in[y * width + x];
  float4 color = pixel;
  UNROLLED(int c = 0; c < 3; ++c) {
    const float value = matrix[3 * c] * pixel.x + matrix[3 * c + 1] * pixel.y + matrix[3 * c + 2] * pixel.z;
    switch (mode) {
    case 0: color[c] = value > 0.003f ? 1.055f * power(value, gamma) - 0.055f : 12.92f * value; break;
    case 1: color[c] = value < 1 ? curve[within(value * 65536, 65536)] : logarithm(value); break;
    case 2: color[c] = sine(value) * __builtin_sqrtf(pixel.w); break;
    default: color[c] = limit(value / (value + gamma), 0, 1);
    }
  }
  out[y * width + x] = color;
}

kernel void denoise(global const uchar4* in, global uchar4* out, int width, int height, int radius, float sigma) {
  const int x = GLOBAL_ID(x), y = GLOBAL_ID(y);
  if (x >= width || y >= height)
    return;
  const float4 center = __builtin_convertvector(in[y * width + x], float4);
  float4 sum = 0;
  for (int row = y - radius; row <= y + radius; ++row) {
    UNROLLED(int column = -2; column <= 2; ++column) {
      const float4 other = __builtin_convertvector(in[within(row, height) * width + within(x + column, width)], float4);
      const float4 squares = (other - center) * (other - center);
      sum += (float4)(other.xyz, 1) * __builtin_exp2f(-(squares.x + squares.y + squares.z) * sigma);
    }
  }
  out[y * width + x] = __builtin_convertvector(sum / sum.w, uchar4);
}

kernel void sobel(global const uchar* in, global short* out, uint stride, uint count) {
  for (size_t i = GLOBAL_ID(x); i < count; i += 4096) {
    if (i % stride == 0 || i / stride == 0)
      continue;
    UNROLLED(int k = 0; k < 4; ++k) {
      const global uchar* p = in + 4 * i + k;
      const int across = p[1] - p[-1], down = p[stride] - p[-(long)stride];
      out[4 * i + k] = within(__builtin_abs(across) + 2 * __builtin_abs(down), 32768);
    }
  }
}

#define MULTIPLY(name, Real, kTile)                                                                                    \
  kernel GROUP(64) void name(global const Real* restrict a, global const Real* restrict b, global Real* c, int n,      \
                             Real alpha) {                                                                             \
    local Real left[4][8 * kTile], right[4][8 * kTile];                                                                \
    const int x = LOCAL_ID(x) % 8, y = LOCAL_ID(x) / 8;                                                                \
    Real sums[kTile][kTile] = {};                                                                                      \
    for (int step = 0; step < n; step += 4) {                                                                          \
      UNROLLED(int i = 0; i < kTile; ++i) {                                                                            \
        left[y % 4][x * kTile + i] = a[(step + y) * n + (GROUP_ID(x) * 8 + x) * kTile + i];                            \
        right[y % 4][x * kTile + i] = step + y < n ? b[(step + y) * n + (GROUP_ID(y) * 8 + x) * kTile + i] : 0;        \
      }                                                                                                                \
      synchronize();                                                                                                   \
      UNROLLED(int k = 0; k < 4; ++k) UNROLLED(int i = 0; i < kTile; ++i) UNROLLED(int j = 0; j < kTile; ++j)          \
          sums[i][j] += left[k][x * kTile + i] * right[k][y * kTile + j];                                              \
      synchronize();                                                                                                   \
    }                                                                                                                  \
    UNROLLED(int i = 0; i < kTile; ++i) UNROLLED(int j = 0; j < kTile; ++j)                                            \
        c[(GLOBAL_ID(y) * kTile + i) * n + x * kTile + j] += alpha * sums[i][j];                                       \
  }
MULTIPLY(multiply_floats, float, 8)
MULTIPLY(multiply_doubles, double, 4)
MULTIPLY(multiply_halves, half, 4)

kernel GROUP(256) void scan(global const uint* keys, global uint* out, global uint* totals, ulong count, int shift) {
  local uint counts[256];
  const int lane = LOCAL_ID(x);
  const ulong first = 8 * (ulong)GLOBAL_ID(x);
  uint own[8], sum = 0;
  UNROLLED(int i = 0; i < 8; ++i) {
    own[i] = first + i < count ? keys[first + i] : ~0U;
    sum += __builtin_popcountl(__builtin_amdgcn_ballot_w64(own[i] >> shift & 1));
  }
  UNROLLED(int distance = 1; distance < 256; distance *= 2) {
    counts[lane] = sum + __builtin_amdgcn_ds_swizzle(sum, 0x41f);
    synchronize();
    if (lane >= distance)
      sum += counts[lane - distance];
    synchronize();
  }
  if (lane == 255)
    __atomic_fetch_add(totals, sum, __ATOMIC_RELAXED);
  UNROLLED(int i = 0; i < 8; ++i) if (first + i < count) out[sum + i] = own[own[i] % 8];
}

static __attribute__((noinline)) ulong scramble(ulong x, uint rounds) {
  for (uint i = 0; i < rounds; ++i)
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9 + __builtin_rotateleft64(x, 17);
  return x;
}

kernel void hash(global const uint* in, global ulong* out, constant uint* table, uint blocks) {
  uint state[5] = {1, 2, 3, 4, 5}, words[16];
  for (uint block = 0; block < blocks; ++block) {
    UNROLLED(int i = 0; i < 16; ++i) words[i] = __builtin_bswap32(in[(GLOBAL_ID(x) + block) * 16 + i]);
    UNROLLED(int round = 0; round < 40; ++round) {
      const uint a = state[round % 5], b = state[(round + 1) % 5], c = state[(round + 2) % 5];
      const uint word = __builtin_rotateleft32(words[round % 16] ^ words[(round + 9) % 16], 1);
      words[round % 16] = word;
      state[(round + 4) % 5] += __builtin_rotateleft32(a, 5) + (a & b | ~a & c) + word + table[c >> 8 & 255];
    }
  }
  out[GLOBAL_ID(x)] = scramble((ulong)state[0] << 32 | state[1], state[2] ^ state[3] ^ state[4]);
}
