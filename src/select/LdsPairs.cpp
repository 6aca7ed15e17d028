#include "select/LdsPairs.h"

#include "analysis/Aliasing.h"
#include "ir/LdsCopies.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace swell::isel {

using namespace ir;

namespace {

/// An access moves over at most so many instructions, which its data then stays live across.
constexpr unsigned kMaxDistance = 64;
constexpr unsigned kMaxCandidates = 16;
constexpr int32_t kOffsetSteps = 256, kLongStride = 64;

struct PairRow {
  Op single, pair, stridedPair;
};

constexpr PairRow kPairs[] = {
    {Op::ds_load_b32, Op::ds_load_2addr_b32, Op::ds_load_2addr_stride64_b32},
    {Op::ds_load_b64, Op::ds_load_2addr_b64, Op::ds_load_2addr_stride64_b64},
    {Op::ds_store_b32, Op::ds_store_2addr_b32, Op::ds_store_2addr_stride64_b32},
    {Op::ds_store_b64, Op::ds_store_2addr_b64, Op::ds_store_2addr_stride64_b64},
};

const PairRow* rowOf(const Inst& inst) {
  if (inst.access.space != Space::Lds || !inst.access.isPlain() || inst.mods.gds)
    return nullptr;
  const PairRow* row = std::ranges::find(kPairs, inst.op, &PairRow::single);
  return row != std::end(kPairs) ? row : nullptr;
}

bool mayOverlap(const Inst& a, const Inst& b) {
  if (!mayAlias(a.access, b.access))
    return false;
  return b.access.space == Space::Flat || b.info().has(trait::TwoOffsets) || b.access.bytes == 0 ||
         a.operand(0) != b.operand(0) ||
         (a.mods.imm < b.mods.imm + b.access.bytes && b.mods.imm < a.mods.imm + a.access.bytes);
}

/// The step in which both offsets can be counted from `origin`.
std::optional<int32_t> stepFor(const Inst& low, const Inst& high, int32_t origin) {
  const int32_t first = low.mods.imm - origin, second = high.mods.imm - origin;
  for (const int32_t step : {int32_t{low.access.bytes}, low.access.bytes * kLongStride})
    if (first >= 0 && first % step == 0 && second % step == 0 && second / step < kOffsetSteps)
      return step;
  return std::nullopt;
}

class Pairing {
public:
  Pairing(Function& fn, BlockId block) : fn_(fn), block_(block) {}

  void run() {
    const std::vector<Inst*> old = std::exchange(fn_.blocks[block_].insts, {});
    for (size_t i = 0; i < old.size(); ++i) {
      Inst& inst = *old[i];
      // Pieces of one wide access belong together, since their data is likely to be one tuple.
      if (rowOf(inst) != nullptr && i + 1 < old.size() && canPair(inst, *old[i + 1]) &&
          old[i + 1]->mods.imm == inst.mods.imm + inst.access.bytes) {
        pass(inst);
        pass(*old[i + 1]);
        out_.push_back({});
        join(inst, *old[++i], out_.size() - 1);
      } else {
        visit(inst);
      }
    }
    for (const Place& place : out_)
      for (Inst* inst : {place.rebase, place.inst})
        if (inst != nullptr)
          fn_.append(block_, *inst);
  }

private:
  struct Place {
    Inst* inst = nullptr;
    Inst* rebase = nullptr; ///< goes before it
  };
  struct Rebase {
    Value base, moved;
    int32_t origin;
    size_t place;
  };

  static bool canPair(const Inst& a, const Inst& b) {
    if (a.op != b.op || rowOf(b) == nullptr || a.operand(0) != b.operand(0) || a.mods.imm == b.mods.imm)
      return false;
    const Inst &low = a.mods.imm < b.mods.imm ? a : b, &high = &low == &a ? b : a;
    return stepFor(low, high, low.mods.imm).has_value();
  }

