// Values and instructions.
//
// Every value is one dword, or one boolean. There are no tuples: where an instruction needs consecutive registers, its
// slots say so, and the allocator arranges it. So splitting and building vectors and 64-bit numbers costs nothing.
#pragma once

#include "ir/Memory.h"
#include "ir/Op.h"
#include "mc/Inst.h"

#include <cassert>
#include <span>

namespace swell::ir {

using ValueId = uint32_t;
using BlockId = uint32_t;
constexpr uint32_t kNone = ~uint32_t{0};

/// A boolean is a Mask from birth, whether or not it is uniform: a bit for each lane, in one or two SGPRs. The bits of
/// lanes that were inactive where it was defined are unspecified. Other values get their bank from `regbank`.
/// The scheduler moves matrix accumulators to AGPRs where they must be, or where VGPRs run out.
enum class Bank : uint8_t { Unassigned, Sgpr, Vgpr, Mask, Agpr };

/// The bank that stands for a register file.
constexpr Bank fileOf(Bank bank) { return bank == Bank::Vgpr || bank == Bank::Agpr ? bank : Bank::Sgpr; }
constexpr Bank fileOf(Reg reg) { return reg::isAgpr(reg) ? Bank::Agpr : reg::isVector(reg) ? Bank::Vgpr : Bank::Sgpr; }
constexpr Reg firstRegisterOf(Bank file) {
  return file == Bank::Agpr ? reg::kAgpr0 : file == Bank::Vgpr ? reg::kVgpr0 : 0;
}

/// What an instruction reads or defines, and the slot that holds it. Equality ignores all that is about the slot.
struct Value {
  enum class Kind : uint8_t { Absent, Undef, Temp, Constant, Register };

  uint32_t payload = 0; ///< a Temp's id, a Constant's bits or a Register's dwords
  Reg reg = 0;          ///< of a Register; of a Temp if it is fixed, or after allocation
  Kind kind = Kind::Absent;
  bool joined : 1 = false; ///< continues the tuple of the slot before it
  bool fixed : 1 = false;  ///< must be in `reg`
  bool tied : 1 = false;   ///< the n-th tied operand is in the register of the n-th result
  bool late : 1 = false;   ///< an operand that may share no register with a result
  bool kill : 1 = false;   ///< an operand's last use, or a result that is never read; the allocator sets it

  static constexpr Value undef() { return {0, 0, Kind::Undef}; }
  static constexpr Value temp(ValueId id) { return {id, 0, Kind::Temp}; }
  static constexpr Value constant(uint32_t bits) { return {bits, 0, Kind::Constant}; }
  static constexpr Value boolean(bool value) { return constant(value ? ~0U : 0); }
  /// A register that the allocator does not manage: EXEC, SCC, M0, null, an aperture or a frame register.
  static constexpr Value physical(Reg reg, unsigned dwords = 1) { return {dwords, reg, Kind::Register}; }

  constexpr bool present() const { return kind != Kind::Absent; }
  constexpr bool isUndef() const { return kind == Kind::Undef; }
  constexpr bool isTemp() const { return kind == Kind::Temp; }
  constexpr bool isConstant() const { return kind == Kind::Constant; }
  constexpr bool isConstant(uint32_t bits) const { return isConstant() && payload == bits; }
  constexpr bool isRegister() const { return kind == Kind::Register; }
  constexpr ValueId id() const { return payload; }
  constexpr uint32_t bits() const { return payload; }

  /// The value without its slot's constraints.
  constexpr Value plain() const { return {payload, isRegister() ? reg : Reg{0}, kind}; }
  constexpr Value fixedTo(Reg where) const { return {payload, where, kind, joined, true}; }
  /// Puts another value in this slot, whose constraints stay.
  constexpr void set(Value other) {
    payload = other.payload;
    kind = other.kind;
    if (other.isRegister())
      reg = other.reg;
  }
  constexpr bool operator==(const Value& other) const {
    return kind == other.kind && payload == other.payload && (!isRegister() || reg == other.reg);
  }
};
static_assert(sizeof(Value) == 8);

/// A 64-bit value.
struct Pair {
  Value lo, hi;

