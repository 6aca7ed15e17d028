// Appends machine instructions to a block.
#pragma once

#include "ir/Function.h"

namespace swell::regalloc {

class Emitter {
public:
  Emitter(const Target& target, std::vector<mc::Inst>& code) : target_(target), code_(code) {}

  static mc::Operand at(Reg first, unsigned dwords = 1) { return mc::Operand::of(first, dwords); }
  /// From -16 to 64.
  static mc::Operand integer(int value, unsigned dwords = 1) {
    const DataType type = dwords == 2 ? DataType::B64 : DataType::B32;
    return mc::Operand::of(*inlineConstantCode(dwords == 2 ? int64_t{value} : uint32_t(value), type), dwords);
  }

  const Target& target() const { return target_; }
  mc::Operand mask(Reg first) const { return at(first, target_.maskDwords()); }
  /// The form of a scalar instruction that works on masks.
  Opcode forMasks(Opcode b32, Opcode b64) const { return target_.maskDwords() == 2 ? b64 : b32; }

  void setLocation(uint32_t location) { location_ = location; }

  mc::Inst& emit(Opcode opcode, std::initializer_list<mc::Operand> defs, std::initializer_list<mc::Operand> sources,
                 mc::Modifiers mods = {}) {
    mc::Inst& inst = code_.emplace_back(mc::Inst::make(opcode, defs, sources, mods));
    inst.location = location_;
    return inst;
  }

  /// An instruction with one result whose sources are registers and 32-bit constants.
  void compute(Opcode opcode, Reg result, std::initializer_list<ir::Value> sources) {
    mc::Inst& inst = emit(opcode, {at(result)}, {});
    for (ir::Value source : sources)
      inst.operands[inst.numOperands++] =
          source.isConstant() ? inst.constant(target_, source.bits(), DataType::B32) : at(source.reg, source.payload);
  }

  void setExec(mc::Operand lanes) { emit(forMasks(Opcode::s_mov_b32, Opcode::s_mov_b64), {mask(reg::kExec)}, {lanes}); }

private:
  const Target& target_;
  std::vector<mc::Inst>& code_;
  uint32_t location_ = 0;
};

} // namespace swell::regalloc
