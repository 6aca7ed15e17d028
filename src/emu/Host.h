// Whether this machine can execute the emulator, which may have been built for a later one.
#pragma once

namespace swell::emu {

/// Returns why it cannot, or null. Nothing else in the emulator may be called before this has returned null.
const char* whyHostIsUnfit();

} // namespace swell::emu
