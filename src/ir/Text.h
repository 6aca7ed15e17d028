// The IR as text, at any stage: for dumps, and for testing one pass alone. docs/architecture.md has the syntax.
#pragma once

#include "ir/Function.h"

#include <string>
#include <string_view>

namespace swell::ir {

std::string toString(const Function& fn, const Inst& inst);
std::string toString(const Function& fn);
std::string toString(const MachineFunction& fn);

/// Adds the blocks and values that `toString` printed to an empty function. Loops and dominators are not restored.
void parse(std::string_view text, Function& fn);

} // namespace swell::ir
