#include "regalloc/Affinity.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace swell::regalloc {
namespace {

using namespace ir;

/// Overlapping tuples could otherwise chain into a row that fits nowhere.
constexpr int kMaxGroupWidth = 32;

class AffinityFinder {
public:
  AffinityFinder(const Function& fn, const RegisterClass& cls, const Lifetimes& lives)
      : fn_(fn), cls_(cls), lives_(lives), webs_(fn.values.size()) {
    for (ValueId id : lives.definitions())
      webs_[id] = {.parent = id, .span = lives.of(id)};
  }

  Affinity run() {
    for (const Lifetimes::Site& site : lives_.sites())
      collectConstraints(site);
    for (BlockId id = fn_.blocks.size(); id-- > 0;)
      if (cls_.preds(id).size() > 1)
        joinPhis(id);
    for (const Lifetimes::Site& site : lives_.sites())
      joinDonors(*site.inst);

    // The hottest tuples go first, and otherwise the earliest.
    std::ranges::reverse(tuples_);
    if (!fn_.loops.empty())
      std::ranges::sort(
          tuples_, {}, [](const Tuple& tuple) { return std::tuple(~tuple.loopDepth, tuple.time, tuple.slots.data()); });
    for (const Tuple& tuple : tuples_)
      if (!isLaidOut(tuple))
        layOut(tuple);
    return publish();
  }

private:
  /// A node of a union-find forest. All but `parent` and `lastEdge` count only at a root.
  struct Web {
    ValueId parent = kNone;
    Interval span;
    uint32_t row = kNone;
    int8_t offset = 0;
    bool constrained = false; ///< has a phi, a tuple's slot or a fixed slot
    bool shared = false;      ///< has several values
    BlockId phiBlock = kNone;
    uint32_t birthplaces = kNone; ///< an index into `birthplaces_`
    uint32_t lastEdge = kNone;    ///< on which a phi took this value
  };

  /// A group in the making: also a node of a forest, whose place 0 is its parent's place `shift`.
  struct Row {
    uint32_t parent;
    int shift = 0;
    int first = 0; ///< the number of `places[0]`
    int alignment = 1, phase = 0;
    llvm::SmallVector<Interval, 4> places;
    uint32_t group = kNone;

    int last() const { return first + static_cast<int>(places.size()); }
  };

  struct Position {
    uint32_t row;
    int offset;
    bool operator==(const Position&) const = default;
  };

  struct Tuple {
    std::span<const Value> slots;
    Time time;
    unsigned loopDepth;
  };

  ValueId rootOf(ValueId id) {
    while (webs_[id].parent != id)
      id = webs_[id].parent = webs_[webs_[id].parent].parent;
    return id;
  }
  Web& webOf(Value value) { return webs_[rootOf(value.id())]; }

  /// `into` keeps its root.
  void join(Value into, Value other) {
    Web &kept = webOf(into), &merged = webOf(other);
    if (&kept == &merged || cls_.width(into.id()) != cls_.width(other.id()))
      return;
    merged.parent = kept.parent;
    kept.span.cover(merged.span);
    kept.constrained |= merged.constrained;
    kept.shared = true;
  }

  /// Values that are born in one block and outlive it are live together, and so their webs are rivals.
  void joinUnlessRivals(Value into, Value other) {
    Web &kept = webOf(into), &merged = webOf(other);
    if (&kept == &merged)
      return;
    uint32_t larger = birthplacesOf(kept, into), smaller = birthplacesOf(merged, other);
    if (birthplaces_[larger].size() < birthplaces_[smaller].size())
      std::swap(larger, smaller);
    if (llvm::any_of(birthplaces_[smaller], [&](BlockId block) { return birthplaces_[larger].contains(block); }))
      return;
    birthplaces_[larger].insert_range(birthplaces_[smaller]);
    kept.birthplaces = larger;
    join(into, other);
  }

  /// `member` is the first of its web to be asked about, if any is.
  uint32_t birthplacesOf(Web& web, Value member) {
    if (web.birthplaces == kNone) {
      web.birthplaces = birthplaces_.size();
      birthplaces_.emplace_back();
      if (const BlockId block = fn_.defOf(member)->block; lives_.liveOut(block).contains(member.id()))
        birthplaces_.back().insert(block);
    }
    return web.birthplaces;
  }

