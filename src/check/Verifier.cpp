#include "check/Verifier.h"

#include "analysis/Dominators.h"
#include "ir/Text.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"

namespace swell {
namespace {

using namespace ir;

class Verifier {
public:
  Verifier(const Function& fn, IrLevel level) : fn_(fn), level_(level), defs_(fn.values.size()) {
    if (level >= IrLevel::Ordered && level < IrLevel::Linearized)
      tree_.emplace(fn);
  }

  void run() {
    for (block_ = 0; block_ < fn_.blocks.size(); ++block_) {
      inst_ = nullptr;
      checkShape(fn_.blocks[block_]);
      for (position_ = 0; position_ < fn_.blocks[block_].insts.size(); ++position_)
        noteResults(*(inst_ = fn_.blocks[block_].insts[position_]));
    }
    for (block_ = 0; block_ < fn_.blocks.size(); ++block_)
      for (position_ = 0; position_ < fn_.blocks[block_].insts.size(); ++position_)
        checkInst(*(inst_ = fn_.blocks[block_].insts[position_]));
  }

private:
  struct Definition {
    BlockId block = kNone;
    size_t position = 0;
  };

  void require(bool holds, const char* rule) const {
    if (!holds)
      internalError(std::string(rule) + ", in bb" + std::to_string(block_) +
                    (inst_ != nullptr ? ": " + toString(fn_, *inst_) : ""));
  }

  void checkShape(const Block& block) const {
    require(!block.insts.empty() && block.terminator().hasEffect(effect::Terminator),
            "a block must end in a terminator");
    const Op last = block.terminator().op;
    const BlockList& succs = level_ == IrLevel::Linearized ? block.waveSuccs : block.succs;
    require(succs.size() == (last == Op::Return || last == Op::Abandon ? 0
                             : last == Op::Jump                        ? 1
                                                                       : 2),
            "a terminator must match the successors");
    require(block.succs.size() < 2 || block.succs[0] != block.succs[1], "successors must differ");
    for (BlockId pred : block.preds)
      require(llvm::is_contained(fn_.blocks[pred].succs, block_), "a predecessor must have the edge");
    if (level_ >= IrLevel::Ordered)
      for (BlockId succ : succs)
        require(succ > block_ || (block.loop != kNone && fn_.loops[block.loop].header == succ &&
                                  fn_.loops[block.loop].latch == block_),
                "only a latch may branch backward");
    if (block.waveSuccs.size() == 2)
      for (BlockId succ : block.waveSuccs)
        require(fn_.blocks[succ].wavePreds.size() == 1, "the per-wave graph must have no critical edge");
  }

  void noteResults(const Inst& inst) {
    for (const Value& result : inst.results()) {
      if (!result.isTemp())
        continue;
      const bool updates = level_ == IrLevel::Linearized && inst.numOperands != 0 && inst.operands()[0].tied &&
                           inst.operand(0) == result;
      if (updates)
        continue;
      require(defs_[result.id()].block == kNone, "a value must have one definition");
      require(level_ == IrLevel::Linearized || fn_.defOf(result) == &inst, "a value must know its definition");
      defs_[result.id()] = {block_, position_};
    }
  }

  void checkInst(const Inst& inst) const {
    const Block& block = fn_.blocks[block_];
    require(inst.block == block_, "an instruction must know its block");
    require(position_ + 1 == block.insts.size() || !inst.hasEffect(effect::Terminator), "a terminator must come last");
    if (inst.op == Op::Phi) {
      require(position_ == 0 || block.insts[position_ - 1]->op == Op::Phi, "phis must come first");
      require(inst.numOperands == block.preds.size(), "a phi needs an operand for each predecessor");
    }
    for (unsigned i = 0; i < inst.numOperands; ++i)
      if (inst.operands()[i].isTemp())
        checkUse(inst, inst.operand(i), inst.op == Op::Phi ? block.preds[i] : block_);
    if (inst.isMachine() && inst.info().format == Format::Mimg)
      checkImageData(inst);
    if (level_ >= IrLevel::Banked)
      checkBanks(inst);
    if (level_ >= IrLevel::Selected)
      require(inst.isMachine() || inst.op <= Op::Return, "no generic operation may outlive selection");
  }

  void checkImageData(const Inst& inst) const {
    const InstructionInfo& info = inst.info();
    if (info.numDefs != 0 && info.def(0).dwords != 0)
      return;
    const unsigned channels =
        (info.imageTraits & image_trait::Gather) != 0 ? 4 : std::max(std::popcount(inst.mods.dmask), 1);
    const bool isPacked = inst.mods.d16 && !fn_.target.has(Feature::UnpackedD16);
    const unsigned dwords = (isPacked ? (channels + 1) / 2 : channels) + (inst.mods.tfe || inst.mods.lwe);
    require((info.has(trait::Stores) ? tupleLength(inst.operands(), 0) : inst.numResults) == dwords,
            "an image instruction's data must be as wide as its mask");
  }

  void checkUse(const Inst& inst, Value value, BlockId where) const {
    const Definition def = defs_[value.id()];
    require(def.block != kNone, "an operand must be defined");
    if (def.block == where)
      require(inst.op == Op::Phi || def.position < position_, "a definition must come before its use");
    if (!tree_)
      return;
    require(tree_->dominates(def.block, where), "a definition must dominate its use");
    if (level_ < IrLevel::Analyzed || fn_.defOf(value)->op == Op::LoopValue)
      return;
    const Bank bank = fn_.bankOf(value);
    if (bank == Bank::Mask || bank == Bank::Sgpr)
      for (uint32_t loop = fn_.blocks[def.block].loop; loop != kNone && !fn_.loops[loop].contains(where);
           loop = fn_.loops[loop].parent)
        require(!fn_.loops[loop].divergent, "a scalar register may leave a divergent loop only through a LoopValue");
  }

  void checkBanks(const Inst& inst) const {
    for (const Value& result : inst.results()) {
      if (!result.isTemp())
        continue;
      const Bank bank = fn_.bankOf(result);
      require(bank != Bank::Unassigned, "a value must have a bank");
      require(bank != Bank::Sgpr || !fn_.isDivergent(result), "a divergent value cannot be in an SGPR");
      if (inst.op != Op::Phi)
        continue;
      require(bank != Bank::Sgpr || !fn_.blocks[block_].masked, "a phi of a masked block cannot be in an SGPR");
      for (const Value& operand : inst.operands())
        require(!operand.isTemp() || fn_.bankOf(operand) == bank, "a phi's operands must be of its bank");
    }
  }

  const Function& fn_;
  IrLevel level_;
  std::optional<DominatorTree> tree_;
  std::vector<Definition> defs_;
  BlockId block_ = 0;
  size_t position_ = 0;
  const Inst* inst_ = nullptr;
};

} // namespace

void verify(const Function& fn, IrLevel level) { Verifier(fn, level).run(); }

} // namespace swell
