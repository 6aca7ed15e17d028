#include "regalloc/Allocate.h"

#include "regalloc/EarlyReloads.h"
#include "regalloc/Frame.h"
#include "regalloc/Prepare.h"
#include "regalloc/State.h"
#include "support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace swell {
namespace {

using namespace ir;
using namespace regalloc;

/// Runs of four that are neither arguments nor kept across calls.
constexpr Reg kTemporarySgprsOfConvention[] = {reg::sgpr(44), reg::sgpr(40), reg::sgpr(56), reg::sgpr(60)};
/// In a unified file, llc's callers expect the AGPRs from this one on to survive. Ours keep nothing in them.
constexpr Index kFirstAgprKeptForCaller = 32;
/// Scalar slots that would take a greater share of the VGPRs go to scratch.
constexpr unsigned kVgprsPerLaneVgpr = 8, kFewestLaneVgprs = 2;

bool followsConvention(const Function& fn) { return !fn.isEntryPoint() || !fn.callees.empty(); }

/// Saves, for the whole of a callable function, those of the registers that its caller expects to keep.
void saveForCaller(Function& fn, const RegisterClass& cls, const RegSet& registers, uint32_t& slots) {
  llvm::SmallVector<Value, 16> homes, refuges;
  for (Index index : registers) {
    homes.push_back(Value::physical(cls.reg(index)));
    refuges.push_back(Value::physical(spillSlot(cls.isVector(), slots++)));
  }
  if (homes.empty())
    return;
  std::vector<Inst*>& entry = fn.blocks.front().insts;
  entry.insert(entry.begin(), &fn.create(Op::Move, refuges, homes));
  for (BlockId id = 0; id < fn.blocks.size(); ++id) {
    if (std::vector<Inst*>& insts = fn.blocks[id].insts; insts.back()->op == Op::Return)
      (*insts.insert(insts.end() - 1, &fn.create(Op::Move, homes, refuges)))->block = id;
  }
}

void allocateBlock(State& state, BlockId id, DenseSet& scratch) {
  const Block& block = state.fn.blocks[id];
  state.advanceTo(id, state.lives.startOf(id));
  if (id != 0)
    enterBlock(state, scratch);
  EarlyReloads reloads(state, block.insts);
  const auto allocate = [&](unsigned first, unsigned end) {
    for (unsigned index = first; index < end; ++index) {
      if (const Time time = state.lives.timeOf(id, index); state.lives.demandAt(time) != Lifetimes::Demand::None) {
        if (state.reloadsEarly())
          reloads.runBefore(index);
        state.advanceTo(id, time);
        allocateInstruction(state, *block.insts[index], index);
      }
    }
  };
  if (const std::span<const Reg> pool = state.fn.allocation.wholeWaveVgprs;
      state.cls.file() == Bank::Vgpr && isConfined(state.fn, block) && !pool.empty()) {
    // Moves of SGPRs may have come before the Copy.
    const unsigned inside = std::ranges::find(block.insts, Op::Copy, &Inst::op) - block.insts.begin() + 1;
    allocate(0, inside);
    const Index first = state.cls.index(pool.front()), end = first + pool.size();
    const Supply ordinary = std::exchange(state.supply, Supply(RegSet::range(0, first), end, end));
    allocate(inside, block.insts.size());
    state.supply = ordinary;
  } else {
    allocate(block.phis().size(), block.insts.size());
  }
  state.saveExit();
}

/// Returns one more than the highest register used.
Index allocateClass(Function& fn, Bank file, const Limits& limits, uint32_t& slots) {
  State state(fn, file, limits);
  const bool vector = state.cls.isVector();
  DenseSet scratch(fn.values.size());
  for (BlockId id = 0; id < fn.blocks.size(); ++id)
    if (state.cls.isOnGraph(id))
      allocateBlock(state, id, scratch);
  resolveEdges(state, scratch);
  state.moves.finish(state.chooser, slots);

  if (!fn.isEntryPoint()) {
    RegSet saved;
    for (Index index : fn.callees.empty() ? state.file.touched() : state.file.touched() | ~state.chooser.calleeSaved())
      if (fn.mustPreserve(state.cls.reg(index)))
        saved.add(index);
    if (file == Bank::Agpr && fn.target.has(Feature::UnifiedVgprFile))
      saved = state.file.touched() - RegSet::range(0, kFirstAgprKeptForCaller);
    if (!vector && !fn.callees.empty())
      saved.add(convention::kReturnAddress, 2);
    saveForCaller(fn, state.cls, saved, slots);
  }
  return (state.file.touched() - (vector ? RegSet() : RegSet::range(reg::kVcc, 2))).top();
}

/// Those that inputs, arguments and inline assembly must have.
RegSet fixedRegisters(const Function& fn, Bank file) {
  RegSet fixed;
  for (const Block& block : fn.blocks)
    for (const Inst* inst : block.insts)
      if (!inst->isMachine())
        for (const Value& slot : inst->slots())
          if (slot.fixed && fileOf(slot.reg) == file)
            fixed.add(slot.reg - firstRegisterOf(file));
  return fixed;
}

Reg temporarySgprsOfConvention(const Function& fn) {
  const RegSet unnamed = ~(fn.assemblies.empty() ? RegSet() : fixedRegisters(fn, Bank::Sgpr));
  for (Reg first : kTemporarySgprsOfConvention)
    if (unnamed.hasAll(first, Allocation::kTemporarySgprs))
      return first;
  unsupported("inline assembly that leaves the compiler no four of s[40:47] and s[56:63]");
}

void allocateScalars(Function& fn) {
  constexpr unsigned kTemporaries = Allocation::kTemporarySgprs;
  const bool conventional = followsConvention(fn);
  // Without a convention to fit into, the temporaries go on top.
  const unsigned added = conventional ? 0 : kTemporaries;
  // A scratch descriptor that is not in the first four SGPRs is in the last four.
  const bool hasDescriptor = !fn.target.has(Feature::ArchitectedScratch);
  const bool descriptorOnTop = hasDescriptor && fn.scratchDescriptor() != 0;
  const unsigned available = descriptorOnTop ? fn.scratchDescriptor() : fn.budget.sgprs;
  const unsigned hard = (std::max(available, 3 * kTemporaries) - added) & ~1U;
  Limits limits{
      .hard = hard, .ceiling = descriptorOnTop ? hard : (fn.target.processor->sgprs - added) & ~1U, .free = hard};
  if (hasDescriptor)
    limits.reserved.add(fn.scratchDescriptor(), 4);
  Allocation& allocation = fn.allocation;
  if (conventional) {
    allocation.firstTemporarySgpr = temporarySgprsOfConvention(fn);
    limits.reserved.add(convention::kReturnAddress, convention::kFramePointer + 1 - convention::kReturnAddress);
    limits.reserved.add(allocation.firstTemporarySgpr, kTemporaries);
  }

  allocation.scalarSlots = !fn.isEntryPoint() && !fn.callees.empty() ? kFramePointerSlot + 1 : 0;
  const Index top = std::max(allocateClass(fn, Bank::Sgpr, limits, allocation.scalarSlots), hasDescriptor ? 4U : 0U);
  if (!conventional)
    allocation.firstTemporarySgpr = reg::sgpr(llvm::alignTo(top, 2));
  fn.budget.sgprs = std::max<unsigned>({fn.budget.sgprs, top, allocation.firstTemporarySgpr + kTemporaries});
}

template <class Test>
RegSet vgprsWhere(Test test) {
  RegSet set;
  for (Index index = 0; index < kMaxRegisters; ++index)
    if (test(reg::vgpr(index)))
      set.add(index);
  return set;
}

/// Sets aside the transit VGPR, and up to `laneVgprs` that survive calls.
RegSet reserveVgprs(Function& fn, bool needsTransit, unsigned laneVgprs) {
  constexpr Index kPastWorkItemIds = 3, kPastArguments = 32;
  Allocation& allocation = fn.allocation;
  RegSet reserved;
  for (Reg where : allocation.wholeWaveVgprs)
    reserved.add(where - reg::kVgpr0);
  const RegSet fixed = needsTransit || laneVgprs != 0 ? fixedRegisters(fn, Bank::Vgpr) : RegSet();
  const auto claim = [&](const RegSet& suitable, Index first) {
    const Index index = (suitable - fixed - reserved).next(first);
    if (index == kNoReg)
      unsupported("a function that leaves no VGPR to the compiler");
    reserved.add(index);
    return reg::vgpr(index);
  };
  if (needsTransit)
    allocation.transitVgpr =
        claim(~vgprsWhere(convention::survivesCall), followsConvention(fn) ? kPastArguments : kPastWorkItemIds);
  if (laneVgprs != 0) {
    const RegSet kept = vgprsWhere([&](Reg where) { return fn.keepsAcrossCalls(where); });
    const unsigned affordable =
        ((kept - fixed - reserved) & RegSet::range(1, std::min<unsigned>(fn.budget.vgprs, kMaxRegisters) - 1)).count();
    // Expansion may borrow v0.
    while (allocation.laneVgprs.size() < std::min(laneVgprs, std::max(affordable, kFewestLaneVgprs)))
      allocation.laneVgprs.push_back(claim(kept, 1));
  }
  return reserved;
}

/// Returns how many AGPRs it has used.
unsigned allocateAccumulators(Function& fn) {
  if (!fn.target.has(Feature::Agprs) ||
      llvm::none_of(fn.values, [](const ValueInfo& value) { return value.bank == Bank::Agpr; }))
    return 0;
  // In a unified file, leave a quarter to VGPRs. Taking no more than the accumulators need leaves them the rest too.
  const unsigned most = fn.target.has(Feature::UnifiedVgprFile) ? fn.budget.vgprs / 4 * 3 : fn.budget.vgprs;
  const unsigned hard = std::min(most, kMaxRegisters);
  const Limits limits{
      .reserved = RegSet::range(0, fn.allocation.wholeWaveAgprs), .hard = hard, .ceiling = kMaxRegisters};
  return std::max(allocateClass(fn, Bank::Agpr, limits, fn.allocation.vectorSlots), limits.reserved.top());
}

/// AGPRs that are left over make faster spill slots than scratch does. A call would clobber them, or have to keep them.
unsigned slotAgprsBeside(const Function& fn, unsigned vgprs, unsigned agprs) {
  if (!fn.target.has(Feature::Agprs) || followsConvention(fn))
    return 0;
  const unsigned beside = fn.budget.vgprs - std::min<unsigned>(fn.budget.vgprs, llvm::alignTo(vgprs, 4));
  const unsigned available =
      std::min(fn.target.has(Feature::UnifiedVgprFile) ? beside : fn.budget.vgprs, kMaxRegisters);
  return available - std::min(available, agprs);
}

void allocateVectors(Function& fn) {
  Allocation& allocation = fn.allocation;
  const unsigned agprs = allocateAccumulators(fn);
  const unsigned laneVgprs = std::min(llvm::divideCeil(allocation.scalarSlots, unsigned{fn.target.waveSize}),
                                      std::max(kFewestLaneVgprs, fn.budget.vgprs / kVgprsPerLaneVgpr));
  // They go on top, unless they must survive calls.
  const unsigned addedLanes = fn.callees.empty() ? laneVgprs : 0;
  const unsigned shared = fn.target.has(Feature::UnifiedVgprFile) ? llvm::alignTo(agprs, 4) : 0;
  const auto less = [&](unsigned vgprs) {
    vgprs = std::min(vgprs - std::min(vgprs, shared), kMaxRegisters);
    return vgprs - std::min(vgprs, addedLanes);
  };
  Limits limits{.hard = less(fn.budget.vgprs),
                .ceiling = kMaxRegisters - addedLanes,
                .free = less(fn.budget.freeVgprs),
                .addedLater = addedLanes + shared,
                .slowSlots = slotAgprsBeside(fn, less(fn.budget.vgprs) + addedLanes, agprs) == 0};
  limits.reserved = reserveVgprs(fn, agprs != 0, laneVgprs - addedLanes);
  const Index reservedTop = limits.reserved.top();
  // Leaving them alone is cheaper than saving them.
  if (fn.isPrivate)
    limits.reserved = limits.reserved | vgprsWhere(convention::survivesPrivateCall);

  Index top = std::max(allocateClass(fn, Bank::Vgpr, limits, allocation.vectorSlots), reservedTop);
  while (allocation.laneVgprs.size() < addedLanes) {
    // Expansion may borrow v0.
    top = std::max(top, 1U);
    allocation.laneVgprs.push_back(reg::vgpr(top++));
  }
  allocation.firstSlotAgpr = reg::agpr(agprs);
  allocation.slotAgprs = slotAgprsBeside(fn, top, agprs);
  fn.budget.vgprs = std::max<unsigned>({fn.budget.vgprs, top, agprs, fn.privateCalleeVgprs});
}

} // namespace

void allocateRegisters(Function& fn) {
  prepare(fn);
  allocateScalars(fn);
  allocateVectors(fn);
  fn.allocated = true;
}

} // namespace swell
