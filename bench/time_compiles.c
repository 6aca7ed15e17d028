// Calls the C API in a loop, for library.py.
#include <swell/swell.h>

#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/// The CPU seconds that each of `count` compilations to a code object takes, or -1 if they fail.
double time_compiles(const char* ir, size_t size, const char* processor, int count) {
  const swell_options options = {.struct_size = sizeof options, .processor = processor, .fuse_multiply_add = true};
  const double start = now();
  for (int i = 0; i < count; ++i) {
    const swell_module* module = swell_compile(ir, size, &options);
    const swell_status status = module->status;
    swell_free_module(module);
    if (status != SWELL_OK)
      return -1;
  }
  return (now() - start) / count;
}
