// What PAL reads to set up a pipeline. The front end writes most of it, and the compiler adds what only it knows.
// Source: AMDGPUUsage, "AMDPAL"; for version 3 and the list of registers, what LLVM 22 emits.
#pragma once

#include "ir/Module.h"

#include <string>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace swell::object {

/// The whole ELF note.
std::string palNote(const ir::Module& module);

/// The directives that make the same note.
void printPalMetadata(const ir::Module& module, llvm::raw_ostream& out);

} // namespace swell::object
