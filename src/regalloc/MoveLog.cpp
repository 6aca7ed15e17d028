#include "regalloc/MoveLog.h"

#include "support/Error.h"

#include <algorithm>
#include <queue>

namespace swell::regalloc {
namespace {

using namespace ir;

template <class T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

/// Values that follow each other in one slot.
struct Tenancy {
  Interval span;
  unsigned width;
  uint32_t slot = 0;
};

/// A linear scan over tenancies that are sorted by their starts.
void packTenancies(std::span<Tenancy> tenancies, uint32_t& slots) {
  MinHeap<std::pair<Time, const Tenancy*>> active;
  std::array<MinHeap<uint32_t>, 2> vacantByWidth;
  for (Tenancy& tenancy : tenancies) {
    for (; !active.empty() && active.top().first <= tenancy.span.start; active.pop())
      vacantByWidth[active.top().second->width - 1].push(active.top().second->slot);
    if (MinHeap<uint32_t>& vacant = vacantByWidth[tenancy.width - 1]; vacant.empty()) {
      tenancy.slot = std::exchange(slots, slots + tenancy.width);
    } else {
      tenancy.slot = vacant.top();
      vacant.pop();
    }
    active.emplace(tenancy.span.end, &tenancy);
  }
}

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

/// In the order of their births.
std::vector<ValueId> MoveLog::spilledValues() const {
  std::vector<ValueId> values;
  for (const Transfer& transfer : transfers_)
    for (Location location : {transfer.to, transfer.from})
      if (location.kind == Location::Kind::Slot)
        values.push_back(location.payload);
  for (const Inst* phi : spilledPhis_)
    values.push_back(phi->result().id());
  std::ranges::sort(values, {}, [&](ValueId id) { return std::pair(lives_.of(id).start, id); });
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

void MoveLog::assignSlots(const Chooser& chooser, uint32_t& slots) {
  const std::vector<ValueId> values = spilledValues();
  if (values.empty())
    return;
  std::vector<Tenancy> tenancies;
  std::vector<uint32_t> tenancyOf, tenancyOfWeb(fn_.values.size(), kNone);
  for (ValueId id : values) {
    uint32_t& ofWeb = tenancyOfWeb[chooser.webOf(id)];
    if (ofWeb != kNone && tenancies[ofWeb].span.end <= lives_.of(id).start) {
      tenancies[ofWeb].span.cover(lives_.of(id));
    } else {
      ofWeb = tenancies.size();
      tenancies.push_back({lives_.of(id), cls_.width(id)});
    }
    tenancyOf.push_back(ofWeb);
  }
  packTenancies(tenancies, slots);
  slotOf_.resize(fn_.values.size());
  for (size_t i = 0; i < values.size(); ++i)
    slotOf_[values[i]] = spillSlot(cls_.isVector(), tenancies[tenancyOf[i]].slot);
}

Value MoveLog::resolve(Location location, unsigned part) const {
  if (location.kind == Location::Kind::Constant)
    return Value::constant(location.payload);
  const Reg first = location.kind == Location::Kind::Slot ? slotOf_[location.payload] : cls_.reg(location.payload);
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
    phi->results()[0].reg = slotOf_[phi->result().id()];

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
