// The scalar cache does not see vector stores, so it may serve a load only if no store to the location can have
// happened since the kernel began. All waves run the same code in the same order of blocks, so that is a question of
// position.
#include "opt/Passes.h"

#include "analysis/Aliasing.h"

#include <array>

namespace swell::opt {
namespace {

using namespace ir;

/// Counts instructions in order, but stands still in a loop, where anything may come before anything else.
using Time = uint32_t;
constexpr Time kNever = kNone;

class History {
public:
  History() { firstStore_.fill(kNever); }

  void note(const Inst& inst, Time now) {
    if (inst.op == Op::fence) {
      noteFence(Fence::unpack(inst.mods.imm), now);
    } else if (inst.op == Op::Call || inst.op == Op::Assembly) {
      // Unseen code may store anything, and then meet the other waves at a barrier.
      noteStore(0, now);
      lastRelease_ = now;
    } else if (inst.hasEffect(effect::Stores) && (regionsOf(inst.access.space) & region::Global) != 0) {
      noteStore(inst.access.object, now);
    }
  }

  bool isClobbered(uint8_t object, Time now) const {
    // Another wave's stores are visible after a barrier, and it may have come there by a later branch.
    const Time horizon = now >= firstAcquire_ ? std::max(now, lastRelease_) : now;
    return (object == 0 ? firstOfAll_ : std::min(firstStore_[0], firstStore_[object])) <= horizon;
  }

private:
  void noteStore(uint8_t object, Time now) {
    firstStore_[object] = std::min(firstStore_[object], now);
    firstOfAll_ = std::min(firstOfAll_, now);
  }

  void noteFence(Fence fence, Time now) {
    if (!fence.global)
      return;
    if (fence.release)
      lastRelease_ = now;
    if (fence.acquire)
      firstAcquire_ = std::min(firstAcquire_, now);
    // Other kernels and the host may have stored anything.
    if (fence.acquire && fence.scope > Scope::Workgroup)
      noteStore(0, now);
  }

  std::array<Time, 256> firstStore_; ///< by object
  Time firstOfAll_ = kNever, firstAcquire_ = kNever, lastRelease_ = 0;
};

} // namespace

void findUnclobberedLoads(Function& fn) {
  // A caller may have stored anything.
  if (!fn.isEntryPoint())
    return;
  History history;
  std::vector<std::pair<Inst*, Time>> loads;
  Time now = 0;
  for (const Block& block : fn.blocks) {
    for (Inst* inst : block.insts) {
      now += block.loop == kNone ? 1 : 0;
      if ((inst->effects() & ~effect::Convergent) != effect::Loads)
        history.note(*inst, now);
      else if (inst->access.space == Space::Global || inst->access.space == Space::Image)
        loads.emplace_back(inst, now);
    }
  }
  for (auto [load, time] : loads)
    load->access.unclobbered |= !history.isClobbered(load->access.object, time);
}

} // namespace swell::opt
