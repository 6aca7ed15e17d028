// Waits for memory, and fences.
//
// A register with a load in flight may be neither read nor written, and one that an export has yet to read may not be
// written. Each wait goes as late as it can, with the largest count that is safe on every path. As in LLVM's calling
// convention, a function waits on all counters but the stores' when it starts and before it returns, so a caller does
// neither.
//
// Needs:      the final order of instructions.
// Guarantees: waits that are already in the code stay, and count.
// Cost:       one sweep, and another over a loop if its back edge carries something new, up to `kMaxRounds` times.
#include "finalize/Dataflow.h"
#include "finalize/Fences.h"
#include "finalize/Passes.h"
#include "finalize/Scoreboard.h"
#include "mc/MemoryMarks.h"
#include "mc/Operands.h"

namespace swell::finalizer {
namespace {

constexpr QueueSet kAllButStores = kAllQueues & ~kStores;
constexpr Operand kLds = Operand::of(kLdsContents);

constexpr OpcodeSet kInvalidations = {Opcode::buffer_wbinvl1, Opcode::buffer_wbinvl1_vol, Opcode::buffer_wbinvl1_sc,
                                      Opcode::buffer_gl0_inv, Opcode::buffer_gl1_inv};

class WaitPlanner {
public:
  WaitPlanner(const ir::MachineFunction& fn, Prefixes& prefixes)
      : fn_(fn), prefixes_(prefixes), blocks_(fn.blocks.size()), board_(fn.target) {
    if (!fn.isEntryPoint())
      assumeWorst(0);
    forEachLoopHeader(fn, [&](BlockIndex header) {
      if (header != 0)
        blocks_[header - 1].precedesLoop = fallsThrough(fn.blocks[header - 1]);
    });
  }

  void assumeWorst(BlockIndex index) {
    blocks_[index].entry = {.busy = queuesOf(fn_.target)};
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

  /// The queue whose earlier results an operation in these queues may overwrite without waiting, as they land first.
  QueueSet overwritesInOrder(QueueSet queues) const {
    const bool isOrdered = queues == queueSet(Queue::Lds) ||
                           (queues == queueSet(Queue::VectorLoad) && fn_.target.has(Feature::InOrderVgprWrites));
    return isOrdered ? queues : 0;
  }

  void requireLdsContents() {
    if (board_.mayBePending(kLds))
      board_.require(wait_, kLds.code, kLds.dwords, kAllQueues);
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
    const QueueSet queues = queuesOf(fn_.target, inst, info);
    if (isCall(inst)) {
      for (Operand operand : std::span(inst.operands).first(inst.numOperands))
        require(operand, kAllQueues);
    } else {
      requireOperands(inst, info, overwritesInOrder(queues));
    }
    board_.requireIdle(wait_, mustFollow(inst, info));
    if (mc::mayMeetCopy(inst))
      requireLdsContents();
    commit(prefix);
    if (info.format == Format::Vinterp)
      prefix.ownExportWait = prefix.wait.take(Counter::Export);

    if (queues != 0) {
      start(inst, info, queues);
    } else if (isCall(inst)) {
      board_.load({.busy = static_cast<QueueSet>(kStores & queuesOf(fn_.target))});
    } else if (inst.opcode == Opcode::s_endpgm) {
      prefix.releaseVgprs = shouldReleaseVgprs();
    } else if (info.unit == Unit::Control) {
      board_.apply(waitOf(fn_.target, inst));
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
    if (kInvalidations.has(inst.opcode))
      return kLoads;
    if (fn_.target.has(Feature::SystemStoreWaits) && info.has(trait::Stores) && !info.isAtomic() &&
        inst.mods.scope() == mc::CacheScope::System)
      return kLoads | kStores | queueSet(Queue::Scalar);
    // The scalar cache serves memory that has not been written yet, and a store could overtake it.
    const bool storesGlobal = info.has(trait::Stores) && (info.unit == Unit::Vmem || info.unit == Unit::Flat) &&
                              info.format != Format::Scratch;
    return storesGlobal ? queueSet(Queue::Scalar) : 0;
  }

  void start(const Inst& inst, const InstructionInfo& info, QueueSet queues) {
    const QueueSet writers = queues & ~kLateReaders;
    board_.issue(queues);
    for (Operand def : inst.defs())
      board_.attach(def, writers);
    if (inst.mods.lwe) // the status word is spelled only there
      board_.attach(mc::sourceOf(inst, mc::kImageDataSource), writers);
    if ((info.imageTraits & (image_trait::TwoNodes | image_trait::WideNode)) != 0) // these rewrite their ray
      for (Operand address : inst.sources().subspan(mc::kImageAddressSource))
        board_.attach(address, writers);
    if (info.has(trait::LdsTransfer))
      board_.attach(kLds, writers);
    if ((queues & queueSet(Queue::StoreData)) != 0)
      board_.attach(mc::sourceOf(inst, mc::dataSourceOf(info.format)), queueSet(Queue::StoreData));
    if ((queues & queueSet(Queue::Export)) != 0) {
      for (Operand source : inst.sources())
        board_.attach(source, queueSet(Queue::Export));
      board_.attach(execOf(fn_.target), queueSet(Queue::Export));
    }
    // Its answer arrives in SCC, whose readers are not followed.
    if (info.has(trait::WritesScc))
      board_.requireIdle(wait_, queues);
    // The hardware can replay wave synchronization only if a wait comes next.
    if (info.has(trait::GdsOnly) && inst.numDefs == 0)
      board_.requireIdle(wait_, kAllButStores);
  }

  /// Its wait joins that of the next instruction.
  void stepFence(const Inst& inst, Prefix& prefix) {
    const ir::Fence fence = ir::Fence::unpack(inst.mods.imm);
    board_.requireIdle(wait_, queuesDrainedBy(fn_.target, fence));
    if (fence.lds && fence.scope >= ir::Scope::Workgroup)
      requireLdsContents();
    prefix.dropsInstruction = true;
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
