// A machine instruction while patterns are still shaping it.
#pragma once

#include "ir/Function.h"

#include <array>

namespace swell::isel {

/// An operand of one slot or two.
struct Source {
  ir::Value lo, hi;

  Source() = default;
  Source(ir::Value value) : lo(value) {}
  Source(ir::Pair pair) : lo(pair.lo), hi(pair.hi) {}

  bool isPair() const { return hi.present(); }
  bool isConstant() const { return lo.isConstant() && (!isPair() || hi.isConstant()); }
  /// The slot in which a float has its sign.
  ir::Value& top() { return isPair() ? hi : lo; }
  bool operator==(const Source&) const = default;
};

/// Operand number `index` of an operation whose operands all have its type.
inline Source sourceOf(const ir::Inst& inst, unsigned index) {
  return slotsOf(inst.type) == 2 ? Source(inst.operandPair(2 * index)) : Source(inst.operand(index));
}

/// An ALU instruction without its results. Making one changes nothing, so a pattern may try one and drop it.
struct Form {
  static constexpr unsigned kMaxSources = 4;

  ir::Op op = ir::Op::Count;
  uint8_t count = 0;
  mc::Modifiers mods;
  std::array<Source, kMaxSources> sources;

  Form() = default;
  Form(ir::Op op, std::initializer_list<Source> list) : op(op) {
    for (const Source& source : list)
      add(source);
  }

  explicit operator bool() const { return op != ir::Op::Count; }
  /// For its operands. The modifiers that it takes depend on the target.
  const InstructionInfo& info() const { return infoOf(toOpcode(op)); }
  void add(Source source) { sources[count++] = source; }
  /// What the result holds where the instruction does not write it.
  void addOld(ir::Value old) {
    old.tied = true;
    add(old);
  }
  /// Exchanges the first two sources, of an instruction that commutes.
  void commute();
  /// The sources, as an instruction has them.
  llvm::SmallVector<ir::Value, 2 * kMaxSources> slots() const;
};

/// The assembler has no syntax for their 32-bit literals.
bool isMixedPrecision(ir::Op op);

/// Counts the SGPRs and literals of one ALU instruction.
class ConstantBus {
public:
  ConstantBus(const ir::Function& fn, ir::Op op, bool takesLiteral);

  /// Whether there is room for this source, which then takes it.
  bool admit(Source source, DataType type);
  /// The same for a source that is in SGPRs, or is going to be.
  bool admitRegister(Source source);

private:
  bool takeSlot() { return free_ != 0 && free_-- != 0; }
  bool admitConstant(uint64_t bits, DataType type);

  const ir::Function& fn_;
  unsigned free_;
  bool takesLiteral_;
  std::optional<uint32_t> literal_;
  unsigned numRegisters_ = 0;
  std::array<Source, Form::kMaxSources> registers_;
};

/// Whether the target has the instruction, and no source needs a copy to a VGPR to get within the limits. A constant
/// may need an SGPR, which the vector unit does not pay for and neighbours can share.
bool isEncodable(const ir::Function& fn, const Form& form);

} // namespace swell::isel
