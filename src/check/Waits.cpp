// The wait checker.
//
// It follows every path with the set of operations that may still be in flight, and for each the least number of
// later ones that must finish after it. A wait for a count of n ends those that have n or more behind them.
//
// A function other than a kernel starts with its caller's operations in flight, and must end all of them, and its own,
// before it returns; only stores with a counter of their own may go on.
// Registers that are indexed by M0 count as their base alone.
//
// Source: the manuals for Vega (4.4), RDNA 3 (5.6) and RDNA 4 (5.7).
// Cost:   a few sweeps for each level of loops; a memory instruction or a wait also visits what is in flight.
#include "check/Waits.h"

#include "check/Steps.h"
#include "mc/Immediates.h"
#include "mc/MemoryMarks.h"

#include <bitset>

namespace swell {
namespace {

using check::Step;
using check::Steps;
using mc::Operand;

enum class Counter : uint8_t { Vm, Store, Lgkm, Exp, Km, Sample, Bvh };

/// Operations of one queue leave their counter in the order in which they were issued.
enum class Queue : uint8_t {
  Unordered,
  Vmem,
  Sample,
  Ray,
  StoreData,
  Lds,
  Gds,
  GdsSources,
  LdsDirect,
  Color,
  Depth,
  Position,
  Primitive
};

struct Kind {
  std::string_view name;
  Counter counter;
  Queue queue;
  bool writesInOrder = false; ///< so that two may write one register with no wait between them
  bool onlyReads = false;     ///< so that others may read its registers too
};

constexpr Kind kLoad{"a vector load", Counter::Vm, Queue::Vmem, true};
constexpr Kind kSample{"an image sample", Counter::Vm, Queue::Vmem, true};
constexpr Kind kRay{"a ray intersection", Counter::Vm, Queue::Vmem, true};
constexpr Kind kFlatToMemory{"a flat load", Counter::Vm, Queue::Vmem};
constexpr Kind kFlatToLds{"a flat access", Counter::Lgkm, Queue::Lds};
constexpr Kind kStore{"a store", Counter::Store, Queue::Unordered};
constexpr Kind kScratchStore{"a scratch store", Counter::Store, Queue::Unordered};
constexpr Kind kGcnStore{"a store", Counter::Vm, Queue::Vmem};
constexpr Kind kStoreData{"a store", Counter::Exp, Queue::StoreData, false, true};
constexpr Kind kLoadIntoLds{"a load into LDS", Counter::Vm, Queue::Vmem};
constexpr Kind kSplitLoad{"a vector load", Counter::Vm, Queue::Vmem};
constexpr Kind kSplitSample{"an image sample", Counter::Sample, Queue::Sample};
constexpr Kind kSplitRay{"a ray intersection", Counter::Bvh, Queue::Ray};
constexpr Kind kSplitScalar{"a scalar load or a message", Counter::Km, Queue::Unordered};
constexpr Kind kLds{"an LDS access", Counter::Lgkm, Queue::Lds, true};
constexpr Kind kGds{"a GDS access", Counter::Lgkm, Queue::Gds};
constexpr Kind kScalarLoad{"a scalar load", Counter::Lgkm, Queue::Unordered};
constexpr Kind kMessage{"a message", Counter::Lgkm, Queue::Unordered};
constexpr Kind kLdsDirect{"a parameter load", Counter::Exp, Queue::LdsDirect, true};
constexpr Kind kGdsSources{"a GDS access", Counter::Exp, Queue::GdsSources, false, true};
constexpr Kind kColorExport{"a color export", Counter::Exp, Queue::Color, false, true};
constexpr Kind kDepthExport{"a depth export", Counter::Exp, Queue::Depth, false, true};
constexpr Kind kPositionExport{"a position export", Counter::Exp, Queue::Position, false, true};
constexpr Kind kPrimitiveExport{"a primitive export", Counter::Exp, Queue::Primitive, false, true};
constexpr Kind kCallers[] = {{"the caller's vector load", Counter::Vm, Queue::Unordered},
                             {"the caller's scalar or LDS load", Counter::Lgkm, Queue::Unordered},
                             {"the caller's export", Counter::Exp, Queue::Unordered}};
constexpr Kind kSplitCallers[] = {{"the caller's scalar load", Counter::Km, Queue::Unordered},
                                  {"the caller's sample", Counter::Sample, Queue::Unordered},
                                  {"the caller's ray intersection", Counter::Bvh, Queue::Unordered}};

/// Indexed by Counter.
constexpr std::string_view kCounterNames[] = {"vmcnt", "vscnt", "lgkmcnt", "expcnt"};
constexpr std::string_view kSplitCounterNames[] = {"loadcnt", "storecnt",  "dscnt", "expcnt",
                                                   "kmcnt",   "samplecnt", "bvhcnt"};

struct Operation {
  const Kind* kind;
  uint16_t first, end; ///< the registers that it holds, if any
  uint8_t behind = 0;  ///< later operations of its queue, on the path with fewest

