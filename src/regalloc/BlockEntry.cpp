// The registers at the start of a block: those of one predecessor, less what is dead, plus the phis. Before a loop that
// is short of registers, the values that it needs least make way for those that it needs most.
#include "regalloc/State.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace swell::regalloc {
namespace {

using namespace ir;

/// Registers kept clear in a loop that others are spilled for, so that its tuples find room without moves.
constexpr int kLoopSlack = 4;

/// With so many live values for each register, a loop's header looks only at those in registers. Looking at all of them
/// at each header would take quadratic time.
constexpr int kCrowded = 4;

class BlockEntry {
public:
  explicit BlockEntry(State& state)
      : state_(state), fn_(state.fn), cls_(state.cls), file_(state.file), id_(state.block), preds_(cls_.preds(id_)) {}

  void run(DenseSet& liveIn) {
    inherit(chooseParent(), liveIn);
    if (preds_.size() == 1)
      return;

    for (Inst* phi : fn_.blocks[id_].phis())
      if (cls_.has(phi->result()) && !phi->results()[0].kill)
        phis_.push_back(phi);
    if (state_.hasSpilled())
      forgetPartialStores();
    const uint32_t loop = fn_.blocks[id_].loop;
    const bool isHeader = loop != kNone && fn_.loops[loop].header == id_;
    if (isHeader && (state_.hasSpilled() || state_.lives.pressureIn(loop) > state_.supply.capacity()))
      makeRoomFor(loop);
    if (isHeader && state_.lives.nextCall(state_.now) <= state_.lives.spanOf(fn_.loops[loop]).end)
      shelterFromCalls();
    if (isHeader && state_.chooser.hasTiles() && state_.lives.pressureIn(loop) > state_.supply.capacity())
      packNarrowValues();
    placePhis(isHeader);
    for (ValueId id : reloads_)
      reload(id);
    state_.saveEntry();
  }

private:
  struct Candidate {
    double urgency;
    ValueId id;
    bool operator<(const Candidate& other) const { return std::tie(other.urgency, id) < std::tie(urgency, other.id); }
  };

  /// The first visited predecessor. If lanes wait here, its edge is the one most likely to need a mask for its moves.
  BlockId chooseParent() {
    parentIndex_ = std::ranges::min_element(preds_) - preds_.begin();
    return preds_[parentIndex_];
  }

  void inherit(BlockId parent, DenseSet& liveIn) {
    const bool follows = cls_.after(parent) == id_;
    if (follows && preds_.size() == 1 && cls_.succs(parent).size() == 1)
      return;
    if (!follows || preds_.size() > 1)
      file_.forgetCopies(~RegSet());
    liveIn.add(state_.lives.liveIn(id_));
    if (follows)
      file_.forEachValue([&](ValueId id) {
        if (!liveIn.has(id))
          file_.release(id);
      });
    else
      restore(state_.exitOf(parent), liveIn);
    liveIn.remove(state_.lives.liveIn(id_));
  }

  /// Most values are in their registers already.
  void restore(std::span<const Resident> residents, const DenseSet& liveIn) {
    RegSet strays = file_.taken();
    for (const Resident& resident : residents)
      if (file_.regOf(resident.id) == resident.reg && liveIn.has(resident.id))
        strays.remove(resident.reg, cls_.width(resident.id));
    for (Index reg : strays)
      if (file_.ownerOf(reg) != kNone)
        file_.release(file_.ownerOf(reg));
    for (const Resident& resident : residents) {
      if (file_.regOf(resident.id) == kNoReg && liveIn.has(resident.id))
        file_.assign(resident.id, resident.reg);
      file_.setStored(resident.id, resident.stored);
    }
  }

  void forgetPartialStores() {
    for (BlockId pred : preds_)
      if (pred < id_)
        for (const Resident& resident : state_.exitOf(pred))
          if (!resident.stored)
            file_.setStored(resident.id, false);
  }

  void makeRoomFor(uint32_t loop) {
    std::vector<Candidate> used, unused;
    int usedWidth = 0, unusedWidth = 0;
    const auto consider = [&](ValueId id) {
      const bool isUsed = state_.costs.isUsedInCurrentLoop(id) || state_.lives.of(id).start == state_.now;
      (isUsed ? usedWidth : unusedWidth) += static_cast<int>(cls_.width(id));
      if (isUsed || file_.regOf(id) != kNoReg)
        (isUsed ? used : unused).push_back({state_.costs.urgency(id), id});
    };
    const auto capacity = static_cast<int>(state_.supply.capacity());
    const auto pressure = static_cast<int>(state_.lives.pressureOf(id_));
    for (const Inst* phi : phis_)
      consider(phi->result().id());
    if (pressure <= kCrowded * capacity) {
      state_.lives.liveIn(id_).forEach(consider);
    } else {
      file_.forEachValue(consider);
      unusedWidth = std::max(unusedWidth, pressure - usedWidth);
    }

    const int room = capacity - (static_cast<int>(state_.lives.pressureIn(loop)) - unusedWidth);
    keepMostUrgent(unused, room >= unusedWidth ? room : room - kLoopSlack);
    // However full the loop gets later on, what it needs first is better off in registers.
    const int forUsed = room >= 0 ? usedWidth : std::max(usedWidth + room - kLoopSlack, capacity / 2);
    keepMostUrgent(used, std::min(capacity, forUsed));
    llvm::erase_if(phis_, [&](Inst* phi) {
      if (file_.isStored(phi->result().id()))
        state_.moves.addSpilledPhi(*phi);
      return file_.isStored(phi->result().id());
    });
  }

