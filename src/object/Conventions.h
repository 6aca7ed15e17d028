// Choices that the assembly and the binary forms of a module must make alike.
#pragma once

#include "ir/Module.h"

#include <llvm/BinaryFormat/ELF.h>

#include <array>
#include <string>
#include <string_view>

namespace swell::object {

enum class SectionId : uint8_t { ReadOnly, Text, RelocatedReadOnly, Data, Zeros, Count };
constexpr size_t kNumSections = static_cast<size_t>(SectionId::Count);

struct SectionKind {
  std::string_view name;
  uint32_t type;
  uint64_t flags;
};

/// By SectionId, which is their order in memory.
constexpr std::array<SectionKind, kNumSections> kSectionKinds = {{
    {".rodata", llvm::ELF::SHT_PROGBITS, llvm::ELF::SHF_ALLOC},
    {".text", llvm::ELF::SHT_PROGBITS, llvm::ELF::SHF_ALLOC | llvm::ELF::SHF_EXECINSTR},
    {".data.rel.ro", llvm::ELF::SHT_PROGBITS, llvm::ELF::SHF_ALLOC | llvm::ELF::SHF_WRITE},
    {".data", llvm::ELF::SHT_PROGBITS, llvm::ELF::SHF_ALLOC | llvm::ELF::SHF_WRITE},
    {".bss", llvm::ELF::SHT_NOBITS, llvm::ELF::SHF_ALLOC | llvm::ELF::SHF_WRITE},
}};

inline SectionId sectionOf(const ir::DataObject& object) {
  if (object.writable)
    return object.bytes.empty() && object.pointers.empty() ? SectionId::Zeros : SectionId::Data;
  return object.pointers.empty() ? SectionId::ReadOnly : SectionId::RelocatedReadOnly;
}

/// A variable of no size still gets an address of its own.
inline uint64_t storageBytes(const ir::DataObject& object) { return object.size == 0 ? 1 : object.size; }

inline unsigned alignmentOf(const ir::MachineFunction& function) { return function.isEntryPoint() ? 256 : 4; }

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
