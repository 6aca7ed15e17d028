#include "schedule/Accumulators.h"

#include "analysis/Liveness.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

namespace swell::sched {
namespace {

using namespace ir;

bool isMatrix(const Inst& inst) { return inst.isMachine() && inst.info().unit == Unit::Matrix; }

/// Whether the slot can name an AGPR if the instruction's results do.
bool accumulates(const Inst& inst, const Value& operand) {
  return inst.op == Op::Phi || (isMatrix(inst) && operand.tied);
}

class Mover {
public:
  explicit Mover(Function& fn) : fn_(fn), families_(fn.values.size()), verdicts_(fn.values.size()) {}

  int run() {
    forEachInst([&](const Inst& inst) { joinFamilies(inst); });
    forEachInst([&](const Inst& inst) { judge(inst); });
    if (!llvm::is_contained(verdicts_, Verdict::Moves))
      return 0;
    if (fn_.target.has(Feature::UnifiedVgprFile))
      keepExcessInVgprs();
    for (ValueId id = 0; id < verdicts_.size(); ++id)
      if (fn_.values[id].def != nullptr && verdictOf(Value::temp(id)) == Verdict::Moves)
        fn_.values[id].bank = Bank::Agpr;
    for (BlockId id = 0; id < fn_.blocks.size(); ++id)
      insertCopies(id);
    return countAgprs();
  }

private:
  enum class Verdict : uint8_t { NoAccumulator, Moves, Stays };

  template <class Visit>
  void forEachInst(Visit visit) {
    for (const Block& block : fn_.blocks)
      for (const Inst* inst : block.insts)
        visit(*inst);
  }

  Verdict& verdictOf(Value value) { return verdicts_[families_.findLeader(value.id())]; }
  bool isAgpr(Value value) const { return fn_.bankOf(value) == Bank::Agpr; }

  void joinFamilies(const Inst& inst) {
    if (inst.op != Op::Phi && !isMatrix(inst))
      return;
    for (const Value& slot : inst.slots())
      if (slot.isTemp() && (&slot < inst.operands().data() || accumulates(inst, slot)))
        families_.join(inst.result().id(), slot.id());
  }

  void judge(const Inst& inst) {
    if (isMatrix(inst) && verdictOf(inst.result()) == Verdict::NoAccumulator)
      verdictOf(inst.result()) = Verdict::Moves;
    if (!fn_.target.has(Feature::UnifiedVgprFile) || fn_.blocks[inst.block].loop == kNone || inst.op == Op::Phi)
      return;
    const std::span<const Value> slots = isMatrix(inst) ? inst.operands() : inst.slots();
    const bool startsAfresh = inst.op == Op::Copy && llvm::none_of(inst.operands(), [](Value v) { return v.isTemp(); });
    for (const Value& slot : slots)
      if (slot.isTemp() && !accumulates(inst, slot) && !startsAfresh)
        verdictOf(slot) = Verdict::Stays;
  }

  /// Accumulators beyond the AGPRs that there are would be spilled.
  void keepExcessInVgprs() {
    constexpr int kAgprs = reg::kEnd - reg::kAgpr0;
    const Liveness liveness(fn_, Bank::Vgpr);
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      int live = 0;
      liveness.liveOut(id).forEach([&](ValueId value) {
        if (Verdict& verdict = verdictOf(Value::temp(value)); verdict == Verdict::Moves && ++live > kAgprs)
          verdict = Verdict::Stays;
      });
    }
  }

  /// Gives the slots that name AGPRs fresh VGPRs instead, and returns the copy between the two, if there are any.
  Inst* detour(const Inst& inst, std::span<Value> slots, bool areResults) {
    llvm::SmallVector<Value, 8> agprs, vgprs;
    for (Value& slot : slots) {
      if (!isAgpr(slot) || (!areResults && accumulates(inst, slot)))
        continue;
      agprs.push_back(slot.plain());
      vgprs.push_back(fn_.addValue());
      fn_.info(vgprs.back()) = fn_.info(slot);
      fn_.info(vgprs.back()).bank = Bank::Vgpr;
      slot.set(vgprs.back());
    }
    if (agprs.empty())
      return nullptr;
    Inst& copy = areResults ? fn_.create(Op::Copy, agprs, vgprs) : fn_.create(Op::Copy, vgprs, agprs);
    copy.block = inst.block;
    copy.location = inst.location;
    return &copy;
  }

  /// A Copy crosses banks by itself. Nothing is put before a glued instruction.
  void insertCopies(BlockId id) {
    std::vector<Inst*>& insts = fn_.blocks[id].insts;
    llvm::SmallVector<Inst*, 2> afterGroup;
    size_t groupStart = 0;
    for (Inst* inst : std::exchange(insts, {})) {
      if (!inst->has(flag::Glued)) {
        llvm::append_range(insts, std::exchange(afterGroup, {}));
        groupStart = insts.size();
      }
      if (inst->op != Op::Copy && inst->op != Op::Opaque && inst->op != Op::Phi && !isAssembly(inst->op)) {
        if (Inst* read = detour(*inst, inst->operands(), false))
          insts.insert(insts.begin() + static_cast<ptrdiff_t>(groupStart++), read);
        if (Inst* write = isMatrix(*inst) ? nullptr : detour(*inst, inst->results(), true))
          afterGroup.push_back(write);
      }
      insts.push_back(inst);
    }
  }

  /// The most that are live between blocks, or one instruction's.
  int countAgprs() {
    const Liveness liveness(fn_, Bank::Agpr);
    int most = 0;
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      int live = 0;
      liveness.liveOut(id).forEach([&](ValueId) { ++live; });
      most = std::max(most, live);
    }
    forEachInst([&](const Inst& inst) {
      most = std::max<int>(most, isMatrix(inst) && isAgpr(inst.result()) ? inst.numResults : 0);
    });
    return most;
  }

  Function& fn_;
  llvm::IntEqClasses families_;
  std::vector<Verdict> verdicts_; ///< by a family's leader
};

} // namespace

int moveAccumulatorsToAgprs(Function& fn) { return Mover(fn).run(); }

} // namespace swell::sched