  void collectConstraints(const Lifetimes::Site& site) {
    const Inst& inst = *site.inst;
    const auto collect = [&](std::span<const Value> slots) {
      const auto member = std::ranges::find_if(slots, [&](const Value& slot) { return cls_.has(slot); });
      if (member == slots.end() || (slots.size() == 1 && !member->fixed))
        return;
      for (const Value& slot : slots)
        if (slot.isTemp())
          webOf(slot).constrained = true;
      if (slots.size() > 1 && slots.size() <= kMaxGroupWidth)
        tuples_.push_back({slots, site.time, site.loopDepth});
    };
    forEachTuple(inst.results(), collect);
    forEachTuple(inst.operands(), collect);

    unsigned tied = 0;
    for (const Value& operand : inst.operands()) {
      const Value* result = operand.tied ? &inst.results()[tied++] : nullptr;
      if (!cls_.has(operand))
        continue;
      if (operand.fixed)
        fixedUses_.push_back(operand);
      else if (result != nullptr && operand.kill && result->isTemp())
        join(*result, operand);
    }
  }

  /// No web gets two phis of one block, nor a value that lives on beside the phi.
  void joinPhis(BlockId id) {
    const std::span<Inst* const> phis = fn_.blocks[id].phis();
    for (const Inst* phi : phis) {
      if (cls_.has(phi->result())) {
        webOf(phi->result()).phiBlock = id;
        webOf(phi->result()).constrained = true;
      }
    }
    const ValueSet liveIn = lives_.liveIn(id);
    const BlockList& preds = cls_.preds(id);
    const bool backEdgeLast = preds.back() >= id;
    for (unsigned step = 0; step < preds.size(); ++step, ++edge_) {
      for (const Inst* phi : phis) {
        if (!cls_.has(phi->result()))
          continue;
        const Value operand = phi->operand(backEdgeLast ? preds.size() - 1 - step : step);
        if (operand.isTemp() && webOf(operand).phiBlock != id && !liveIn.contains(operand.id()) &&
            std::exchange(webs_[operand.id()].lastEdge, edge_) != edge_)
          joinUnlessRivals(phi->result(), operand);
      }
    }
  }

  /// A value with no wishes of its own is born where its successor wants to be.
  void joinDonors(const Inst& inst) {
    for (unsigned i = 0; i < inst.numResults; ++i)
      if (const Value* donor = donorOf(inst, i); donor != nullptr && cls_.has(*donor) && cls_.has(inst.result(i)))
        if (donor->kill && !webOf(*donor).constrained && webOf(inst.result(i)).constrained)
          join(inst.result(i), *donor);
  }

  Position resolve(Position position) {
    while (rows_[position.row].parent != position.row) {
      Row& row = rows_[position.row];
      const Row& parent = rows_[row.parent];
      row.shift += parent.shift;
      row.parent = parent.parent;
      position = {row.parent, position.offset + row.shift};
    }
    return position;
  }
  Position positionOf(const Web& web) { return resolve({web.row, web.offset}); }

  bool isLaidOut(const Tuple& tuple) {
    std::optional<Position> start;
    for (const auto& [index, slot] : llvm::enumerate(tuple.slots)) {
      if (!slot.isTemp() || webOf(slot).row == kNone)
        return false;
      Position position = positionOf(webOf(slot));
      position.offset -= static_cast<int>(index);
      if (start.value_or(position) != position)
        return false;
      start = position;
    }
    return rows_[start->row].alignment >= static_cast<int>(cls_.alignment(tuple.slots.size()));
  }

  uint32_t addRow(unsigned width) {
    const auto id = static_cast<uint32_t>(rows_.size());
    rows_.push_back({.parent = id, .alignment = static_cast<int>(cls_.alignment(width))});
    rows_.back().places.resize(width);
    return id;
  }

