// Fills the cycles in which an instruction waits for its operands with later ones that need not.
//
// It follows a wave down the block. The oldest instruction goes next unless it would stall; then the oldest of the next
// 64 that would not goes in its place, if there are registers for its results. Memory accesses keep their order.
#pragma once

#include "schedule/Nodes.h"
#include "schedule/Pressure.h"

#include <array>

namespace swell::sched {

class Interleaver {
public:
  Interleaver(const ir::Function& fn, const PressureMeter& meter, Pressure limit)
      : target_(fn.target), meter_(meter), limit_(limit), values_(fn.values.size()) {}

  void run(ir::BlockId block, std::vector<ir::Inst*>& insts, std::span<const Pressure> profile);

private:
  static constexpr uint32_t kWindow = 64;
  /// A set of nodes in the window: bit n stands for the one whose index leaves n when divided by its size.
  using Set = uint64_t;
  static Set setOf(uint32_t index) { return Set{1} << index % kWindow; }

  struct Entry {
    Set preds = 0, succs = 0;
    uint32_t readyAt = 0;
    Pressure base;  ///< where it stood
    Pressure ahead; ///< what it has added until then, by going early
  };
  struct ValueState {
    uint32_t definer = ir::kNone; ///< the node, while that is in the window and has not been issued
    uint32_t readyAt = 0;
    uint32_t usesLeft = 0;
  };

  Entry& entryOf(uint32_t index) { return window_[index % kWindow]; }
  void admit(uint32_t index, Pressure base);
  uint32_t choose();
  Pressure growthOf(const Node& node) const;
  void issue(uint32_t index);

  const Target& target_;
  const PressureMeter& meter_;
  Pressure limit_, ahead_;
  std::vector<ValueState> values_;
  std::vector<Node> nodes_;
  std::array<Entry, kWindow> window_;
  ValueSet liveOut_;
  Set pending_ = 0, ready_ = 0;
  Set barrier_ = 0, access_ = 0; ///< the latest of each
  uint32_t oldest_ = 0, now_ = 0;
  std::vector<ir::Inst*> order_;
};

} // namespace swell::sched
