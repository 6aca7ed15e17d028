// Choices that the assembly and the binary forms of a module must make alike.
#pragma once

#include "ir/Module.h"

#include <llvm/BinaryFormat/ELF.h>

#include <string>
#include <string_view>

namespace swell::object {

/// The sections that any module may have. Others follow them.
enum class SectionId : uint16_t { ReadOnly, Text, RelocatedReadOnly, Data, Zeros, FirstNamed };

struct SectionKind {
  std::string name;
  uint32_t type;
  uint64_t flags;
};

/// A module's sections, and which of them each variable is in.
struct SectionPlan {
  explicit SectionPlan(const ir::Module& module);

  std::vector<SectionKind> kinds; ///< by SectionId
  std::vector<SectionId> ofData;  ///< in the order of Module::data
};

/// A variable of no size still gets an address of its own.
inline uint64_t storageBytes(const ir::DataObject& object) { return object.size == 0 ? 1 : object.size; }

inline unsigned alignmentOf(const ir::Module& module, const ir::MachineFunction& function) {
  return std::max(module.symbols[function.symbol].alignment, function.isEntryPoint() ? 256U : 4U);
}

constexpr std::string_view kDescriptorSuffix = ".kd";
constexpr unsigned kDescriptorAlignment = 64;
/// Where the code of a kernel with preloaded arguments starts.
constexpr unsigned kPreloadFallbackBytes = 256;

/// Of the instruction cache.
inline unsigned cacheLineBytes(const Target& target) { return target.isIn(isa::Rdna3Up) ? 128 : 64; }

/// Instruction prefetch runs some cache lines ahead, and must not reach an unmapped page. So the code is followed by
/// `filler`, up to the end of its line and then for `bytes` more.
struct CodePadding {
  Opcode filler;
  unsigned bytes;
};

/// There is none where nothing is prefetched, or for Mesa, which joins the parts of a shader and pads the whole itself.
std::optional<CodePadding> codePaddingOf(const ir::Module& module);

inline bool hasDescriptor(const ir::Module& module, const ir::MachineFunction& function) {
  return function.kernel && module.abi == ir::Abi::Hsa;
}
constexpr std::string_view kConfigSection = ".AMDGPU.config";
inline bool hasConfigSection(const ir::Module& module) {
  return module.abi == ir::Abi::Mesa || module.abi == ir::Abi::Unknown;
}

/// The encoding of an instruction that has no operands, for filling gaps.
uint32_t fillerWord(const Target& target, Opcode opcode);

/// The triple and the processor, as the runtime compares them with its devices.
std::string targetId(const Target& target);

/// Which half of a VOPD pair, or the one instruction, refers to a symbol, if any does.
const mc::Inst* findSymbolUser(std::span<const mc::Inst> code);

} // namespace swell::object
