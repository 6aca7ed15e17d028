// A function's instructions as words, which do not depend on where it is placed.
#pragma once

#include "object/Image.h"

namespace swell::object {

struct Code {
  std::vector<uint32_t> words;         ///< with its header, if it has one
  size_t bodyStart = 0;                ///< the word at which its first block starts
  std::vector<Relocation> relocations; ///< by their offsets in `words`
};

Code encodeFunction(const ir::Module& module, const ir::MachineFunction& function);

} // namespace swell::object