  /// Gives the tuple a row, and merges into that the rows in which its values already are. The place of a value that
  /// must stay elsewhere is kept free for its copy.
  void layOut(const Tuple& tuple) {
    const uint32_t id = addRow(tuple.slots.size());
    for (const auto& [index, slot] : llvm::enumerate(tuple.slots)) {
      if (slot.isTemp() && webOf(slot).row == kNone) {
        Web& web = webOf(slot);
        web.row = id;
        web.offset = static_cast<int8_t>(index);
        rows_[id].places[index] = web.span;
      }
    }
    for (const auto& [index, slot] : llvm::enumerate(tuple.slots)) {
      if (!slot.isTemp())
        continue;
      const Position wanted = resolve({id, static_cast<int>(index)}), actual = positionOf(webOf(slot));
      if (actual != wanted && (actual.row == wanted.row || !merge(actual, wanted)))
        copies_.emplace_back(wanted, tuple.time - 1);
    }
  }

  /// Makes two places one, if no lifetimes collide.
  bool merge(Position into, Position from) {
    Row &kept = rows_[into.row], &merged = rows_[from.row];
    const int shift = into.offset - from.offset;
    const int first = std::min(kept.first, merged.first + shift), last = std::max(kept.last(), merged.last() + shift);
    const int phase = (merged.phase - shift) & (merged.alignment - 1);
    if (last - first > kMaxGroupWidth || ((phase - kept.phase) & (std::min(kept.alignment, merged.alignment) - 1)) != 0)
      return false;

    llvm::SmallVector<Interval, 4> places(last - first);
    std::ranges::copy(kept.places, places.begin() + (kept.first - first));
    Interval* place = &places[merged.first + shift - first];
    for (Interval span : merged.places) {
      if (place->overlaps(span))
        return false;
      place++->cover(span);
    }
    kept.places = std::move(places);
    kept.first = first;
    if (merged.alignment > kept.alignment) {
      kept.alignment = merged.alignment;
      kept.phase = phase;
    }
    merged.parent = into.row;
    merged.shift = shift;
    return true;
  }

  uint32_t publishPlace(Position position, Affinity& affinity) {
    position = resolve(position);
    Row& row = rows_[position.row];
    if (row.group == kNone) {
      row.group = affinity.groups.size();
      affinity.groups.push_back({.firstPlace = static_cast<uint32_t>(affinity.places.size()),
                                 .width = static_cast<uint8_t>(row.places.size()),
                                 .alignment = static_cast<uint8_t>(row.alignment),
                                 .phase = static_cast<uint8_t>((row.phase + row.first) & (row.alignment - 1))});
      for (Interval span : row.places)
        affinity.places.push_back({.group = row.group, .end = span.end});
    }
    return affinity.groups[row.group].firstPlace + position.offset - row.first;
  }

  Affinity publish() {
    Affinity affinity;
    affinity.members.resize(webs_.size());
    for (ValueId id : lives_.definitions()) {
      Affinity::Member& member = affinity.members[id];
      member.web = rootOf(id);
      Web& web = webs_[member.web];
      if (web.row == kNone && (web.shared || web.constrained)) {
        web.row = addRow(cls_.width(id));
        rows_.back().places[0] = web.span;
      }
      if (web.row == kNone)
        continue;
      member.place = publishPlace({web.row, web.offset}, affinity);
      member.successor = std::exchange(affinity.places[member.place].wanted, lives_.of(id).start);
    }
    for (const auto& [position, time] : copies_)
      if (Affinity::Place& place = affinity.places[publishPlace(position, affinity)]; place.wanted == kNever)
        place.wanted = time, place.end = time + 1;
    for (const Value& use : fixedUses_) {
      const uint32_t place = affinity.members[use.id()].place;
      Affinity::Group& group = affinity.groups[affinity.places[place].group];
      const Index base = cls_.index(use.reg) - (place - group.firstPlace);
      if (base < kMaxRegisters && base + group.width <= kMaxRegisters && group.allows(base))
        group.base = static_cast<uint16_t>(base);
    }
    return affinity;
  }

  const Function& fn_;
  const RegisterClass& cls_;
  const Lifetimes& lives_;
  std::vector<Web> webs_;
  std::vector<llvm::SmallDenseSet<BlockId, 4>> birthplaces_;
  std::vector<Row> rows_;
  std::vector<Tuple> tuples_;
  std::vector<Value> fixedUses_;
  std::vector<std::pair<Position, Time>> copies_;
  uint32_t edge_ = 0;
};

} // namespace

Affinity findAffinity(const Function& fn, const RegisterClass& cls, const Lifetimes& lives) {
  return AffinityFinder(fn, cls, lives).run();
}

} // namespace swell::regalloc
