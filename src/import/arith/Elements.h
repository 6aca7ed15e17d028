// What the lowerings of arithmetic share: each is written for one element, and applied to all of a vector's.
#pragma once

#include "import/Context.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <algorithm>
#include <array>

namespace llvm {
class CallInst;
class Instruction;
} // namespace llvm

namespace swell::import {

/// The dwords of one element, low first.
using Words = Values;
using Operands = std::span<const Words>;
using ElementRule = llvm::function_ref<Words(Operands)>;

constexpr ir::Value dword(uint32_t bits) { return ir::Value::constant(bits); }
inline ir::Pair pairOf(const Words& words) { return {words[0], words.size() > 1 ? words[1] : ir::Value{}}; }
inline Words wordsOf(ir::Pair pair) { return pair.hi.present() ? Words{pair.lo, pair.hi} : Words{pair.lo}; }

/// Defines `inst` element by element from its first operands, at most three. A scalar among vectors goes to each
/// element. If the result is a structure of two, the rule gives one member's words and then the other's.
void mapElements(Context& cx, const llvm::Instruction& inst, unsigned numOperands, ElementRule rule);
/// The same for vectors of narrow elements, a dword at a time.
void mapDwords(Context& cx, const llvm::Instruction& inst, unsigned numOperands, ElementRule rule);

/// Fails, saying that the processor lacks what the call asks for.
[[noreturn]] void refuseOnTarget(const Context& cx, const llvm::CallInst& call);
/// Fails likewise unless it has the instruction.
void requireInstruction(const Context& cx, const llvm::CallInst& call, ir::Op op);

bool hasPackedHalves(const Target& target);
/// Whether the value is a vector of 16-bit elements, and the target computes two of those at once.
bool isPairwise(const Context& cx, Shape shape);

/// Emits a branch to one of two computations of so many dwords, and gives the result of whichever ran.
Words emitChoice(ir::Builder& builder, ir::Value condition, llvm::function_ref<Words()> ifTrue,
                 llvm::function_ref<Words()> ifFalse);
inline Words emitIf(ir::Builder& builder, ir::Value condition, const Words& otherwise,
                    llvm::function_ref<Words()> body) {
  return emitChoice(builder, condition, body, [&] { return otherwise; });
}

/// Emits a loop of one block, which runs at least once. `body` turns the dwords that it carries into those for the next
/// round, and returns whether there is one. Gives what the last round left.
Words emitLoop(ir::Builder& builder, const Words& initial, llvm::function_ref<ir::Value(Words&)> body);

/// `value` in the active lanes and `inactive` in the others, for a WholeWave to compute with.
ir::Value inAllLanes(Context& cx, ir::Value value, ir::Value inactive);

/// Rows with an unsigned `key`, which may be listed in any order.
template <class Row, size_t Size>
class RuleTable {
public:
  consteval RuleTable(const Row (&rows)[Size]) : rows_(std::to_array(rows)) { std::ranges::sort(rows_, {}, &Row::key); }

  /// In any order.
  std::span<const Row> findAll(unsigned key) const { return std::ranges::equal_range(rows_, key, {}, &Row::key); }
  const Row* find(unsigned key) const {
    const auto row = std::ranges::lower_bound(rows_, key, {}, &Row::key);
    return row != rows_.end() && row->key == key ? &*row : nullptr;
  }

private:
  std::array<Row, Size> rows_;
};

} // namespace swell::import
