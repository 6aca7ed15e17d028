#include "finalize/Counters.h"

#include "mc/MemoryMarks.h"
#include "mc/Operands.h"

namespace swell::finalizer {
namespace {

namespace split = mc::split_wait;

/// An instruction that waits for one counter.
struct SingleWait {
  Counter counter;
  Opcode opcode;
};

constexpr SingleWait kSplitWaits[] = {
    {Counter::Ray, Opcode::s_wait_bvhcnt},     {Counter::Sample, Opcode::s_wait_samplecnt},
    {Counter::Store, Opcode::s_wait_storecnt}, {Counter::Load, Opcode::s_wait_loadcnt},
    {Counter::Lgkm, Opcode::s_wait_dscnt},     {Counter::Scalar, Opcode::s_wait_kmcnt},
    {Counter::Export, Opcode::s_wait_expcnt}};
/// These wait for LDS as well.
constexpr SingleWait kCombinedWaits[] = {{Counter::Load, Opcode::s_wait_loadcnt_dscnt},
                                         {Counter::Store, Opcode::s_wait_storecnt_dscnt}};
/// These add a register to their count.
constexpr SingleWait kRegisterWaits[] = {{Counter::Load, Opcode::s_waitcnt_vmcnt},
                                         {Counter::Lgkm, Opcode::s_waitcnt_lgkmcnt},
                                         {Counter::Export, Opcode::s_waitcnt_expcnt},
                                         {Counter::Store, Opcode::s_waitcnt_vscnt}};

/// The fields of s_waitcnt.
std::array<std::pair<Counter, mc::ImmediateField>, 3> waitFieldsOf(const Target& target) {
  const mc::waitcnt::Counters fields = mc::waitcnt::countersOf(target.generation());
  return {{{Counter::Load, fields.vm}, {Counter::Lgkm, fields.lgkm}, {Counter::Export, fields.exp}}};
}

bool needsWaitcnt(Wait wait) { return wait.has(Counter::Load) || wait.has(Counter::Lgkm) || wait.has(Counter::Export); }

template <typename Emit>
void emitSplitWaits(Wait wait, Emit emit) {
  for (const auto& [counter, opcode] : kCombinedWaits)
    if (wait.has(counter) && wait.has(Counter::Lgkm))
      emit(opcode, split::kLoadsOrStores.with(wait.take(Counter::Lgkm), wait.take(counter)));
  for (const auto& [counter, opcode] : kSplitWaits)
    if (wait.has(counter))
      emit(opcode, wait[counter]);
}

/// The queue of a vector memory instruction that cannot reach LDS.
Queue vectorQueueOf(const Target& target, const Inst& inst, const InstructionInfo& info) {
  if (inst.numDefs == 0 && !info.has(trait::LdsTransfer) && target.has(Feature::StoreCounter))
    return info.format == Format::Scratch ? Queue::ScratchStore : Queue::Store;
  if (info.format != Format::Mimg)
    return Queue::VectorLoad;
  if (mc::isRay(info))
    return Queue::RayLoad;
  const bool countsAsLoad = target.has(Feature::SplitCounters) && mc::shapeOf(target, info, inst) != mc::Shape::Sample;
  return countsAsLoad ? Queue::VectorLoad : Queue::ImageLoad;
}

} // namespace

Wait waitOf(const Target& target, const Inst& inst) {
  Wait wait;
  const auto imm = static_cast<uint16_t>(inst.mods.imm);
  if (target.has(Feature::SplitCounters)) {
    for (const auto& [counter, opcode] : kSplitWaits)
      if (inst.opcode == opcode)
        wait.tighten(counter, imm);
    for (const auto& [counter, opcode] : kCombinedWaits) {
      if (inst.opcode == opcode) {
        wait.tighten(counter, split::kLoadsOrStores.in(imm));
        wait.tighten(Counter::Lgkm, split::kDs.in(imm));
      }
    }
  } else if (inst.opcode == Opcode::s_waitcnt) {
    for (const auto& [counter, field] : waitFieldsOf(target))
      wait.tighten(counter, field.in(imm));
  } else {
    for (const auto& [counter, opcode] : kRegisterWaits)
      if (inst.opcode == opcode && scalarsOf(mc::sourceOf(inst, 0)) == 0)
        wait.tighten(counter, imm);
  }
  return wait;
}

void appendWait(const Target& target, Wait wait, std::vector<Inst>& out) {
  if (target.has(Feature::SplitCounters))
    return emitSplitWaits(wait, [&](Opcode opcode, unsigned imm) { out.push_back(withImmediate(opcode, imm)); });
  if (needsWaitcnt(wait)) {
    unsigned imm = 0;
    for (const auto& [counter, field] : waitFieldsOf(target))
      imm = field.with(imm, wait.has(counter) ? wait[counter] : field.max());
    out.push_back(withImmediate(Opcode::s_waitcnt, imm));
  }
  if (wait.has(Counter::Store))
    out.push_back(Inst::make(Opcode::s_waitcnt_vscnt, {}, {Operand::of(reg::kNull)}, {.imm = wait[Counter::Store]}));
}

unsigned instructionsFor(const Target& target, Wait wait) {
  if (!target.has(Feature::SplitCounters))
    return unsigned{needsWaitcnt(wait)} + wait.has(Counter::Store);
  unsigned count = 0;
  emitSplitWaits(wait, [&](Opcode, unsigned) { ++count; });
  return count;
}

QueueTable queueTableOf(const Target& target) {
  using enum Counter;
  // A field's largest value means no wait.
  const auto below = [](unsigned max) { return static_cast<uint8_t>(max - 1); };
  const mc::waitcnt::Counters fields = mc::waitcnt::countersOf(target.generation());
  const uint8_t loads = below(fields.vm.max()), exports = below(fields.exp.max());
  const bool isSplit = target.has(Feature::SplitCounters), isGcn = !target.has(Feature::StoreCounter);
  // GCN retires all vector memory instructions in one order, unless a flat one is among them.
  const QueueSet upsetsLoads = isGcn ? queueSet(Queue::FlatLoad) : 0;
  const QueueSet upsetsLds = isGcn ? queueSet(Queue::FlatAccess) : 0;
  const QueueSet together = isGcn ? queueSet(Queue::VectorLoad, Queue::ImageLoad) : 0;
  return {{
      {Load, loads, upsetsLoads, together},                       // VectorLoad
      {isSplit ? Sample : Load, loads, upsetsLoads, together},    // ImageLoad
      {isSplit ? Ray : Load, below(split::kMaxBvh), upsetsLoads}, // RayLoad
      {Load},                                                     // FlatLoad
      {Store},                                                    // Store
      {Store},                                                    // ScratchStore
      {Lgkm, below(fields.lgkm.max()), upsetsLds},                // Lds
      {Lgkm},                                                     // FlatAccess
      {isSplit ? Scalar : Lgkm},                                  // Scalar
      {Export, exports},                                          // ParamLoad
      {Export},                                                   // Export
      {Export, exports},                                          // StoreData
  }};
}

QueueSet queuesOf(const Target& target) {
  return kAllQueues & ~(target.has(Feature::StoreCounter) ? 0 : kStores) &
         ~(target.has(Feature::StoreDataExportCount) ? 0 : queueSet(Queue::StoreData));
}

QueueSet queuesOf(const Target& target, const Inst& inst, const InstructionInfo& info) {
  using enum Queue;
  static constexpr OpcodeSet kMessages = {Opcode::s_sendmsg,
                                          Opcode::s_sendmsghalt,
                                          Opcode::s_sendmsg_rtn_b32,
                                          Opcode::s_sendmsg_rtn_b64,
                                          Opcode::s_barrier_signal_isfirst,
                                          Opcode::s_get_barrier_state};
  switch (info.format) {
  case Format::Smem: return queueSet(Scalar);
  case Format::Ds: return inst.mods.gds ? queueSet(Scalar, Export) : queueSet(Lds);
  case Format::LdsDir: return queueSet(ParamLoad);
  case Format::Exp: return queueSet(Export);
  default: break;
  }
  if (mc::mayReachLds(inst))
    return queueSet(FlatAccess, inst.numDefs == 0 && target.has(Feature::StoreCounter) ? ScratchStore : FlatLoad);
  if (info.unit != Unit::Vmem && info.unit != Unit::Flat)
    return kMessages.has(inst.opcode) ? queueSet(Scalar) : 0;
  if (inst.numDefs == 0 && !info.has(trait::Loads | trait::Stores) && !kWriteBacks.has(inst.opcode))
    return 0;
  const bool holdsData = info.has(trait::Stores) && target.has(Feature::StoreDataExportCount);
  return queueSet(vectorQueueOf(target, inst, info)) | (holdsData ? queueSet(StoreData) : 0);
}

} // namespace swell::finalizer