  static constexpr Pair constant(uint64_t bits) {
    return {Value::constant(static_cast<uint32_t>(bits)), Value::constant(static_cast<uint32_t>(bits >> 32))};
  }
  constexpr bool isConstant() const { return lo.isConstant() && hi.isConstant(); }
  constexpr uint64_t bits() const { return uint64_t{hi.bits()} << 32 | lo.bits(); }
  constexpr bool operator==(const Pair&) const = default;
};

namespace flag {
enum : uint8_t {
  NoUnsignedWrap = 1 << 0,
  NoSignedWrap = 1 << 1,
  Contract = 1 << 2, ///< may fuse with a neighbour that has it too
  NoNaNs = 1 << 3,
  NoSignedZeros = 1 << 4,
  Scalar = 1 << 5,      ///< a generic operation that `regbank` gave to the scalar unit
  Glued = 1 << 6,       ///< stays right after the instruction before it, from which it may take SCC or M0
  Reassociate = 1 << 7, ///< may be regrouped with a neighbour that has it too
};
} // namespace flag

/// The slots of a generic memory operation's address. Its data follows them.
namespace address {
/// Flat, global and constant: a 64-bit base plus an unsigned 32-bit offset. LDS and scratch: kBaseHi is absent. Import
/// leaves the offset absent; `opt` moves there the divergent part of an address whose base is uniform.
enum : uint8_t { kBase, kBaseHi, kOffset, kSlots };
} // namespace address
namespace buffer {
/// The index is absent in a raw buffer; either offset may be the constant 0.
enum : uint8_t { kDescriptor, kIndex = 4, kOffset, kScalarOffset, kSlots };
} // namespace buffer

/// Lives in its function's arena, followed by its results and then its operands.
///
/// A machine instruction's slots, grouped into tuples by `joined`, are the operands of target/Instructions.h. Tuples
/// past the table's count are not encoded: they carry what is read implicitly. A Mask is one slot however wide the wave
/// is, and a constant in its place is 0 or all ones.
///
/// Values are in SSA form, with one exception after `flow`: a Mask may be updated in place, by an instruction whose
/// result is also its tied operand.
struct Inst {
  Op op;
  Type type = Type::None; ///< of a generic operation
  uint8_t flags = 0;
  uint16_t numResults = 0;
  uint16_t numOperands = 0;
  BlockId block = 0;
  uint32_t location = 0;
  mc::Modifiers mods;
  MemoryAccess access;

  std::span<Value> slots() { return {firstSlot(), size_t{numResults} + numOperands}; }
  std::span<Value> results() { return {firstSlot(), numResults}; }
  std::span<Value> operands() { return {firstSlot() + numResults, numOperands}; }
  std::span<const Value> slots() const { return {firstSlot(), size_t{numResults} + numOperands}; }
  std::span<const Value> results() const { return {firstSlot(), numResults}; }
  std::span<const Value> operands() const { return {firstSlot() + numResults, numOperands}; }
  Value result(unsigned index = 0) const { return results()[index].plain(); }
  Value operand(unsigned index) const { return operands()[index].plain(); }
  Pair resultPair(unsigned index = 0) const { return {result(index), result(index + 1)}; }
  Pair operandPair(unsigned index) const { return {operand(index), operand(index + 1)}; }

  bool has(uint8_t anyFlag) const { return (flags & anyFlag) != 0; }
  bool isMachine() const { return ir::isMachine(op); }
  const InstructionInfo& info() const { return infoOf(toOpcode(op)); }

  /// A set of `effect`s. A volatile or atomic load has side effects, as has a write to a physical register.
  uint8_t effects() const;
  bool hasEffect(uint8_t anyEffect) const { return (effects() & anyEffect) != 0; }
  /// Whether it may be deleted once its results are unused.
  bool isRemovable() const { return !hasEffect(effect::Stores | effect::SideEffects | effect::Terminator); }

  /// Of a generic memory operation.
  unsigned addressSlots() const { return access.space == Space::Buffer ? +buffer::kSlots : +address::kSlots; }
  std::span<Value> data() { return operands().subspan(addressSlots()); }
  std::span<const Value> data() const { return operands().subspan(addressSlots()); }

private:
  Value* firstSlot() { return reinterpret_cast<Value*>(this + 1); }
  const Value* firstSlot() const { return reinterpret_cast<const Value*>(this + 1); }
};
static_assert(sizeof(Inst) == 32);

/// The number of slots in the tuple that starts at `first`.
inline unsigned tupleLength(std::span<const Value> slots, unsigned first) {
  unsigned end = first + 1;
  while (end < slots.size() && slots[end].joined)
    ++end;
  return end - first;
}

} // namespace swell::ir
