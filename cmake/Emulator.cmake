# The emulator computes with the host's floating point, so the compiler may fuse nothing by itself.
target_compile_options(swell_emu PRIVATE -ffp-contract=off -fno-math-errno)

# Loops over lanes are several times faster with wide vectors and a fused multiply-add. The results are the same.
include(CheckCXXSourceRuns)
if(NOT CMAKE_CROSSCOMPILING)
  check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"x86-64-v3\"); }" SWELL_HOST_HAS_AVX2)
endif()
option(SWELL_EMULATOR_AVX2 "Build the emulator for x86-64 processors with AVX2 and FMA" ${SWELL_HOST_HAS_AVX2})
if(SWELL_EMULATOR_AVX2)
  target_compile_options(swell_emu PRIVATE -march=x86-64-v3)
endif()