  bool holds(Operand operand) const { return operand.code < end && first < operand.code + operand.dwords; }
  bool isSameAs(const Operation& other) const { return kind == other.kind && first == other.first && end == other.end; }
};

class InFlight {
public:
  std::span<const Operation> operations() const { return operations_; }

  bool mayHold(Operand operand) const {
    for (unsigned code = operand.code; code < operand.code + operand.dwords; ++code)
      if (held_[code])
        return true;
    return false;
  }

  /// Says whether that is news.
  bool add(const Operation& operation) {
    for (Operation& known : operations_) {
      if (known.isSameAs(operation)) {
        const bool closer = operation.behind < known.behind;
        known.behind = std::min(known.behind, operation.behind);
        return closer;
      }
    }
    operations_.push_back(operation);
    hold(operation);
    return true;
  }

  bool has(const Kind& kind) const {
    return std::ranges::find(operations_, &kind, &Operation::kind) != operations_.end();
  }

  void lengthen(Queue queue) {
    for (Operation& operation : operations_)
      if (queue != Queue::Unordered && operation.kind->queue == queue && operation.behind < UINT8_MAX)
        ++operation.behind;
  }

  void issue(const Kind& kind, std::span<const Operand> registers) {
    lengthen(kind.queue);
    if (registers.empty())
      add({&kind, 0, 0});
    for (const Operand operand : registers)
      add({&kind, operand.code, static_cast<uint16_t>(operand.code + operand.dwords)});
  }

  void wait(Counter counter, unsigned count) {
    const auto ends = [&](const Operation& operation) {
      return operation.kind->counter == counter && operation.behind >= count;
    };
    if (std::erase_if(operations_, ends) == 0)
      return;
    held_.reset();
    for (const Operation& operation : operations_)
      hold(operation);
  }

  bool merge(const InFlight& other) {
    bool changed = false;
    for (const Operation& operation : other.operations_)
      changed |= add(operation);
    return changed;
  }

private:
  void hold(const Operation& operation) {
    for (unsigned code = operation.first; code < operation.end; ++code)
      held_[code] = true;
  }

  std::vector<Operation> operations_;
  std::bitset<reg::kEnd> held_; ///< by any operation; spares most instructions a search
};

const Kind& exportKind(int target) {
  constexpr int kDepth = 8, kFirstPosition = 12, kLastPosition = 16, kPrimitive = 20;
  if (target >= kFirstPosition && target <= kLastPosition)
    return kPositionExport;
  return target == kDepth ? kDepthExport : target == kPrimitive ? kPrimitiveExport : kColorExport;
}

class WaitChecker {
public:
  explicit WaitChecker(const ir::MachineFunction& function)
      : steps_(function), target_(function.target), isSplit_(target_.has(Feature::SplitCounters)) {}

  void run() const {
    InFlight entry;
    if (!steps_.function().isEntryPoint()) {
      for (const Kind& kind : kCallers)
        entry.add({&kind, kind.counter == Counter::Lgkm ? Reg{0} : reg::kExec, reg::kEnd});
      if (isSplit_)
        for (const Kind& kind : kSplitCallers)
          entry.add({&kind, kind.counter == Counter::Km ? Reg{0} : reg::kVgpr0, reg::kEnd});
      if (target_.has(Feature::StoreCounter))
        entry.add({&kScratchStore, 0, 0});
    }
    steps_.followEveryPath(entry, [&](InFlight& state, const Step& step) {
      applyWaits(state, step);
      const Kind* kind = kindOf(step);
      checkRegisters(state, step, kind);
      checkDrained(state, step);
      issue(state, step, kind);
    });
  }

private:
  /// Before gfx10, a flat instruction upsets the order of both its counters.
  void waitOnShared(InFlight& state, Counter counter, unsigned count, const Kind& flat) const {
    if (count == 0 || !target_.isIn(isa::Gcn) || !state.has(flat))
      state.wait(counter, count);
  }

