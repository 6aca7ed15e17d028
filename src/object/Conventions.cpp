#include "object/Conventions.h"

#include "mc/Codec.h"

namespace swell::object {

uint32_t fillerWord(const Target& target, Opcode opcode) {
  const mc::Inst inst = mc::Inst::make(opcode, {}, {});
  std::vector<uint32_t> words;
  mc::encode(target, {&inst, 1}, words);
  return words.front();
}

std::string targetId(const Target& target) { return "amdgcn-amd-amdhsa--" + std::string(target.processor->name); }

const mc::Inst* findSymbolUser(std::span<const mc::Inst> code) {
  for (const mc::Inst& inst : code.first(code.front().encoding == mc::Encoding::DualX ? 2 : 1))
    if (inst.mods.symbolRef != mc::SymbolRef::None)
      return &inst;
  return nullptr;
}

} // namespace swell::object
