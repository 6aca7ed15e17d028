#include "import/Overlays.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>
#include <array>

namespace swell::import {
namespace {

/// A bit for each of the first allocas. The rest share nothing.
using Set = uint64_t;
constexpr size_t kMostShared = 64;
constexpr Set kAll = ~Set{0};

class Conflicts {
public:
  explicit Conflicts(std::span<const llvm::AllocaInst* const> allocas) {
    for (unsigned index = 0; index < allocas.size(); ++index)
      for (const llvm::User* user : allocas[index]->users())
        if (const auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user))
          addMarker(*marker, index);
    if (std::popcount(started_) < 2)
      return;
    for (auto& [block, state] : blocks_)
      std::ranges::sort(state.markers, [](const Marker& a, const Marker& b) { return a.inst->comesBefore(b.inst); });
    propagate(allocas[0]->getParent());
  }

  /// One that is never started lives throughout.
  Set of(size_t index) const {
    return index < kMostShared && (started_ >> index & 1) != 0 ? conflicts_[index] | ~started_ : kAll;
  }

private:
  struct Marker {
    const llvm::Instruction* inst;
    unsigned alloca;
    bool starts;
  };
  struct BlockState {
    std::vector<Marker> markers;
    Set live = 0; ///< on some way into it
    bool reached = false;
  };

  void addMarker(const llvm::LifetimeIntrinsic& marker, unsigned alloca) {
    const bool starts = marker.getIntrinsicID() == llvm::Intrinsic::lifetime_start;
    blocks_[marker.getParent()].markers.push_back({&marker, alloca, starts});
    started_ |= Set{starts} << alloca;
  }

  Set pass(const BlockState& block) {
    Set live = block.live;
    for (const Marker& marker : block.markers) {
      const Set self = Set{1} << marker.alloca;
      live = marker.starts ? live | self : live & ~self;
      if (!marker.starts)
        continue;
      conflicts_[marker.alloca] |= live;
      for (Set others = live; others != 0; others &= others - 1)
        conflicts_[std::countr_zero(others)] |= self;
    }
    return live;
  }

  /// A block comes up again only when its set has grown.
  void propagate(const llvm::BasicBlock* entry) {
    for (std::vector<const llvm::BasicBlock*> pending{entry}; !pending.empty();) {
      const llvm::BasicBlock* block = pending.back();
      pending.pop_back();
      const Set live = pass(blocks_[block]);
      for (const llvm::BasicBlock* succ : llvm::successors(block)) {
        BlockState& state = blocks_[succ];
        if (!std::exchange(state.reached, true) || (live & ~state.live) != 0)
          pending.push_back(succ);
        state.live |= live;
      }
    }
  }

  llvm::DenseMap<const llvm::BasicBlock*, BlockState> blocks_;
  std::array<Set, kMostShared> conflicts_{};
  Set started_ = 0;
};

} // namespace

std::vector<std::vector<const llvm::AllocaInst*>> findOverlays(std::span<const llvm::AllocaInst* const> allocas) {
  const Conflicts conflicts(allocas.first(std::min(allocas.size(), kMostShared)));
  std::vector<std::vector<const llvm::AllocaInst*>> overlays;
  std::vector<Set> members;
  for (size_t index = 0; index < allocas.size(); ++index) {
    const Set rivals = conflicts.of(index);
    const size_t overlay =
        rivals == kAll ? members.size()
                       : std::ranges::find_if(members, [&](Set set) { return (set & rivals) == 0; }) - members.begin();
    if (overlay == members.size()) {
      overlays.emplace_back();
      members.push_back(0);
    }
    overlays[overlay].push_back(allocas[index]);
    members[overlay] |= rivals == kAll ? kAll : Set{1} << index;
  }
  return overlays;
}

} // namespace swell::import