  void applyWaits(InFlight& state, const Step& step) const {
    const unsigned imm = static_cast<uint16_t>(step.inst().mods.imm);
    const mc::waitcnt::Counters fields = mc::waitcnt::countersOf(target_.generation());
    switch (step.inst().opcode) {
    case Opcode::s_waitcnt:
      waitOnShared(state, Counter::Vm, fields.vm.in(imm), kFlatToMemory);
      waitOnShared(state, Counter::Lgkm, fields.lgkm.in(imm), kFlatToLds);
      return state.wait(Counter::Exp, fields.exp.in(imm));
    case Opcode::s_wait_loadcnt_dscnt:
    case Opcode::s_wait_storecnt_dscnt:
      state.wait(Counter::Lgkm, mc::split_wait::kDs.in(imm));
      return state.wait(step.is(Opcode::s_wait_loadcnt_dscnt) ? Counter::Vm : Counter::Store,
                        mc::split_wait::kLoadsOrStores.in(imm));
    case Opcode::s_wait_kmcnt: return state.wait(Counter::Km, imm);
    case Opcode::s_wait_samplecnt: return state.wait(Counter::Sample, imm);
    case Opcode::s_wait_bvhcnt: return state.wait(Counter::Bvh, imm);
    case Opcode::s_wait_loadcnt:
    case Opcode::s_waitcnt_vmcnt: return state.wait(Counter::Vm, imm);
    case Opcode::s_wait_storecnt:
    case Opcode::s_waitcnt_vscnt: return state.wait(Counter::Store, imm);
    case Opcode::s_wait_dscnt:
    case Opcode::s_waitcnt_lgkmcnt: return state.wait(Counter::Lgkm, imm);
    case Opcode::s_wait_expcnt:
    case Opcode::s_waitcnt_expcnt: return state.wait(Counter::Exp, imm);
    case Opcode::s_wait_idle: state = {}; return;
    default:
      if (step.info->format == Format::Vinterp)
        state.wait(Counter::Exp, step.inst().mods.wait);
    }
  }

  const Kind* vectorMemoryKind(const Step& step) const {
    const InstructionInfo& info = *step.info;
    if (info.has(trait::LdsTransfer) && info.has(trait::Loads))
      return &kLoadIntoLds;
    if (step.inst().numDefs == 0) {
      if (!info.has(trait::Stores) && !step.is(Opcode::buffer_wbl2) && !step.is(Opcode::global_wb))
        return nullptr;
      if (!target_.has(Feature::StoreCounter))
        return mc::mayReachLds(step.inst()) ? &kFlatToMemory : &kGcnStore;
      const ir::Resources& resources = steps_.function().resources;
      const bool hasScratch = resources.scratchBytes != 0 || resources.dynamicStack;
      return info.format == Format::Scratch || (info.format == Format::Flat && hasScratch) ? &kScratchStore : &kStore;
    }
    if (mc::mayReachLds(step.inst()))
      return &kFlatToMemory;
    if (isSplit_)
      return mc::isRay(info) ? &kSplitRay : step.isSample() ? &kSplitSample : &kSplitLoad;
    return mc::isRay(info) ? &kRay : step.isSample() ? &kSample : &kLoad;
  }

  /// What it puts in flight. A flat or GDS instruction is on a second counter too.
  const Kind* kindOf(const Step& step) const {
    switch (step.info->unit) {
    case Unit::Smem: return isSplit_ ? &kSplitScalar : &kScalarLoad;
    case Unit::Lds: return step.info->format == Format::LdsDir ? &kLdsDirect : step.inst().mods.gds ? &kGds : &kLds;
    case Unit::Vmem:
    case Unit::Flat: return vectorMemoryKind(step);
    case Unit::Export: return &exportKind(step.inst().mods.imm);
    default:
      return step.isSalu() && step.info->name.starts_with("s_sendmsg") ? (isSplit_ ? &kSplitScalar : &kMessage)
                                                                       : nullptr;
    }
  }

