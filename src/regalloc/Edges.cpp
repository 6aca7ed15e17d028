// The parallel move of each edge into a block with several predecessors. Any other block starts as its one
// predecessor ends.
#include "regalloc/State.h"

namespace swell::regalloc {
namespace {

using namespace ir;

class EdgeResolver {
public:
  EdgeResolver(State& state, DenseSet& needsSlot)
      : state_(state), fn_(state.fn), cls_(state.cls), needsSlot_(needsSlot), regAtExit_(fn_.values.size(), kNoReg) {
    if (cls_.isVector())
      findLaneEdges();
  }

  void resolveEdgesInto(BlockId to) {
    const ValueSet liveIn = state_.lives.liveIn(to);
    needsSlot_.add(liveIn);
    for (const Resident& resident : state_.entryOf(to))
      if (!resident.stored)
        needsSlot_.remove(resident.id);

    const BlockList& preds = cls_.preds(to);
    const std::span<Inst* const> phis = fn_.blocks[to].phis();
    for (unsigned i = 0; i < preds.size(); ++i) {
      state_.moves.advanceTo(preds[i], state_.lives.endOf(preds[i]));
      const std::span<const Resident> exit = state_.exitOf(preds[i]);
      for (const Resident& resident : exit)
        regAtExit_[resident.id] = resident.reg;
      if (state_.hasSpilled())
        addStores(preds[i], to);
      for (const Resident& resident : state_.entryOf(to))
        if (regAtExit_[resident.id] != resident.reg)
          state_.moves.add(Location::reg(resident.reg), sourceOf(resident.id), cls_.width(resident.id));
      for (const Inst* phi : phis)
        addPhi(phi->results()[0], phi->operand(cls_.has(phi->result()) ? i : 0));
      for (const Resident& resident : exit)
        regAtExit_[resident.id] = kNoReg;

      const auto [block, index] = positionOf(preds[i], to);
      state_.moves.insertBefore(block, index);
    }
    needsSlot_.remove(liveIn);
  }

private:
  using Position = std::pair<BlockId, unsigned>;

  void findLaneEdges() {
    laneEdges_.resize(2 * fn_.blocks.size());
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      const std::vector<Inst*>& insts = fn_.blocks[id].insts;
      for (unsigned index = 0; index < insts.size(); ++index)
        if (insts[index]->op == Op::LaneEdge)
          laneEdges_[insts[index]->mods.imm] = {id, index};
    }
  }

  Position positionOf(BlockId from, BlockId to) const {
    if (cls_.isVector())
      return laneEdges_[2 * from + (fn_.blocks[from].succs[0] == to ? 0 : 1)];
    return {from, fn_.blocks[from].insts.size() - 1};
  }

  Location sourceOf(ValueId id) const {
    return regAtExit_[id] != kNoReg ? Location::reg(regAtExit_[id]) : state_.refugeOf(id);
  }

  void addStores(BlockId from, BlockId to) {
    for (const auto& [id, reg, stored] : state_.exitOf(from))
      if (!stored && needsSlot_.has(id) && !state_.isStoredAround(id, from))
        state_.moves.addEdgeStore(id, reg, to);
  }

  void addPhi(const Value& result, Value operand) {
    if (!cls_.has(result) || result.kill || operand.isUndef())
      return;
    const Location to = spill::isSlot(result.reg) ? Location::slot(result.id()) : Location::reg(cls_.index(result.reg));
    state_.moves.addForPhi(to, operand.isTemp() ? sourceOf(operand.id()) : Location::constant(operand.bits()),
                           cls_.width(result.id()));
  }

  State& state_;
  const Function& fn_;
  const RegisterClass& cls_;
  DenseSet& needsSlot_; ///< values that the target expects in their slots
  std::vector<uint16_t> regAtExit_;
  std::vector<Position> laneEdges_;
};

} // namespace

void resolveEdges(State& state, DenseSet& scratch) {
  if (state.fn.blocks.size() == 1)
    return;
  EdgeResolver resolver(state, scratch);
  for (BlockId id = 0; id < state.fn.blocks.size(); ++id)
    if (state.cls.preds(id).size() > 1)
      resolver.resolveEdgesInto(id);
}

} // namespace swell::regalloc
