#include "regalloc/State.h"

#include "support/Error.h"

#include <algorithm>

namespace swell::regalloc {

using namespace ir;

State::State(Function& fn, Bank registerFile, const Limits& limits)
    : fn(fn), cls(fn, registerFile), lives(fn, cls),
      supply(limits.reserved, std::max(std::min(limits.free, limits.hard), lives.fixedTop()), limits.hard),
      file(cls, fn.values.size()), chooser(fn, cls, lives, file, supply), costs(fn, cls, lives, file),
      moves(fn, cls, lives), limits_(limits), entries_(fn.blocks.size()), exits_(fn.blocks.size()) {
  while (supply.capacity() < lives.pressure() && supply.canGrow())
    grow();
}

void State::grow() {
  constexpr unsigned kAgprStep = 16;
  const unsigned needed = supply.limit() + 1 + limits_.addedLater;
  const unsigned step = cls.file() == Bank::Agpr
                            ? needed + kAgprStep - 1
                            : std::max(needed, fn.target.vgprsForWaves(fn.target.wavesWithVgprs(needed)));
  supply.raiseTo(std::min(step - limits_.addedLater, supply.hardLimit()));
}

void State::exceedBudget() {
  if (supply.limit() >= limits_.ceiling)
    unsupported("an instruction that needs more registers than there are");
  supply.raiseTo(supply.limit() + 1);
}

Index State::birthplaceOf(ValueId id) {
  const Inst* phi = spillsTiles() ? costs.carrierOf(id) : nullptr;
  if (phi == nullptr || fn.blocks[phi->block].loop != fn.blocks[block].loop)
    return kNoReg;
  const Value& carried = phi->results()[0];
  const bool isSuperseded = lives.of(carried.id()).end <= now;
  return !carried.kill && !spill::isSlot(carried.reg) && isSuperseded ? cls.index(carried.reg) : kNoReg;
}

State::Range State::save(Time exceptBornAt) {
  const auto first = static_cast<uint32_t>(residents_.size());
  file.forEachValue([&](ValueId id) {
    if (exceptBornAt == kNever || lives.of(id).start != exceptBornAt)
      residents_.push_back({id, static_cast<uint16_t>(file.regOf(id)), file.isStored(id)});
  });
  return {first, static_cast<uint32_t>(residents_.size()) - first};
}

void State::saveExit() {
  const auto inheritsDirectly = [&](BlockId succ) { return succ == cls.after(block) && cls.preds(succ).size() == 1; };
  if (!std::ranges::all_of(cls.succs(block), inheritsDirectly))
    exits_[block] = save(kNever);
}

void State::saveEntry() { entries_[block] = save(lives.startOf(block)); }

/// A value from outside the current loop is stored on the way in, by having the header ask for that.
bool State::storeBeforeLoop(ValueId id) {
  if (isStoredAround(id, block))
    return true;
  const uint32_t outermost = lives.outermostLoopWithout(id, block);
  if (outermost == kNone || lives.isRedefined(id))
    return false;
  for (Resident& resident : entryOf(fn.loops[outermost].header))
    resident.stored |= resident.id == id;
  storedBeforeLoop_[id] = outermost;
  return true;
}

void State::spill(ValueId id) {
  const Location from = locationOf(id);
  const bool wasStored = file.isStored(id);
  spillOnEdges(id);
  if (!wasStored && !storeBeforeLoop(id))
    moves.add(Location::slot(id), from, cls.width(id));
}

void State::spillOnEdges(ValueId id) {
  storedBeforeLoop_.resize(fn.values.size(), kNone);
  file.release(id);
  file.setStored(id, true);
}

} // namespace swell::regalloc
