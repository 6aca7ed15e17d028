// A module as text for llvm-mc.
#pragma once

#include "ir/Module.h"

#include <string>

namespace swell::object {

std::string writeAssembly(const ir::Module& module);

} // namespace swell::object
