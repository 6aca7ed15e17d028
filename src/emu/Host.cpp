// This file is compiled for any processor. It uses no template, of which the linker might take another file's copy.
#include "emu/Host.h"

namespace swell::emu {

const char* whyHostIsUnfit() {
#ifdef SWELL_EMULATOR_AVX2
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("x86-64-v3"))
    return "this build of the emulator needs a processor with AVX2 and FMA; build Swell on this machine, or with "
           "-DSWELL_EMULATOR_AVX2=OFF";
#endif
  return nullptr;
}

} // namespace swell::emu
