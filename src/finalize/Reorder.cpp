// Local reordering and dual issue.
//
// A window slides over each run of ALU instructions. The oldest instruction whose sources are ready issues next, so
// independent work fills the gaps of a dependent chain, and it takes a VOPD partner from the window if it can.
//
// Needs:      short encodings; no waits or hazard cures yet.
// Guarantees: nothing moves across a memory access, an MFMA, a side effect, a write to EXEC or a scheduling
//             barrier, whose s_nop is then removed.
// Cost:       one sweep, with at most `kWindow` mask tests for each instruction.
#include "analysis/ScheduleBarriers.h"
#include "finalize/DualIssue.h"
#include "finalize/Latency.h"
#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

constexpr uint32_t kWindow = 16;
/// A pair is worth a stall of this many cycles, which other waves can use.
constexpr uint32_t kPairingPatience = 8;

/// A register that no operand names. Matrix instructions write it, and so keep the order that the scheduler chose.
constexpr unsigned kMatrixUnit = 254;

/// Instructions are numbered through the function. Bit k of a `Recent` is the k-th before the one that it belongs to.
using Recent = uint32_t;

constexpr Recent shifted(Recent recent, uint32_t distance) { return distance < kWindow ? recent << distance : 0; }

bool isBarrier(const Inst& inst, const InstructionInfo& info) {
  return !isAlu(info) || info.isMfma() || info.has(trait::SideEffects | trait::ReadsM0 | trait::WritesExec) ||
         inst.mods.symbolRef != mc::SymbolRef::None ||
         (inst.operands[0].code >> 1 == reg::kExec >> 1 && inst.numDefs != 0);
}

class Reorderer {
public:
  Reorderer(const Target& target, size_t instructions)
      : target_(target), isGcn_(target.isIn(isa::Gcn)), dual_(target), done_(kWindow + instructions + 1) {}

  void reorder(std::vector<Inst>& insts) {
    out_ = insts.data();
    bool hasBarrierNops = false;
    for (const Inst& inst : insts) {
      const InstructionInfo& info = inst.info();
      if (isBarrier(inst, info)) {
        if (info.isMfma())
          issueProducersOf(inst);
        flush();
        passBarrier(inst, info);
        hasBarrierNops |= isBarrierNop(inst);
      } else {
        while (waiting_ >> (kWindow - 1) != 0)
          issueOne();
        admit(inst, info);
      }
    }
    flush();
    if (hasBarrierNops)
      std::erase_if(insts, isBarrierNop);
  }

private:
  struct Node {
    Inst inst;
    Recent follows;   ///< all that must issue first
    Recent producers; ///< those of them whose results it reads, and that `ready` does not allow for yet
    uint32_t ready;   ///< the cycle
    DualForms forms;
    Timing timing;
    uint8_t lead; ///< cycles by which it needs its sources early
  };

  struct RegisterUse {
    uint32_t writer = 0;
    uint32_t lastReader = 0;
    Recent readers = 0; ///< since the write, counted from `lastReader`
  };

  // A node's age is the number of instructions that entered the window after it.
  Node& nodeAt(unsigned age) { return window_[(newest_ - age) % kWindow]; }
  static unsigned oldestIn(Recent recent) { return std::bit_width(recent) - 1; }

  Timing timingFor(const Inst& inst, const InstructionInfo& info) const {
    return isGcn_ ? gcnTimingOf(target_, inst, info) : timingOf(info.unit);
  }

  void flush() {
    while (waiting_ != 0)
      issueOne();
  }

  /// An MFMA needs wait states after its sources, which the rest of the window can then fill.
  void issueProducersOf(const Inst& mfma) {
    Recent needed = 0;
    forEachRegister(mfma.sources(), [&](unsigned reg) { needed |= shifted(1, newest_ - registers_[reg].writer); });
    needed &= waiting_;
    for (unsigned age = 0; age < kWindow; ++age)
      if ((needed >> age & 1) != 0)
        needed |= nodeAt(age).follows << age & waiting_;
    const Recent rest = std::exchange(waiting_, needed) & ~needed;
    flush();
    waiting_ = rest;
  }

  void passBarrier(const Inst& inst, const InstructionInfo& info) {
    const Timing timing = timingFor(inst, info);
    done_[++newest_] = cycle_ + timing.latency;
    cycle_ += timing.issue;
    forEachRegister(inst.defs(), [&](unsigned reg) { registers_[reg].writer = newest_; });
    ++out_;
  }

