// The state of the backward sweep: what patterns may look at, and how they replace an instruction.
//
// Users are selected before definitions, so every definition that a pattern sees is still as `regbank` left it.
#pragma once

#include "select/Form.h"
#include "select/Uses.h"

#include "llvm/ADT/DenseMap.h"

namespace swell::isel {

class Selection {
public:
  explicit Selection(ir::Function& fn) : fn(fn), uses(fn) {}

  ir::Function& fn;
  Uses uses;
  ir::BlockId block = 0;
  uint32_t location = 0;
  /// The block's new instructions. Those for the instruction in hand are at the end, in program order.
  std::vector<ir::Inst*> out;
  /// Applied once all blocks are selected.
  ir::Replacements replacements;

  /// A 16-bit load that is to fill one half of its result.
  struct HalfLoad {
    ir::Value other; ///< has the other half in place
    bool high;
  };
  llvm::DenseMap<ir::ValueId, HalfLoad> halfLoads;

  /// For the low result of a vector sum or difference, the boolean that is to be its carry.
  llvm::DenseMap<ir::ValueId, ir::Value> carries;

  /// The definition, for a pattern that makes it free.
  ir::Inst* visible(ir::Value value) const {
    ir::Inst* def = fn.defOf(value);
    return def != nullptr ? fn.match(value, def->op, block) : nullptr;
  }
  ir::Inst* visible(ir::Value value, ir::Op op) const { return fn.match(value, op, block); }
  /// The definition, if doing its work here does not do it more often.
  ir::Inst* nearby(ir::Value value) const {
    ir::Inst* def = fn.defOf(value);
    return def != nullptr && fn.blocks[def->block].loop == fn.blocks[block].loop ? def : nullptr;
  }
  /// The same, if it also dies when the instruction in hand absorbs it.
  ir::Inst* sole(ir::Value value) const { return uses.count(value) == 1 ? nearby(value) : nullptr; }
  ir::Inst* sole(ir::Value value, ir::Op op, ir::Type type = ir::Type::I32) const {
    ir::Inst* def = sole(value);
    return def != nullptr && def->op == op && def->type == type ? def : nullptr;
  }
  /// The x of ~x, or nothing.
  ir::Value complementOf(ir::Value value) const;

  bool has(ir::Op op) const { return hasInstruction(fn.target, toOpcode(op)); }
  /// Whether the target has the instruction, with any of these traits.
  bool takes(const Form& form, uint32_t anyTrait) const {
    return has(form.op) && infoOf(fn.target, toOpcode(form.op)).has(anyTrait);
  }

  bool isVgpr(ir::Value value) const { return fn.bankOf(value) == ir::Bank::Vgpr; }
  bool isUsed(ir::Value value) const { return uses.count(value) != 0; }
  ir::Op forMask(ir::Op wave32, ir::Op wave64) const { return fn.target.waveSize == 32 ? wave32 : wave64; }

  /// A value that is divergent if `like` is.
  ir::Value newValue(ir::Bank bank, ir::Value like = {});
  /// Adds an instruction, or its substitute if the target lacks it. The results that it has beyond those given are
  /// unused.
  ir::Inst& emit(const Form& form, std::initializer_list<ir::Value> results = {});
  /// Adds one with a new result of one slot.
  ir::Value compute(const Form& form, ir::Value like);

  // Each of these ends the selection of `inst`, which may not be read afterwards.
  void keep(ir::Inst& inst) { out.push_back(&inst); }
  /// What has been emitted defines all its results that are used.
  void drop(ir::Inst& inst);
  void forward(ir::Inst& inst, ir::Value with);
  ir::Inst& finish(ir::Inst& inst, const Form& form);
  ir::Inst& finish(ir::Inst& inst, ir::Op op, std::span<const ir::Value> results, std::span<const ir::Value> operands);

private:
  using Slots = llvm::SmallVector<ir::Value, 8>;

  Slots resultsOf(const Form& form, std::span<const ir::Value> given);
  void addUnusedResult(Slots& slots, const OperandInfo& def);
  void place(ir::Inst& inst);
};

} // namespace swell::isel
