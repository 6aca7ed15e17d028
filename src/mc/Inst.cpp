#include "mc/Inst.h"

#include "support/Error.h"

#include <algorithm>
#include <cassert>

namespace swell::mc {

Inst Inst::make(Opcode opcode, std::initializer_list<Operand> defs, std::initializer_list<Operand> sources,
                Modifiers mods) {
  assert(defs.size() + sources.size() <= kMaxOperands);
  const InstructionInfo& info = infoOf(opcode);
  const bool hasLongForm = info.format >= Format::Vop1 && info.format <= Format::Vopc && !info.has(trait::ShortOnly);
  Inst inst{.opcode = opcode,
            .encoding = hasLongForm ? Encoding::Vop3 : Encoding::Native,
            .numDefs = static_cast<uint8_t>(defs.size()),
            .numOperands = static_cast<uint8_t>(defs.size() + sources.size()),
            .mods = mods};
  std::ranges::copy(sources, std::ranges::copy(defs, inst.operands.begin()).out);
  return inst;
}

Operand Inst::constant(uint64_t bits, DataType type) {
  const unsigned dwords = is64Bit(type) ? 2 : 1;
  if (const std::optional<uint16_t> code = inlineConstantCode(bits, type))
    return Operand::of(*code, dwords);
  const std::optional<uint32_t> value = literalFor(bits, type);
  if (!value)
    internalError("the constant " + std::to_string(bits) + " does not fit a literal of " + std::string(info().name));
  literal = *value;
  return Operand::of(Operand::kLiteral, dwords);
}

} // namespace swell::mc
