#include "mc/Inst.h"

#include "support/Error.h"

#include <algorithm>
#include <cassert>

namespace swell::mc {
namespace {

Operand constantOperand(Inst& inst, std::optional<uint16_t> inlineCode, uint64_t bits, DataType type) {
  if (inlineCode)
    return Operand::of(*inlineCode, dwordsOfType(type));
  const std::optional<uint32_t> value = literalFor(bits, type);
  if (!value)
    internalError("the constant " + std::to_string(bits) + " does not fit a literal of " +
                  std::string(inst.info().name));
  inst.literal = *value;
  return Operand::of(Operand::kLiteral, dwordsOfType(type));
}

} // namespace

Inst Inst::make(Opcode opcode, std::initializer_list<Operand> defs, std::initializer_list<Operand> sources,
                Modifiers mods) {
  assert(defs.size() + sources.size() <= kMaxOperands);
  const InstructionInfo& info = infoOf(opcode);
  const bool hasLongForm = info.hasTwoForms() || info.format == Format::Vop3;
  Inst inst{.opcode = opcode,
            .encoding = hasLongForm ? Encoding::Vop3 : Encoding::Native,
            .numDefs = static_cast<uint8_t>(defs.size()),
            .numOperands = static_cast<uint8_t>(defs.size() + sources.size()),
            .mods = mods};
  std::ranges::copy(sources, std::ranges::copy(defs, inst.operands.begin()).out);
  return inst;
}

Operand Inst::constant(uint64_t bits, DataType type) {
  return constantOperand(*this, inlineConstantCode(bits, type), bits, type);
}

Operand Inst::constant(const Target& target, uint64_t bits, DataType type) {
  return constantOperand(*this, inlineConstantCode(target, bits, type), bits, type);
}

} // namespace swell::mc