  /// A load moves up to its partner, and a store down to it.
  void visit(Inst& inst) {
    const bool pairs = rowOf(inst) != nullptr;
    const auto partner = !pairs ? open_.end() : std::ranges::find_if(open_, [&](size_t place) {
      return out_.size() - place <= kMaxDistance && canPair(*out_[place].inst, inst);
    });
    const size_t earlier = partner != open_.end() ? *partner : out_.size();
    if (partner != open_.end())
      open_.erase(partner);
    pass(inst);
    if (earlier == out_.size()) {
      if (pairs && open_.size() == kMaxCandidates)
        open_.erase(open_.begin());
      if (pairs)
        open_.push_back(out_.size());
      out_.push_back({&inst});
      return;
    }
    const Inst& other = *std::exchange(out_[earlier].inst, nullptr);
    if (inst.numResults == 0)
      out_.push_back({});
    join(other, inst, inst.numResults == 0 ? out_.size() - 1 : earlier);
  }

  /// Gives up on the accesses that could no longer meet a partner beyond this instruction.
  void pass(const Inst& inst) {
    if (open_.empty())
      return;
    const uint8_t effects = inst.effects();
    if ((effects & effect::SideEffects) != 0)
      return open_.clear();
    if ((effects & (effect::Loads | effect::Stores)) == 0)
      return;
    const bool storesLds = (effects & effect::Stores) != 0 && (regionsOf(inst.access.space) & region::Lds) != 0;
    llvm::erase_if(open_, [&](size_t place) {
      const Inst& earlier = *out_[place].inst;
      return earlier.numResults == 0 ? mayOverlap(earlier, inst) : storesLds;
    });
  }

  /// A base from which both offsets can be reached: the one they have, one made for an earlier pair, or a new one.
  Rebase baseFor(const Inst& low, const Inst& high, size_t place) {
    const Value base = low.operand(0);
    if (stepFor(low, high, 0))
      return {base, base, 0, 0};
    for (const Rebase& rebase : rebases_)
      if (rebase.base == base && rebase.place <= place && stepFor(low, high, rebase.origin))
        return rebase;
    const int32_t rounded = low.mods.imm - low.mods.imm % (kOffsetSteps * low.access.bytes);
    const int32_t origin = stepFor(low, high, rounded) ? rounded : low.mods.imm;
    if (base.isConstant())
      return {base, Value::constant(base.bits() + origin), origin, 0};
    const Value moved = fn_.addValue(Bank::Vgpr);
    fn_.info(moved).divergent = fn_.isDivergent(base);
    const Value step = Value::constant(origin);
    out_[place].rebase = hasInstruction(fn_.target, Opcode::v_add_nc_u32)
                             ? &fn_.create(Op::v_add_nc_u32, {moved}, {step, base})
                             : &fn_.create(Op::v_add_co_u32, {moved, fn_.addValue(Bank::Mask)}, {step, base});
    if (rebases_.size() == kMaxCandidates)
      rebases_.erase(rebases_.begin());
    return rebases_.emplace_back(Rebase{base, moved, origin, place});
  }

  void join(const Inst& a, const Inst& b, size_t place) {
    const Inst &low = a.mods.imm < b.mods.imm ? a : b, &high = &low == &a ? b : a;
    const Rebase base = baseFor(low, high, place);
    const int32_t step = *stepFor(low, high, base.origin);
    llvm::SmallVector<Value, 6> results, operands{base.moved};
    for (const Inst* half : {&low, &high}) {
      results.append(half->results().begin(), half->results().end());
      operands.append(half->operands().begin() + 1, half->operands().end() - 1);
    }
    for (unsigned i = 1; i < results.size(); ++i)
      results[i].joined = true;
    Inst& pair = fn_.create(step == low.access.bytes ? rowOf(low)->pair : rowOf(low)->stridedPair, results, operands);
    pair.mods.imm = (low.mods.imm - base.origin) / step + (high.mods.imm - base.origin) / step * kOffsetSteps;
    pair.location = a.location;
    pair.access = low.access;
    pair.access.object = a.access.object == b.access.object ? a.access.object : 0;
    setApartFromCopies(pair.access, isApartFromCopies(a.access) && isApartFromCopies(b.access));
    out_[place].inst = &pair;
  }

  Function& fn_;
  BlockId block_;
  std::vector<Place> out_;
  llvm::SmallVector<size_t, kMaxCandidates> open_; ///< accesses that may still get a partner
  llvm::SmallVector<Rebase, kMaxCandidates> rebases_;
};

} // namespace

void pairLdsAccesses(Function& fn, BlockId block) {
  if (std::ranges::count_if(fn.blocks[block].insts, [](const Inst* inst) { return rowOf(*inst) != nullptr; }) >= 2)
    Pairing(fn, block).run();
}

} // namespace swell::isel
