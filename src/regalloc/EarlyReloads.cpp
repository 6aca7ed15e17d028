#include "regalloc/EarlyReloads.h"

#include "target/Costs.h"

#include "llvm/ADT/STLExtras.h"

namespace swell::regalloc {
namespace {

using namespace ir;

/// At most one register in so many holds a value that waits for its use.
constexpr unsigned kRegistersPerEarlyReload = 8;
/// In instructions.
constexpr unsigned kNeighbourSearch = 32, kRetryDelay = 3;

} // namespace

unsigned EarlyReloads::cyclesOf(unsigned index) const {
  const Inst& inst = *insts_[index];
  return inst.isMachine() ? issueCostOf(state_.fn.target, toOpcode(inst.op)).issue : 0;
}

bool EarlyReloads::isInSlot(const Value& value) const {
  return state_.cls.has(value) && state_.file.regOf(value.id()) == kNoReg &&
         state_.lives.of(value.id()).start <= state_.now && !state_.lives.isConstant(value.id());
}

/// The parts of a tile that are read one by one come back together, in few accesses and as a tile.
EarlyReloads::Tuple EarlyReloads::withNeighbours(Value value) const {
  const Chooser::Request own = state_.chooser.requestFor({&value, 1});
  if (own.group == nullptr || own.group->width < kWideGroup)
    return {value};
  const unsigned first = own.offset / kTile * kTile;
  Tuple tile(std::min(kTile, own.group->width - first), Value::undef());
  for (const Inst* inst : insts_.subspan(cursor_, std::min<size_t>(kNeighbourSearch, insts_.size() - cursor_)))
    for (const Value& operand : inst->operands())
      if (isInSlot(operand))
        if (const Chooser::Request other = state_.chooser.requestFor({&operand, 1});
            other.group == own.group && other.offset - first < tile.size())
          tile[other.offset - first] = operand.plain();
  tile[own.offset - first] = value;
  return llvm::count_if(tile, [](Value slot) { return slot.isTemp(); }) > 1 ? tile : Tuple{value};
}

/// False if there is no room yet.
bool EarlyReloads::reload(std::span<const Value> slots) {
  const auto isSpilled = [&](const Value& slot) { return isInSlot(slot); };
  if (slots[0].fixed || llvm::none_of(slots, isSpilled))
    return true;
  if (waiting_.size() - served_ >= state_.supply.capacity() / kRegistersPerEarlyReload)
    return false;
  Tuple tuple;
  if (slots.size() == 1)
    tuple = withNeighbours(slots[0].plain());
  else
    for (const Value& slot : slots)
      tuple.push_back(isInSlot(slot) || (slot.isTemp() && state_.file.regOf(slot.id()) != kNoReg) ? slot.plain()
                                                                                                  : Value::undef());
  for (Value& slot : llvm::drop_begin(tuple))
    slot.joined = true;
  const size_t count = llvm::count_if(tuple, isSpilled);
  if (!gatherEarly(state_, tuple, state_.lives.timeOf(state_.block, cursor_)))
    return false;
  state_.moves.insertBefore(state_.block, index_);
  waiting_.insert(waiting_.end(), count, cursor_);
  return true;
}

void EarlyReloads::runBefore(unsigned index) {
  for (; index_ < index && index_ < cursor_; ++index_)
    cyclesAhead_ -= cyclesOf(index_);
  index_ = index;
  cursor_ = std::max(cursor_, index);
  while (served_ < waiting_.size() && waiting_[served_] < index)
    ++served_;
  if (index < retryAt_ && cursor_ > index)
    return;

  // The instruction's own operands are then still to be used.
  state_.advanceTo(state_.block, state_.lives.timeOf(state_.block, index) - 1);
  const unsigned latency = issueCostOf(state_.fn.target, Opcode::buffer_load_b32).latency;
  for (; cursor_ < insts_.size() && cyclesAhead_ < latency && insts_[cursor_]->op != Op::Call;
       cyclesAhead_ += cyclesOf(cursor_++)) {
    bool hasRoom = true;
    forEachTuple(insts_[cursor_]->operands(),
                 [&](std::span<const Value> slots) { hasRoom = hasRoom && reload(slots); });
    if (!hasRoom) {
      retryAt_ = index + kRetryDelay;
      return;
    }
  }
}

} // namespace swell::regalloc