  void admit(const Inst& inst, const InstructionInfo& info) {
    const uint32_t number = ++newest_;
    const Recent earlier = waiting_ << 1;
    Recent producers = 0, others = 0;
    uint32_t ready = 0;
    const auto read = [&](unsigned reg) {
      RegisterUse& use = registers_[reg];
      producers |= shifted(1, number - use.writer);
      ready = std::max(ready, done_[use.writer]);
      use.readers = shifted(use.readers, number - std::exchange(use.lastReader, number)) | 1;
    };
    const auto write = [&](unsigned reg) {
      RegisterUse& use = registers_[reg];
      others |= shifted(1, number - use.writer) | shifted(use.readers, number - use.lastReader);
      use = {.writer = number};
    };
    // Constants are only ever read, so they order nothing.
    forEachRegister(inst.sources(), read);
    if (info.has(trait::ReadsScc))
      read(reg::kScc);
    if (info.has(trait::ReadsVcc)) {
      read(reg::kVcc);
      read(reg::kVccHi);
    }
    forEachRegister(inst.defs(), write);
    if (info.has(trait::WritesScc))
      write(reg::kScc);
    if (info.unit == Unit::Matrix)
      write(kMatrixUnit);
    const auto lead = static_cast<uint8_t>(isGcn_ ? gcnLeadOf(target_, inst) : 0);

    nodeAt(0) = {inst,         (producers | others) & earlier, producers & earlier,
                 ready + lead, dual_.formsOf(inst, info),      timingFor(inst, info),
                 lead};
    waiting_ = earlier | 1;
    pairable_ = pairable_ << 1 | (nodeAt(0).forms[0].exists() ? 1 : 0);
  }

  /// For a node whose producers have all issued.
  uint32_t readyCycle(Node& node, unsigned age) {
    for (; node.producers != 0; node.producers &= node.producers - 1)
      node.ready = std::max(node.ready, done_[newest_ - age - std::countr_zero(node.producers)] + node.lead);
    return node.ready;
  }

  /// The age of the oldest node that can issue at once, or else of the one that can issue soonest.
  unsigned choose() {
    unsigned best = 0;
    uint32_t bestCycle = UINT32_MAX;
    for (Recent rest = waiting_; rest != 0 && bestCycle > cycle_;) {
      const unsigned age = oldestIn(rest);
      rest ^= Recent{1} << age;
      if (Node& node = nodeAt(age); (node.follows << age & waiting_) == 0 && readyCycle(node, age) < bestCycle) {
        best = age;
        bestCycle = node.ready;
      }
    }
    return best;
  }

  /// Joins the node, which has left `waiting_`, with a partner, and returns the partner's age.
  std::optional<unsigned> findPartner(Node& node, unsigned age) {
    const Recent self = Recent{1} << age;
    for (Recent rest = waiting_ & pairable_; rest != 0;) {
      const unsigned otherAge = oldestIn(rest);
      rest ^= Recent{1} << otherAge;
      Node& other = nodeAt(otherAge);
      if ((other.follows << otherAge & waiting_) == 0 && (other.producers << otherAge & self) == 0 &&
          DualIssue::mayPair(node.forms, other.forms) && readyCycle(other, otherAge) <= cycle_ + kPairingPatience &&
          dual_.join(node.inst, node.forms, other.inst, other.forms, (other.follows << otherAge & self) == 0))
        return otherAge;
    }
    return std::nullopt;
  }

  void issueOne() {
    const unsigned age = choose();
    Node& node = nodeAt(age);
    waiting_ ^= Recent{1} << age;
    cycle_ = std::max(cycle_, node.ready);
    const std::optional<unsigned> partnerAge = node.forms[0].exists() ? findPartner(node, age) : std::nullopt;
    *out_++ = node.inst;
    if (partnerAge) {
      const Node& partner = nodeAt(*partnerAge);
      waiting_ ^= Recent{1} << *partnerAge;
      cycle_ = std::max(cycle_, partner.ready);
      done_[newest_ - *partnerAge] = cycle_ + partner.timing.latency;
      *out_++ = partner.inst;
    }
    done_[newest_ - age] = cycle_ + node.timing.latency;
    cycle_ += node.timing.issue;
  }

  const Target& target_;
  bool isGcn_;
  DualIssue dual_;
  std::vector<uint32_t> done_; ///< the cycle of each instruction's result, or 0 until it issues
  std::array<RegisterUse, reg::kEnd> registers_{};
  std::array<Node, kWindow> window_;
  uint32_t newest_ = kWindow;
  Recent waiting_ = 0;  ///< counted from `newest_`
  Recent pairable_ = 0; ///< likewise
  uint32_t cycle_ = 0;
  Inst* out_ = nullptr;
};

} // namespace

void reorderAndPair(ir::MachineFunction& fn) {
  Reorderer reorderer(fn.target, countInstructions(fn));
  for (ir::MachineBlock& block : fn.blocks)
    reorderer.reorder(block.insts);
}

} // namespace swell::finalizer
