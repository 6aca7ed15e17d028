// A first clue to the cause of a difference: the earliest floating-point results that only one side ever computes.
#pragma once

#include "emu/diff/Runner.h"

namespace swell::emu::diff {

/// Lines for a report, each after a newline. The two sides may well differ in steps that do no harm.
std::string findDivergence(Runner& a, Runner& b, Inputs& inputs, RunOptions options);

} // namespace swell::emu::diff
