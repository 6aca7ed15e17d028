// Waits for memory, and fences.
//
// A register with a load in flight may be neither read nor written, and one that an export has yet to read may not be
// written. Each wait goes as late as it can, with the largest count that is safe on every path. As in LLVM's calling
// convention, a function waits for all but stores when it starts and before it returns, so a caller does neither.
//
// Needs:      the final order of instructions.
// Guarantees: waits that are already in the code stay, and count.
// Cost:       one sweep, and another over a loop if its back edge carries something new, up to `kMaxRounds` times.
#include "finalize/Dataflow.h"
#include "finalize/Fences.h"
#include "finalize/Passes.h"
#include "finalize/Scoreboard.h"
#include "mc/Operands.h"

namespace swell::finalizer {
namespace {

constexpr QueueSet kStores = queuesOn(Counter::Store);
constexpr QueueSet kAllButStores = kAllQueues & ~kStores;
/// These hold the registers that an operation reads. The others hold those that it writes.
constexpr QueueSet kLateReaders = queueSet(Queue::Export);

/// The queues that an instruction joins.
QueueSet queuesOf(const Inst& inst, const InstructionInfo& info) {
  using enum Queue;
  const bool returns = inst.numDefs != 0;
  switch (info.format) {
  case Format::Smem: return queueSet(Scalar);
  case Format::Ds: return inst.mods.gds ? queueSet(Scalar, Export) : queueSet(Lds);
  case Format::LdsDir: return queueSet(ParamLoad);
  case Format::Exp: return queueSet(Export);
  case Format::Flat: return queueSet(FlatAccess, returns ? FlatLoad : ScratchStore);
  case Format::Scratch: return queueSet(returns ? VectorLoad : ScratchStore);
  case Format::Mimg: return queueSet(returns ? ImageLoad : Store);
  case Format::Global:
  case Format::Mubuf:
  case Format::Mtbuf: return returns ? queueSet(VectorLoad) : info.has(trait::Stores) ? queueSet(Store) : 0;
  default: break;
  }
  static constexpr OpcodeSet kMessages = {Opcode::s_sendmsg, Opcode::s_sendmsghalt, Opcode::s_sendmsg_rtn_b32,
                                          Opcode::s_sendmsg_rtn_b64};
  return kMessages.has(inst.opcode) ? queueSet(Scalar) : 0;
}

/// The queue whose earlier results an operation in these queues may overwrite without waiting, as they land first.
constexpr QueueSet overwritesInOrder(QueueSet queues) {
  return queues == queueSet(Queue::VectorLoad) || queues == queueSet(Queue::Lds) ? queues : 0;
}

/// The wait that an instruction of the input performs.
Wait waitOf(const Inst& inst) {
  Wait wait;
  const auto imm = static_cast<uint16_t>(inst.mods.imm);
  if (inst.opcode == Opcode::s_waitcnt) {
    for (const auto& [counter, field] : kWaitFields)
      if (field.in(imm) != field.max())
        wait.tighten(counter, field.in(imm));
  } else if (inst.opcode == Opcode::s_waitcnt_vscnt && imm == 0 && !scalarsOf(mc::sourceOf(inst, 0))) {
    wait.tighten(Counter::Store, 0);
  }
  return wait;
}

class WaitPlanner {
public:
  WaitPlanner(const ir::MachineFunction& fn, Prefixes& prefixes)
      : fn_(fn), prefixes_(prefixes), blocks_(fn.blocks.size()) {
    if (!fn.isEntryPoint())
      assumeWorst(0);
    forEachLoopHeader(fn, [&](BlockIndex header) {
      if (header != 0)
        blocks_[header - 1].precedesLoop = fallsThrough(fn.blocks[header - 1]);
    });
  }

  void assumeWorst(BlockIndex index) {
    blocks_[index].entry = {.busy = kAllQueues};
    blocks_[index].drainsOnEntry = true;
  }

  void visit(BlockIndex index) {
    const ir::MachineBlock& block = fn_.blocks[index];
    const std::span<Prefix> prefixes = prefixes_.of(index);
    board_.load(blocks_[index].entry);
    if (blocks_[index].drainsOnEntry)
      board_.requireIdle(wait_, kAllButStores);

    const size_t bodySize = block.insts.size() - branchesOf(block).size();
    for (size_t at = 0; at < bodySize;) {
      const std::span<const Inst> issue = issueAt(block, at);
      if (const InstructionInfo& info = issue[0].info();
          isAlu(info) && !info.has(trait::SideEffects | trait::ReadsM0 | trait::CrossLane))
        stepAlu(issue, prefixes[at]);
      else
        step(issue[0], info, prefixes[at]);
      at += issue.size();
    }

    // A wait for a scalar load inside the loop would drain LDS accesses too, on every trip.
    if (blocks_[index].precedesLoop)
      board_.requireIdle(wait_, queueSet(Queue::Scalar));
    // Nothing may come between or after the branches.
    for (const Inst& branch : branchesOf(block))
      requireOperands(branch, branch.info(), 0);
    commit(prefixes[bodySize]);
  }

  bool flowInto(BlockIndex successor) {
    return !blocks_[successor].drainsOnEntry && board_.addTo(blocks_[successor].entry);
  }

private:
  struct BlockState {
    InFlight entry;
    bool drainsOnEntry = false;
    bool precedesLoop = false;
  };

  void commit(Prefix& prefix) {
    prefix.wait = wait_;
    if (wait_.any())
      board_.apply(std::exchange(wait_, {}));
  }

