// What Csmith's programs include, for the host and for the GPU. It stands in for Csmith's own header, which needs a C
// library.
#include <float.h>
#include <limits.h>
#include <stdint.h>

#define NO_PRINTF
#define STATIC static
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(value) (value)
#define FUNC_NAME(name) (safe_##name)
#define _CSMITH_BITFIELD(bits) ((bits) > 32 ? (bits) % 32 : (bits))
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define ldexp __builtin_ldexp
#define ldexpf __builtin_ldexpf
#include <csmith/safe_math.h>

static uint64_t crc32_context;

#define transparent_crc(value, name, prints) (crc32_context = (crc32_context ^ (uint64_t)(value)) * 0x100000001B3)
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(checksum, prints)
#define printf(...)
#define main run_program
int run_program(void);

#ifdef __AMDGPU__
__attribute__((device_kernel)) void checksum(uint64_t* result) {
  run_program();
  *result = crc32_context;
}
#else
#undef main
long write(int, const void*, unsigned long);
void _exit(int);

// Called in each block. A program that runs long, and many never end, is skipped.
__attribute__((no_sanitize("coverage"))) void __sanitizer_cov_trace_pc(void) {
  static int blocks;
  if (++blocks > 100000)
    _exit(0);
}

int main(void) {
  run_program();
  return write(1, &crc32_context, sizeof crc32_context) < 0;
}
#define main run_program
#endif
