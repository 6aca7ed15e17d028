// The rules that give an operation its banks, or name the lowering that replaces it.
#pragma once

#include "ir/Function.h"

namespace swell::regbank {

class Assigner;

/// How uniform an operation is. Each level implies those before it.
enum class Uniformity : uint8_t {
  Any,
  Uniform, ///< every operand is the same in all lanes
  Scalar,  ///< and none of them is only in a VGPR
};

/// Which operands must not be in VGPRs. Such a one is read from the first active lane.
enum class ScalarOperands : uint8_t {
  None,
  All, ///< the operation is for the scalar unit
  Base,
  Descriptor, ///< and the scalar offset
  Fixed,      ///< those that are not fixed to VGPRs
};

class TypeSet {
public:
  constexpr TypeSet() = default;
  template <class... Types>
  constexpr TypeSet(ir::Type type, Types... more) : bits_((bit(type) | ... | bit(more))) {}

  constexpr bool has(ir::Type type) const { return (bits_ & bit(type)) != 0; }
  constexpr bool hasAll(TypeSet other) const { return (bits_ & other.bits_) == other.bits_; }

private:
  static constexpr uint16_t bit(ir::Type type) { return 1U << static_cast<unsigned>(type); }
  uint16_t bits_ = UINT16_MAX;
};

using Guard = bool (*)(const ir::Function&, const ir::Inst&);
using Lowering = void (*)(Assigner&, ir::Inst&);

struct BankRule {
  TypeSet types;
  Uniformity when = Uniformity::Any;
  ir::Op needs = ir::Op::Count; ///< an instruction that the target must have
  Guard only = nullptr;

  ir::Bank result = ir::Bank::Unassigned; ///< Unassigned leaves it to the register that a result is fixed to
  ScalarOperands operands = ScalarOperands::None;
  Lowering lowering = nullptr; ///< if there is one, it is all that applies
};

/// The instruction that does with SGPRs what this vector instruction does, if the target has one.
std::optional<ir::Op> scalarCounterpartOf(const Target& target, const ir::Inst& inst);

/// The first rule that matches a generic operation other than a Phi. Fails if none does.
const BankRule& findRule(const ir::Function& fn, const ir::Inst& inst, Uniformity uniformity);

} // namespace swell::regbank
