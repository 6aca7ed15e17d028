#include "regalloc/MoveLog.h"

#include "support/Error.h"

#include <algorithm>
#include <queue>
#include <set>

namespace swell::regalloc {
namespace {

using namespace ir;

template <class T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

/// So many slots are stored or reloaded by one access.
constexpr unsigned kRun = 4;

/// Values that follow each other in one slot.
struct Tenancy {
  Interval span;
  unsigned width;
  uint32_t origin;
  uint32_t slot = 0;
};

/// A linear scan over tenancies that are sorted by their starts. Those that are stored together get a run of slots.
class SlotPacker {
public:
  explicit SlotPacker(uint32_t& slots) : slots_(slots) {}

  void pack(std::span<Tenancy> tenancies) {
    while (!tenancies.empty()) {
      for (; !active_.empty() && std::get<0>(active_.top()) <= tenancies[0].span.start; active_.pop())
        release(std::get<1>(active_.top()), std::get<2>(active_.top()));
      const std::span<Tenancy> run = tenancies.first(startsRun(tenancies) ? kRun : 1);
      uint32_t slot = take(run.size() * run[0].width);
      for (Tenancy& tenancy : run)
        active_.emplace(tenancy.span.end, tenancy.slot = slot++, tenancy.width);
      tenancies = tenancies.subspan(run.size());
    }
  }

private:
  static bool startsRun(std::span<const Tenancy> rest) {
    for (unsigned i = 0; i < kRun; ++i)
      if (i == rest.size() || rest[i].width != 1 || rest[i].span.start != rest[0].span.start ||
          rest[i].origin != rest[0].origin + i)
        return false;
    return true;
  }

  void release(uint32_t first, unsigned width) {
    for (uint32_t slot = first; slot < first + width; ++slot)
      vacant_.insert(slot);
  }

  /// The first fit among the lowest few.
  uint32_t take(unsigned width) {
    constexpr unsigned kMostTried = 64;
    auto first = vacant_.begin(), next = first;
    unsigned length = 0;
    for (unsigned tried = 0; next != vacant_.end() && length < width && tried < kMostTried; ++next, ++length, ++tried)
      if (*next != *first + length)
        first = next, length = 0;
    if (length < width && (length == 0 || *first + length != slots_))
      return std::exchange(slots_, slots_ + width);
    const uint32_t slot = *first;
    vacant_.erase(first, next);
    slots_ += width - length;
    return slot;
  }

  uint32_t& slots_;
  MinHeap<std::tuple<Time, uint32_t, unsigned>> active_; ///< the end, the slot and the width
  std::set<uint32_t> vacant_;
};

} // namespace

Reg spillSlot(bool vector, uint32_t number) {
  // The margin leaves room for the second half of a pair.
  const uint32_t slot = (vector ? spill::kVector0 : spill::kScalar0) + number;
  if (slot + 2 > (vector ? spill::kEnd : spill::kVector0))
    unsupported("a function with more than " + std::to_string(number) + " spilled values at once");
  return static_cast<Reg>(slot);
}

void MoveLog::insertBefore(BlockId block, unsigned index) {
  const size_t first = insertions_.empty() ? 0 : insertions_.back().end;
  if (first != transfers_.size())
    insertions_.push_back({block, index, first, transfers_.size()});
}

MoveLog::Stay& MoveLog::stayOf(ValueId id) {
  stayOf_.resize(fn_.values.size(), kNone);
  if (stayOf_[id] == kNone) {
    stayOf_[id] = stays_.size();
    stays_.push_back({id, lives_.isRedefined(id) ? lives_.of(id) : Interval()});
  }
  return stays_[stayOf_[id]];
}

void MoveLog::noteStore(ValueId id, Location from) {
  Stay& stay = stayOf(id);
  if (now_ < stay.span.start)
    stay.origin = from.payload;
  stay.span.cover({now_, now_ + 1});
}

/// What comes from outside a loop is reloaded in every round.
void MoveLog::noteReload(ValueId id) {
  const uint32_t loop = lives_.outermostLoopWithout(id, block_);
  stayOf(id).span.cover({now_, (loop == kNone ? now_ : lives_.endOf(fn_.loops[loop].latch)) + 1});
}

void MoveLog::assignSlots(const Chooser& chooser, uint32_t& slots) {
  if (stays_.empty())
    return;
  std::ranges::sort(stays_, {}, [](const Stay& stay) { return std::tuple(stay.span.start, stay.origin, stay.id); });
  std::vector<Tenancy> tenancies;
  std::vector<uint32_t> tenancyOf, tenancyOfWeb(fn_.values.size(), kNone);
  for (const Stay& stay : stays_) {
    uint32_t& ofWeb = tenancyOfWeb[chooser.webOf(stay.id)];
    if (ofWeb != kNone && tenancies[ofWeb].span.end <= stay.span.start) {
      tenancies[ofWeb].span.cover(stay.span);
    } else {
      ofWeb = tenancies.size();
      tenancies.push_back({stay.span, cls_.width(stay.id), stay.origin});
    }
    tenancyOf.push_back(ofWeb);
  }
  SlotPacker(slots).pack(tenancies);
  for (uint32_t i = 0; i < stays_.size(); ++i) {
    stayOf_[stays_[i].id] = i;
    stays_[i].slot = spillSlot(cls_.isVector(), tenancies[tenancyOf[i]].slot);
  }
}

Value MoveLog::resolve(Location location, unsigned part) const {
  if (location.kind == Location::Kind::Constant)
    return Value::constant(location.payload);
  const Reg first =
      location.kind == Location::Kind::Slot ? stays_[stayOf_[location.payload]].slot : cls_.reg(location.payload);
  return Value::physical(first + part);
}

/// Null if nothing moves after all.
Inst* MoveLog::createMove(const Insertion& insertion) {
  llvm::SmallVector<Value, 16> results, operands;
  for (const Transfer& transfer : std::span(transfers_).subspan(insertion.first, insertion.end - insertion.first)) {
    for (unsigned part = 0; part < transfer.width; ++part) {
      if (const Value to = resolve(transfer.to, part), from = resolve(transfer.from, part); to != from) {
        results.push_back(to);
        operands.push_back(from);
      }
    }
  }
  return results.empty() ? nullptr : &fn_.create(Op::Move, results, operands);
}

void MoveLog::finish(const Chooser& chooser, uint32_t& slots) {
  assignSlots(chooser, slots);
  for (Inst* phi : spilledPhis_)
    phi->results()[0].reg = stayOf(phi->result().id()).slot;

  std::ranges::sort(insertions_, {}, [](const Insertion& at) { return std::tuple(at.block, at.index, at.first); });
  std::vector<Inst*> old;
  for (auto insertion = insertions_.begin(); insertion != insertions_.end();) {
    const BlockId block = insertion->block;
    old.clear();
    old.swap(fn_.blocks[block].insts);
    for (unsigned index = 0; index < old.size(); ++index) {
      for (; insertion != insertions_.end() && insertion->block == block && insertion->index == index; ++insertion) {
        if (Inst* move = createMove(*insertion)) {
          move->location = old[index]->location;
          fn_.append(block, *move);
        }
      }
      fn_.blocks[block].insts.push_back(old[index]);
    }
  }
}

} // namespace swell::regalloc
