#include "object/Conventions.h"

#include "mc/Codec.h"

namespace swell::object {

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
