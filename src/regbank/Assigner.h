// Applies bank rules to instructions, in program order. Lowerings emit through it, so that what they make gets its
// banks at once.
#pragma once

#include "analysis/Dominators.h"
#include "ir/Builder.h"
#include "regbank/Rules.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace swell::regbank {

class Assigner {
public:
  explicit Assigner(ir::Function& fn) : fn_(fn), builder_(fn) {}

  void run();

  ir::Function& function() const { return fn_; }
  /// Appends an instruction to the block, or its lowering.
  void place(ir::Inst& inst);
  /// Appends one whose banks a lowering has decided.
  void place(ir::Inst& inst, ir::Bank result, ScalarOperands operands);

  /// Calls `emit` with a builder and places what it has built.
  template <class Emit>
  auto build(Emit emit) {
    const size_t first = fn_.blocks[builder_.block()].insts.size();
    const auto result = emit(builder_);
    placeBuilt(first);
    return resolve(result);
  }

  /// The same for a function of `source`, which `variant` tells from others. A run of conditional blocks shares it.
  ir::Pair buildShared(ir::Pair source, int64_t variant, llvm::function_ref<ir::Pair(ir::Builder&)> emit);

  void replace(const ir::Inst& inst, ir::Value with) { replacements_.add(inst.result(), with); }
  void replace(const ir::Inst& inst, ir::Pair with) {
    replacements_.add(inst.result(0), with.lo);
    replacements_.add(inst.result(1), with.hi);
  }
  ir::Value resolve(ir::Value value) const { return replacements_.resolve(value); }
  /// The value itself, or if it is in a VGPR, what the first active lane has.
  ir::Value toScalar(ir::Value value);

private:
  struct Shared {
    ir::Pair source, result;
    int64_t variant;
    ir::BlockId block;
  };

  bool dominates(ir::BlockId a, ir::BlockId b);
  ir::Pair resolve(ir::Pair pair) const { return {resolve(pair.lo), resolve(pair.hi)}; }
  void placeBuilt(size_t first);
  void placeMachine(ir::Inst& inst);
  void makeScalar(std::span<ir::Value> slots);

  bool isOnlyInVgpr(ir::Value value) const;
  Uniformity uniformityOf(const ir::Inst& inst) const;
  ir::Value addTransfer(ir::Op op, ir::Value value, ir::Bank bank, ir::BlockId block);

  ir::Bank bankOfPhi(const ir::Inst& phi) const;
  bool staysScalarAroundLoop(const ir::Inst& phi) const;
  void copyPhiOperands();
  void copyOperandsOf(ir::Inst& phi);
  ir::Value guardCopyFor(const ir::Inst& phi, unsigned index);

  ir::Function& fn_;
  ir::Builder builder_;
  ir::Replacements replacements_;
  std::optional<DominatorTree> dominators_;
  llvm::SmallVector<Shared, 8> shared_; ///< the latest few
  /// For an operand of a phi, the copy of a constant that the phi gets on another edge.
  llvm::DenseMap<ir::ValueId, ir::Value> alternatives_;
  std::vector<ir::Value> scalarTwins_; ///< of uniform VGPRs; a twin is available wherever its value is
};

} // namespace swell::regbank
