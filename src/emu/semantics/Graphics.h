// What instructions of other families do in a shader stage.
#pragma once

namespace swell::emu {

struct Wave;

/// Faults if the wave has left a class of exports unfinished.
void checkExportsDone(const Wave& wave);

} // namespace swell::emu
