// Makes a failing program smaller.
#pragma once

#include "Program.h"

namespace swell::fuzz {

/// Deletes statements, decides branches and simplifies expressions for as long as `stillFails` says so of `program`.
void reduce(Program& program, const std::function<bool()>& stillFails);

} // namespace swell::fuzz
