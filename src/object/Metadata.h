// What the runtime reads to set up a launch. Source: AMDGPUUsage, "Code Object V5 Metadata".
#pragma once

#include "ir/Module.h"

#include <string>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace swell::object {

/// The whole ELF note: its header, its owner's name and the MsgPack document.
std::string metadataNote(const ir::Module& module);

/// The same document as YAML, for the .amdgpu_metadata directive.
void printMetadata(const ir::Module& module, llvm::raw_ostream& out);

} // namespace swell::object
