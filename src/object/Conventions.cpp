#include "object/Conventions.h"

#include "mc/Codec.h"
#include "support/Error.h"

#include <llvm/ADT/StringMap.h>

namespace swell::object {
namespace {

using namespace llvm::ELF;

/// With their relocations, they stay below ELF's reserved section numbers.
constexpr size_t kMostSections = 30000;

SectionId usualSectionOf(const ir::DataObject& object) {
  if (object.writable)
    return object.bytes.empty() && object.pointers.empty() ? SectionId::Zeros : SectionId::Data;
  return object.pointers.empty() ? SectionId::ReadOnly : SectionId::RelocatedReadOnly;
}

/// Assemblers and linkers have their own ideas of what is in these, so a variable that names one goes where it fits.
bool isConventional(llvm::StringRef name) {
  constexpr llvm::StringRef kNames[] = {".bss", ".data", ".rodata", ".text"};
  return llvm::any_of(kNames,
                      [&](llvm::StringRef usual) { return name == usual || name.starts_with((usual + ".").str()); });
}

uint32_t typeOf(llvm::StringRef name) {
  return name.starts_with(".init_array")   ? SHT_INIT_ARRAY
         : name.starts_with(".fini_array") ? SHT_FINI_ARRAY
                                           : SHT_PROGBITS;
}

} // namespace

SectionPlan::SectionPlan(const ir::Module& module)
    : kinds{{".rodata", SHT_PROGBITS, SHF_ALLOC},
            {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
            {".data.rel.ro", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
            {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
            {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE}} {
  llvm::StringMap<size_t> named;
  for (const ir::DataObject& object : module.data) {
    if (object.section.empty() || isConventional(object.section)) {
      ofData.push_back(usualSectionOf(object));
      continue;
    }
    const auto [entry, isNew] = named.try_emplace(object.section, kinds.size());
    if (isNew)
      kinds.push_back({object.section, typeOf(object.section), SHF_ALLOC});
    if (kinds.size() > kMostSections)
      unsupported("a module with more than " + std::to_string(kMostSections) + " sections");
    if (usualSectionOf(object) != SectionId::ReadOnly)
      kinds[entry->second].flags |= SHF_WRITE;
    ofData.push_back(static_cast<SectionId>(entry->second));
  }
}

uint32_t fillerWord(const Target& target, Opcode opcode) {
  const mc::Inst inst = mc::Inst::make(opcode, {}, {});
  std::vector<uint32_t> words;
  mc::encode(target, {&inst, 1}, words);
  return words.front();
}

std::string targetId(const Target& target) { return "amdgcn-amd-amdhsa--" + target.id(); }

std::optional<CodePadding> codePaddingOf(const ir::Module& module) {
  const Target& target = module.target;
  if ((module.abi != ir::Abi::Hsa && module.abi != ir::Abi::Pal) || !target.isIn(isa::Cdna2Up | isa::Rdna))
    return std::nullopt;
  return target.isIn(isa::Rdna) ? CodePadding{Opcode::s_code_end, 3 * cacheLineBytes(target)}
                                : CodePadding{Opcode::s_nop, 16 * cacheLineBytes(target)};
}

const mc::Inst* findSymbolUser(std::span<const mc::Inst> code) {
  for (const mc::Inst& inst : code.first(code.front().encoding == mc::Encoding::DualX ? 2 : 1))
    if (inst.mods.symbolRef != mc::SymbolRef::None)
      return &inst;
  return nullptr;
}

} // namespace swell::object
