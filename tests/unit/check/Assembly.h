// Machine functions for any processor, from the assembler's syntax.
#pragma once

#include "ir/Module.h"
#include "mc/Parse.h"
#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>

namespace swell::test {

/// Instructions are separated by ';', and a '|' starts the next block. A branch names its block by number.
inline ir::MachineFunction assemble(std::string_view cpu, llvm::StringRef code, std::string_view attributes = {}) {
  ir::MachineFunction function{.target = Target::parse(cpu, attributes)};
  function.kernel.emplace();
  function.resources.vgprs = 64;
  for (llvm::StringRef block : llvm::split(code, '|')) {
    std::vector<mc::Inst>& insts = function.blocks.emplace_back().insts;
    for (llvm::StringRef line : llvm::split(block, ';')) {
      const mc::Parsed parsed = mc::parse(function.target, line);
      if (parsed.error)
        fail(line.str() + ": " + parsed.error->message);
      insts.insert(insts.end(), parsed.insts.begin(), parsed.insts.begin() + parsed.count);
    }
  }
  return function;
}

} // namespace swell::test
