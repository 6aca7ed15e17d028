// The wait checker.
//
// It follows every path with the set of operations that may still be in flight, and for each the least number of
// later ones that must finish after it. A wait for a count of n ends those that have n or more behind them.
//
// A function other than a kernel starts with its caller's operations in flight, and must end all of them, and its own,
// before it returns; only stores may go on. Registers that are indexed by M0 count as their base alone.
//
// Source: "RDNA 3 Instruction Set Architecture", 5.6.
// Cost:   a few sweeps for each level of loops; a memory instruction or a wait also visits what is in flight.
#include "check/Waits.h"

#include "check/Steps.h"
#include "mc/Immediates.h"
#include "support/Error.h"

#include <bitset>

namespace swell {
namespace {

using check::Step;
using check::Steps;
using mc::Operand;

enum class Counter : uint8_t { Vm, Store, Lgkm, Exp };

/// Operations of one queue leave their counter in the order in which they were issued.
enum class Queue : uint8_t { Unordered, Vmem, Lds, Gds, GdsSources, LdsDirect, Color, Depth, Position, Primitive };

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

/// Indexed by Counter.
constexpr std::string_view kCounterNames[] = {"vmcnt", "vscnt", "lgkmcnt", "expcnt"};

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

  void issue(const Kind& kind, std::span<const Operand> registers) {
    for (Operation& operation : operations_)
      if (kind.queue != Queue::Unordered && operation.kind->queue == kind.queue && operation.behind < UINT8_MAX)
        ++operation.behind;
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
  explicit WaitChecker(const ir::MachineFunction& function) : steps_(function) {}

  void run() const {
    InFlight entry;
    if (!steps_.function().isEntryPoint()) {
      for (const Kind& kind : kCallers)
        entry.add({&kind, kind.counter == Counter::Lgkm ? Reg{0} : reg::kExec, reg::kEnd});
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
  static void applyWaits(InFlight& state, const Step& step) {
    const unsigned imm = static_cast<uint16_t>(step.inst().mods.imm);
    switch (step.inst().opcode) {
    case Opcode::s_waitcnt:
      state.wait(Counter::Vm, mc::waitcnt::kVm.in(imm));
      state.wait(Counter::Lgkm, mc::waitcnt::kLgkm.in(imm));
      return state.wait(Counter::Exp, mc::waitcnt::kExp.in(imm));
    case Opcode::s_waitcnt_vmcnt: return state.wait(Counter::Vm, imm);
    case Opcode::s_waitcnt_vscnt: return state.wait(Counter::Store, imm);
    case Opcode::s_waitcnt_lgkmcnt: return state.wait(Counter::Lgkm, imm);
    case Opcode::s_waitcnt_expcnt: return state.wait(Counter::Exp, imm);
    case Opcode::s_wait_idle: state = {}; return;
    default:
      if (step.info->format == Format::Vinterp)
        state.wait(Counter::Exp, step.inst().mods.wait);
    }
  }

  const Kind* vectorMemoryKind(const Step& step) const {
    const InstructionInfo& info = *step.info;
    if (step.inst().numDefs == 0) {
      if (!info.has(trait::Stores))
        return nullptr;
      const ir::Resources& resources = steps_.function().resources;
      const bool hasScratch = resources.scratchBytes != 0 || resources.dynamicStack;
      return info.format == Format::Scratch || (info.format == Format::Flat && hasScratch) ? &kScratchStore : &kStore;
    }
    if (info.format == Format::Flat)
      return &kFlatToMemory;
    return mc::isRay(info) ? &kRay : step.isSample() ? &kSample : &kLoad;
  }

  /// What it puts in flight. A flat or GDS instruction is on a second counter too.
  const Kind* kindOf(const Step& step) const {
    switch (step.info->unit) {
    case Unit::Smem: return &kScalarLoad;
    case Unit::Lds: return step.info->format == Format::LdsDir ? &kLdsDirect : step.inst().mods.gds ? &kGds : &kLds;
    case Unit::Vmem:
    case Unit::Flat: return vectorMemoryKind(step);
    case Unit::Export: return &exportKind(step.inst().mods.imm);
    default: return step.isSalu() && step.info->name.starts_with("s_sendmsg") ? &kMessage : nullptr;
    }
  }

  [[noreturn]] void report(const Step& step, std::string_view rule, const Operation& operation) const {
    const std::string_view counter = kCounterNames[static_cast<size_t>(operation.kind->counter)];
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
    else if (step.is(Opcode::s_sendmsg) && step.inst().mods.imm == mc::message::kDeallocVgprs)
      forbid("dealloc-after-scratch-store", [](const Kind& kind) { return &kind == &kScratchStore; });
  }

  /// Exports and GDS instructions read their VGPRs, and EXEC, after they have been issued.
  static void issueLateReader(InFlight& state, const Step& step, const Kind& kind) {
    std::vector<Operand> registers = {Operand::of(reg::kExec, 2)};
    std::ranges::copy_if(step.reads, std::back_inserter(registers), &Operand::isVectorReg);
    state.issue(kind, registers);
  }

  static void issue(InFlight& state, const Step& step, const Kind* kind) {
    if (step.isCall()) {
      for (const Counter counter : {Counter::Vm, Counter::Lgkm, Counter::Exp})
        state.wait(counter, 0);
      state.issue(kScratchStore, {});
    }
    if (!kind)
      return;
    if (kind->onlyReads)
      return issueLateReader(state, step, *kind);
    state.issue(*kind, step.writes);
    if (step.info->unit == Unit::Flat)
      state.issue(kFlatToLds, step.writes);
    else if (kind == &kGds)
      issueLateReader(state, step, kGdsSources);
  }

  Steps steps_;
};

} // namespace

void checkWaits(const ir::MachineFunction& function) {
  if (function.target.generation() != Generation::Gfx11)
    unsupported("checking waits on " + function.target.id());
  WaitChecker(function).run();
}

} // namespace swell