  void require(Operand operand, QueueSet queues) {
    if (board_.mayBePending(operand) && (operand.isVectorReg() || scalarsOf(operand) != 0))
      board_.require(wait_, operand.code, operand.dwords, queues);
  }

  /// `mayOverwrite` holds the queues that it need not wait for before writing.
  void requireOperands(const Inst& inst, const InstructionInfo& info, QueueSet mayOverwrite) {
    for (Operand def : inst.defs())
      require(def, ~mayOverwrite);
    // A 16-bit load names its old result only to keep the other half.
    const bool keepsHalf = info.has(trait::TiedData) && !info.has(trait::Stores);
    for (unsigned slot = inst.numDefs; slot < inst.numOperands; ++slot)
      if (!keepsHalf || slot - inst.numDefs != mc::dataSourceOf(info.format))
        require(inst.operands[slot], kAllQueues & ~kLateReaders);
    if (info.has(trait::ReadsVcc))
      require(vccOf(fn_.target), kAllQueues);
    if (info.has(trait::WritesExec))
      require(execOf(fn_.target), kAllQueues);
  }

  void stepAlu(std::span<const Inst> issue, Prefix& prefix) {
    if ((board_.busy() & kAllButStores) != 0)
      for (const Inst& inst : issue)
        if (board_.mayHoldUp(inst) || inst.info().has(trait::ReadsVcc | trait::WritesExec))
          requireOperands(inst, inst.info(), 0);
    commit(prefix);
  }

  void step(const Inst& inst, const InstructionInfo& info, Prefix& prefix) {
    if (inst.opcode == Opcode::fence)
      return stepFence(inst, prefix);
    const QueueSet queues = queuesOf(inst, info);
    if (isCall(inst)) {
      for (Operand operand : std::span(inst.operands).first(inst.numOperands))
        require(operand, kAllQueues);
    } else {
      requireOperands(inst, info, overwritesInOrder(queues));
    }
    board_.requireIdle(wait_, mustFollow(inst, info));
    commit(prefix);

    if (queues != 0) {
      start(inst, queues);
    } else if (isCall(inst)) {
      board_.load({.busy = kStores});
    } else if (inst.opcode == Opcode::s_endpgm) {
      prefix.releaseVgprs = shouldReleaseVgprs();
    } else {
      board_.apply(waitOf(inst));
    }
  }

  /// The queues that must be empty before the instruction, whatever its operands.
  QueueSet mustFollow(const Inst& inst, const InstructionInfo& info) const {
    if (isReturn(inst) || indexesRegisters(info))
      return kAllButStores;
    if (inst.opcode == Opcode::s_barrier && !fn_.target.has(Feature::BackOffBarrier))
      return kAllQueues;
    // The cure for its hazard, which is planned later, rewrites its source.
    if (std::ranges::find(kPermlanes, inst.opcode) != kPermlanes.end())
      return kLateReaders;
    // A load in flight could refill the cache with old data.
    if (inst.opcode == Opcode::buffer_gl0_inv || inst.opcode == Opcode::buffer_gl1_inv)
      return queuesOn(Counter::Load);
    // The scalar cache serves memory that has not been written yet, and a store could overtake it.
    const bool storesGlobal = info.has(trait::Stores) && (info.unit == Unit::Vmem || info.unit == Unit::Flat) &&
                              info.format != Format::Scratch;
    return storesGlobal ? queueSet(Queue::Scalar) : 0;
  }

  void start(const Inst& inst, QueueSet queues) {
    board_.issue(queues);
    for (Operand def : inst.defs())
      board_.attach(def, queues & ~kLateReaders);
    if (inst.mods.lwe) // the status word is spelled only there
      board_.attach(mc::sourceOf(inst, mc::kImageDataSource), queues & ~kLateReaders);
    if ((queues & kLateReaders) != 0) {
      for (Operand source : inst.sources())
        board_.attach(source, kLateReaders);
      board_.attach(execOf(fn_.target), kLateReaders);
    }
  }

  void stepFence(const Inst& inst, Prefix& prefix) {
    const FenceCode code = lowerFence(fn_.target, ir::Fence::unpack(inst.mods.imm));
    board_.requireIdle(wait_, code.drains);
    prefix.invalidateL1 = code.invalidatesL1;
    prefix.invalidateL0 = code.invalidatesL0;
    // Otherwise the wait joins that of the next instruction.
    if (code.invalidatesL0)
      commit(prefix);
  }

  /// A wave that has ended keeps its VGPRs until its stores are done. Giving them up early lets another wave start, if
  /// VGPRs are what limits their number. Scratch memory goes with them, so no store to it may be in flight.
  bool shouldReleaseVgprs() const {
    const Target& target = fn_.target;
    return target.has(Feature::VgprRelease) && (board_.busy() & kStores) == queueSet(Queue::Store) &&
           (!fn_.callees.empty() || target.wavesWithVgprs(fn_.resources.vgprs) < target.processor->maxWaves);
  }

  const ir::MachineFunction& fn_;
  Prefixes& prefixes_;
  std::vector<BlockState> blocks_;
  Scoreboard board_;
  Wait wait_; ///< needed before the next instruction
};

} // namespace

void planWaits(const ir::MachineFunction& fn, Prefixes& prefixes) {
  if (fn.blocks.empty())
    return;
  WaitPlanner planner(fn, prefixes);
  solveForward(fn, planner);
}

} // namespace swell::finalizer