  void keepMostUrgent(std::vector<Candidate>& candidates, int room) {
    std::sort(candidates.begin(), candidates.end());
    double cut = -1; // the urgency of the first that does not fit
    for (const Candidate& candidate : candidates)
      if (room -= static_cast<int>(cls_.width(candidate.id)); room < 0)
        cut = std::max(cut, candidate.urgency);
    for (const Candidate& candidate : candidates) {
      // Values that are needed together are equally urgent, and so a tuple stays or goes whole.
      if (candidate.urgency <= cut)
        state_.spillOnEdges(candidate.id);
      else if (file_.regOf(candidate.id) == kNoReg && state_.lives.of(candidate.id).start != state_.now)
        reloads_.push_back(candidate.id);
    }
  }

  /// Otherwise each round would move these values out of the call's way, and back again.
  void shelterFromCalls() {
    const RegSet& safe = state_.chooser.calleeSaved();
    llvm::SmallVector<ValueId, 16> exposed;
    file_.forEachValue([&](ValueId id) {
      if (!safe.has(file_.regOf(id)))
        exposed.push_back(id);
    });
    llvm::append_range(exposed, std::exchange(reloads_, {}));
    for (ValueId id : exposed) {
      const Index reg = state_.chooser.choose(id, file_.free() & safe);
      if (reg == kNoReg || file_.regOf(id) == kNoReg)
        state_.spillOnEdges(id);
      file_.release(id);
      if (reg != kNoReg)
        file_.assign(id, reg);
    }
  }

  /// Gathers the values that stand alone at the bottom of the file, so that they break as few cells as they can.
  void packNarrowValues() {
    Chooser& chooser = state_.chooser;
    llvm::SmallVector<ValueId, 32> narrow;
    file_.forEachValue([&](ValueId id) {
      if (!chooser.hasNeighbours(id))
        narrow.push_back(id);
    });
    const auto lowestFree = [&] { return (file_.free() & state_.supply.usable()).next(0); };
    for (ValueId id : llvm::reverse(narrow)) {
      if (const Index reg = lowestFree(); reg < file_.regOf(id)) {
        file_.release(id);
        file_.assign(id, reg);
      }
    }
    llvm::erase_if(phis_, [&](Inst* phi) {
      const bool placed = !chooser.hasNeighbours(phi->result().id()) && lowestFree() != kNoReg;
      if (placed)
        state_.define(phi->results()[0], lowestFree());
      return placed;
    });
  }

  void reload(ValueId id) {
    if (const Index reg = state_.chooser.choose(id, file_.free(), file_.lastRegOf(id)); reg != kNoReg) {
      file_.assign(id, reg);
      file_.setStored(id, true);
    }
  }

  /// A free register in which an operand arrives.
  Index arrivalOf(const Inst& phi) const {
    const RegSet free = file_.free() & state_.supply.usable();
    for (unsigned step = 0; step < preds_.size(); ++step) {
      const unsigned i = (parentIndex_ + step) % preds_.size();
      if (const Value operand = phi.operand(i); preds_[i] < id_ && operand.isTemp())
        if (const Index reg = file_.lastRegOf(operand.id()); free.hasAll(reg, cls_.width(operand.id())))
          return reg;
    }
    return kNoReg;
  }

  /// Phis that know where they belong go first. In a loop the tuples of its body matter more than the way in.
  void placePhis(bool isHeader) {
    const auto placeWhere = [&](auto find) {
      llvm::erase_if(phis_, [&](Inst* phi) {
        const Index reg = find(*phi);
        if (reg != kNoReg)
          state_.define(phi->results()[0], reg);
        return reg != kNoReg;
      });
    };
    const auto wish = [&](const Inst& phi) { return state_.chooser.wishOf(phi.results(), file_.free()); };
    placeWhere(wish);
    if (!isHeader)
      placeWhere([&](const Inst& phi) { return arrivalOf(phi); });
    placeWhere([&](const Inst& phi) { return state_.chooser.hasNeighbours(phi.result().id()) ? choose(phi) : kNoReg; });
    placeWhere([&](const Inst& phi) { return choose(phi); });
    for (Inst* phi : phis_) {
      state_.spillOnEdges(phi->result().id());
      state_.moves.addSpilledPhi(*phi);
    }
  }

  Index choose(const Inst& phi) {
    for (;; state_.grow())
      if (const Index reg = state_.chooser.choose(phi.results(), file_.free(), arrivalOf(phi));
          reg != kNoReg || !state_.supply.canGrow())
        return reg != kNoReg ? reg : displaceFor(phi.result().id());
  }

  /// Frees the register of a value that is needed later than the phi.
  Index displaceFor(ValueId phi) {
    ValueId victim = kNone;
    double least = state_.costs.urgency(phi) / 2;
    file_.forEachValue([&](ValueId id) {
      if (state_.lives.of(id).start != state_.now && cls_.width(id) >= cls_.width(phi) &&
          state_.supply.usable().has(file_.regOf(id)) && state_.costs.urgency(id) < least)
        victim = id, least = state_.costs.urgency(id);
    });
    if (victim == kNone)
      return kNoReg;
    const Index reg = file_.regOf(victim);
    state_.spillOnEdges(victim);
    return reg;
  }

  State& state_;
  Function& fn_;
  const RegisterClass& cls_;
  RegisterFile& file_;
  BlockId id_;
  const BlockList& preds_;
  unsigned parentIndex_ = 0;
  llvm::SmallVector<Inst*, 16> phis_; ///< live, and not yet placed
  std::vector<ValueId> reloads_;
};

} // namespace

void enterBlock(State& state, DenseSet& scratch) { BlockEntry(state).run(scratch); }

} // namespace swell::regalloc
