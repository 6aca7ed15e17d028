// The IR's operations: every machine instruction, under its own number, and then the generic ones.
#pragma once

#include "target/Instructions.h"

#include <string_view>

namespace swell::ir {

enum class Op : uint16_t {
#define INSTRUCTION(name, ...) name,
#include "target/Instructions.def"
#define GENERIC(name, traits) name,
#include "ir/GenericOps.def"
  Count
};

constexpr bool isMachine(Op op) { return op < Op::Phi; }
constexpr bool isAssembly(Op op) { return op == Op::Assembly || op == Op::PureAssembly; }
constexpr bool isAtomic(Op op) { return op >= Op::AtomicSwap && op <= Op::AtomicFMax; }
constexpr Opcode toOpcode(Op op) { return static_cast<Opcode>(op); }
constexpr Op toOp(Opcode opcode) { return static_cast<Op>(opcode); }
std::string_view nameOf(Op op);

/// What passes must know to move, merge or delete an instruction. See Inst::effects.
namespace effect {
enum : uint8_t {
  Pure = 1 << 0,       ///< a function of its operands: it may be merged, hoisted and sunk freely
  Commutes = 1 << 1,   ///< generic operations only
  Convergent = 1 << 2, ///< depends on which lanes are active: it may be deleted, but stays in its block
  Loads = 1 << 3,
  Stores = 1 << 4,
  SideEffects = 1 << 5,
  Terminator = 1 << 6,
};
} // namespace effect

enum class Type : uint8_t { None, Bool, I32, I64, F16, F32, F64, V2I16, V2F16 };

constexpr unsigned slotsOf(Type type) { return type == Type::I64 || type == Type::F64 ? 2 : 1; }

/// Bit 0 is "less", bit 1 "equal" and bit 2 "greater", as in the hardware's numbering; bit 3 is "signed".
enum class IntPredicate : uint8_t { Ult = 1, Eq, Ule, Ugt, Ne, Uge, Slt = 9, Sle = 11, Sgt = 12, Sge = 14 };

/// The same bits, but bit 3 is "unordered".
enum class FloatPredicate : uint8_t { Olt = 1, Oeq, Ole, Ogt, One, Oge, Ord, Uno, Ult, Ueq, Ule, Ugt, Une, Uge };

constexpr IntPredicate inverse(IntPredicate p) { return static_cast<IntPredicate>(static_cast<unsigned>(p) ^ 7); }
constexpr FloatPredicate inverse(FloatPredicate p) {
  return static_cast<FloatPredicate>(static_cast<unsigned>(p) ^ 15);
}

/// The predicate that holds with the operands exchanged.
template <class Predicate>
constexpr Predicate swapped(Predicate p) {
  const auto bits = static_cast<unsigned>(p);
  return static_cast<Predicate>((bits & 10) | (bits & 1) << 2 | (bits >> 2 & 1));
}

} // namespace swell::ir