  [[noreturn]] void report(const Step& step, std::string_view rule, const Operation& operation) const {
    const std::string_view counter =
        (isSplit_ ? kSplitCounterNames : kCounterNames)[static_cast<size_t>(operation.kind->counter)];
    steps_.report(step, rule,
                  std::string(operation.kind->name) + " may be in flight; it needs " + std::string(counter) + "(" +
                      std::to_string(operation.behind) + ")");
  }

  void checkRegisters(const InFlight& state, const Step& step, const Kind* kind) const {
    for (const Operand read : step.reads)
      if (state.mayHold(read))
        for (const Operation& operation : state.operations())
          if (operation.holds(read) && !operation.kind->onlyReads)
            report(step, "read-before-wait", operation);
    for (const Operand write : step.writes)
      if (state.mayHold(write))
        for (const Operation& operation : state.operations())
          if (operation.holds(write) && !(operation.kind == kind && kind->writesInOrder))
            report(step, "write-before-wait", operation);
  }

  void checkDrained(const InFlight& state, const Step& step) const {
    const auto forbid = [&](std::string_view rule, auto isForbidden) {
      for (const Operation& operation : state.operations())
        if (isForbidden(*operation.kind))
          report(step, rule, operation);
    };
    if (step.isReturn())
      forbid("drain-before-return", [](const Kind& kind) { return kind.counter != Counter::Store; });
    else if (step.is(Opcode::s_barrier) && !steps_.target().has(Feature::BackOffBarrier))
      forbid("drain-before-barrier", [](const Kind&) { return true; });
    else if (mc::mayMeetCopy(step.inst()) && step.info->has(trait::Loads | trait::Stores))
      forbid("lds-before-wait", [](const Kind& kind) { return &kind == &kLoadIntoLds; });
    else if (target_.has(Feature::SystemStoreWaits) && step.info->has(trait::Stores) && !step.info->isAtomic() &&
             step.inst().mods.scope() == mc::CacheScope::System)
      forbid("drain-before-system-store",
             [](const Kind& kind) { return kind.counter != Counter::Lgkm && kind.counter != Counter::Exp; });
    else if (target_.has(Feature::VgprRelease) && step.is(Opcode::s_sendmsg) &&
             step.inst().mods.imm == mc::message::kDeallocVgprs)
      forbid("dealloc-after-scratch-store", [](const Kind& kind) { return &kind == &kScratchStore; });
  }

  /// Exports and GDS instructions read their VGPRs, and EXEC, after they have been issued.
  static void issueLateReader(InFlight& state, const Step& step, const Kind& kind) {
    std::vector<Operand> registers = {Operand::of(reg::kExec, 2)};
    std::ranges::copy_if(step.reads, std::back_inserter(registers), &Operand::isVectorReg);
    state.issue(kind, registers);
  }

  void issue(InFlight& state, const Step& step, const Kind* kind) const {
    if (step.isCall()) {
      for (const Counter counter :
           {Counter::Vm, Counter::Lgkm, Counter::Exp, Counter::Km, Counter::Sample, Counter::Bvh})
        state.wait(counter, 0);
      if (target_.has(Feature::StoreCounter))
        state.issue(kScratchStore, {});
    }
    if (step.is(Opcode::global_inv))
      state.lengthen(Queue::Vmem);
    if (!kind)
      return;
    if (kind->onlyReads)
      return issueLateReader(state, step, *kind);
    state.issue(*kind, step.writes);
    if (mc::mayReachLds(step.inst()))
      state.issue(kFlatToLds, step.writes);
    else if (kind == &kGds)
      issueLateReader(state, step, kGdsSources);
    if (step.isVmem() && step.info->has(trait::Stores) && target_.has(Feature::StoreDataExportCount))
      state.issue(kStoreData, step.inst().sources().subspan(mc::dataSourceOf(step.info->format), 1));
  }

  Steps steps_;
  const Target& target_;
  bool isSplit_;
};

} // namespace

void checkWaits(const ir::MachineFunction& function) { WaitChecker(function).run(); }

} // namespace swell
