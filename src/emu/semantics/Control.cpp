// Branches, calls, waits, barriers, messages and hardware registers.

#include "emu/Fault.h"
#include "emu/Wave.h"
#include "emu/semantics/Graphics.h"
#include "emu/semantics/Values.h"
#include "mc/Immediates.h"

namespace swell::emu {
namespace {

using enum Opcode;

enum HardwareRegister : unsigned {
  ModeRegister = 1,
  Status,
  TrapStatus,
  HardwareId,
  MemoryBases = 15,
  FlatScratchLow = 20, ///< the id of the die on gfx942
  FlatScratchHigh,
  HardwareId1 = 23,
  HardwareId2,
  ShaderCycles = 29,
  ShaderCyclesHigh
};
constexpr unsigned kRealTimeMessage = 0x83;

u16 immediate(const Instruction& instruction) { return static_cast<u16>(instruction.mods().imm); }

void nothing(Wave&, const Instruction&) {}

void branch(Wave& wave, const Instruction& instruction) {
  wave.pc += 4 * i64{static_cast<i16>(immediate(instruction))};
}

template <bool (*Condition)(const Wave&), bool Wanted>
void branchIf(Wave& wave, const Instruction& instruction) {
  if (Condition(wave) == Wanted)
    branch(wave, instruction);
}

bool scc(const Wave& wave) { return wave.scc; }
bool anyVcc(const Wave& wave) { return (wave.pair(reg::kVcc) & wave.allLanes()) != 0; }
bool anyExec(const Wave& wave) { return wave.exec() != 0; }

void getPc(Wave& wave, const Instruction& instruction) { wave.write(instruction.def(0), wave.pc); }

/// Saves the return address if the instruction has a definition.
void jump(Wave& wave, const Instruction& instruction) {
  const u64 target = wave.read(instruction.sources[0]);
  getPc(wave, instruction);
  wave.pc = target;
}

void call(Wave& wave, const Instruction& instruction) {
  getPc(wave, instruction);
  branch(wave, instruction);
}

template <Counter... Which>
void waitOn(Wave& wave, unsigned count) {
  (wave.wait(Which, count), ...);
}

void waitUntilIdle(Wave& wave, const Instruction&) {
  for (unsigned counter = 0; counter < static_cast<unsigned>(Counter::Count); ++counter)
    wave.wait(static_cast<Counter>(counter), 0);
}

void waitForCounters(Wave& wave, const Instruction& instruction) {
  if (wave.target.has(Feature::SplitCounters))
    return waitUntilIdle(wave, instruction);
  const mc::waitcnt::Counters fields = mc::waitcnt::countersOf(wave.target.generation());
  waitOn<Counter::Exp>(wave, fields.exp.in(immediate(instruction)));
  waitOn<Counter::Ds, Counter::Km>(wave, fields.lgkm.in(immediate(instruction)));
  waitOn<Counter::Vm>(wave, fields.vm.in(immediate(instruction)));
}

template <Counter... Which>
void waitForCounter(Wave& wave, const Instruction& instruction) {
  waitOn<Which...>(wave, (wave.read(instruction.sources[0]) & 63) + (immediate(instruction) & 63));
}

template <Counter Which>
void waitForCounterAndLds(Wave& wave, const Instruction& instruction) {
  wave.wait(Which, mc::split_wait::kLoadsOrStores.in(immediate(instruction)));
  wave.wait(Counter::Ds, mc::split_wait::kDs.in(immediate(instruction)));
}

void requireGroupBarrier(i16 id) {
  if (id != -1)
    fault("unsupported", "barrier " + std::to_string(id) + " is not emulated");
}

/// Returns whether the wave is the first of its group to come.
bool signalBarrier(Wave& wave) {
  BarrierState& barrier = wave.barrier;
  if (barrier.signalled++ != barrier.awaited)
    fault("barrier", "the wave signals the barrier twice without waiting for it");
  const bool isFirst = barrier.signalled > *barrier.signalledInGroup;
  *barrier.signalledInGroup += isFirst;
  return isFirst;
}

void awaitBarrier(Wave& wave) {
  if (++wave.barrier.awaited != wave.barrier.signalled)
    fault("barrier", "the wave waits for a barrier that it has not signalled");
  wave.state = Wave::State::AtBarrier;
}

void wholeBarrier(Wave& wave, const Instruction&) {
  if (!wave.target.has(Feature::BackOffBarrier))
    wave.waits.requireIdle("barrier");
  signalBarrier(wave);
  awaitBarrier(wave);
}

template <bool SetsScc>
void signalHalf(Wave& wave, const Instruction& instruction) {
  requireGroupBarrier(static_cast<i16>(wave.read(instruction.sources[0])));
  if (const bool isFirst = signalBarrier(wave); SetsScc)
    wave.scc = isFirst;
}

void waitHalf(Wave& wave, const Instruction& instruction) {
  requireGroupBarrier(static_cast<i16>(immediate(instruction)));
  awaitBarrier(wave);
}

void readClock(Wave& wave, const Instruction& instruction) { wave.write(instruction.def(0), wave.executed); }

void invalidateScalarCache(Wave& wave, const Instruction&) { wave.scalarCache.invalidate(); }

void setIndex(Wave& wave, const Instruction& instruction) {
  wave.sgprs[reg::kM0] = (wave.sgprs[reg::kM0] & ~0xffu) | (wave.read(instruction.sources[0]) & 0xff);
}

void setIndexedOperands(Wave& wave, const Instruction& instruction) {
  wave.sgprs[reg::kM0] = (wave.sgprs[reg::kM0] & ~0xf000u) | (immediate(instruction) & 15) << 12;
}

void startIndexing(Wave& wave, const Instruction& instruction) {
  setIndex(wave, instruction);
  setIndexedOperands(wave, instruction);
  wave.mode.bits |= Mode::kIndexesVgprs;
}

void trap(Wave&, const Instruction& instruction) {
  fault("trap", "the kernel raises trap " + std::to_string(immediate(instruction) & 0xff));
}

void haltIfAsked(Wave&, const Instruction& instruction) {
  if (immediate(instruction) & 1)
    fault("trap", "the wave halts or kills itself");
}

void endProgram(Wave& wave, const Instruction&) {
  checkExportsDone(wave);
  wave.state = Wave::State::Ended;
}

void sendMessage(Wave& wave, const Instruction& instruction) {
  constexpr unsigned kInterruptMessage = 1;
  const unsigned message = immediate(instruction) & 0xff;
  if (message == kInterruptMessage)
    fault("trap", "the kernel interrupts the host");
  if (message == kDeallocateVgprsMessage && wave.target.generation() >= Generation::Gfx11)
    return;
  if (!wave.stage.pipeline)
    fault("unsupported", "message " + std::to_string(message) + " is not emulated");
  wave.stage.pipeline->receiveMessage(wave.stage.wave, immediate(instruction), wave.sgprs[reg::kM0]);
}

/// The ids and trap-handler addresses that can be asked for are all 0.
void requestReply(Wave& wave, const Instruction& instruction) {
  wave.write(instruction.def(0), (immediate(instruction) & 0xff) == kRealTimeMessage ? wave.executed : 0);
}

template <class T>
void setBits(T& bits, unsigned offset, unsigned width, u64 value) {
  const u64 field = ((u64{1} << width) - 1) << offset;
  bits = static_cast<T>((bits & ~field) | (value << offset & field));
}

void setModeBits(Wave& wave, unsigned offset, unsigned width, u64 value) {
  setBits(wave.mode.bits, offset, width, value);
}

/// The operand of s_getreg and s_setreg.
struct RegisterField {
  explicit RegisterField(const Instruction& instruction)
      : id(immediate(instruction) & 63), offset(immediate(instruction) >> 6 & 31),
        width((immediate(instruction) >> 11) + 1) {}

  unsigned id;
  unsigned offset;
  unsigned width;
};

u32 hardwareRegister(const Wave& wave, unsigned id) {
  switch (id) {
  case ModeRegister: return wave.mode.bits;
  case Status: return u32{wave.scc} | u32{!anyExec(wave)} << 9 | u32{!anyVcc(wave)} << 10;
  case MemoryBases: return kSharedAperture | kPrivateAperture >> 16;
  case FlatScratchLow: return static_cast<u32>(wave.flatScratch);
  case FlatScratchHigh: return static_cast<u32>(wave.flatScratch >> 32);
  case HardwareId:
  case HardwareId1:
  case HardwareId2: return 0;
  case ShaderCycles: return wave.executed & (wave.target.has(Feature::ShaderCyclesHiLo) ? UINT32_MAX : 0xf'ffff);
  case ShaderCyclesHigh: return wave.executed >> 32;
  default: fault("unsupported", "reading hardware register " + std::to_string(id) + " is not emulated");
  }
}

void getRegister(Wave& wave, const Instruction& instruction) {
  const RegisterField field(instruction);
  wave.write(instruction.def(0), extractField(hardwareRegister(wave, field.id), field.offset, field.width));
}

void setRegister(Wave& wave, const Instruction& instruction) {
  const RegisterField field(instruction);
  if ((field.id == FlatScratchLow || field.id == FlatScratchHigh) && wave.target.isIn(isa::Gfx10))
    return setBits(wave.flatScratch, field.offset + 32 * (field.id - FlatScratchLow),
                   std::min(field.width, 32 - field.offset), wave.read(instruction.sources[0]));
  if (field.id != ModeRegister)
    fault("unsupported", "writing hardware register " + std::to_string(field.id) + " is not emulated");
  setModeBits(wave, field.offset, field.width, wave.read(instruction.sources[0]));
}

constexpr Semantics kRows[] = {
    {s_branch, branch},
    {s_cbranch_scc0, branchIf<scc, false>},
    {s_cbranch_scc1, branchIf<scc, true>},
    {s_cbranch_vccz, branchIf<anyVcc, false>},
    {s_cbranch_vccnz, branchIf<anyVcc, true>},
    {s_cbranch_execz, branchIf<anyExec, false>},
    {s_cbranch_execnz, branchIf<anyExec, true>},
    {s_getpc_b64, getPc},
    {s_setpc_b64, jump},
    {s_swappc_b64, jump},
    {s_call_b64, call},
    {s_endpgm, endProgram},
    {s_barrier, wholeBarrier},
    {s_barrier_signal, signalHalf<false>},
    {s_barrier_signal_isfirst, signalHalf<true>},
    {s_barrier_wait, waitHalf},
    {s_sleep_var, [](Wave& wave, const Instruction&) { wave.notePoll(); }},
    {s_sleep, [](Wave& wave, const Instruction&) { wave.notePoll(); }},
    {s_code_end, [](Wave&, const Instruction&) { fault("bad-jump", "control runs into the padding after the code"); }},
    {s_trap, trap},
    {s_sethalt, haltIfAsked},
    {s_setkill, haltIfAsked},
    {s_sendmsghalt, [](Wave&, const Instruction&) { fault("trap", "the wave halts itself"); }},

    {s_waitcnt, waitForCounters},
    {s_waitcnt_vmcnt, waitForCounter<Counter::Vm>},
    {s_waitcnt_vscnt, waitForCounter<Counter::Vs>},
    {s_waitcnt_lgkmcnt, waitForCounter<Counter::Ds, Counter::Km>},
    {s_waitcnt_expcnt, waitForCounter<Counter::Exp>},
    {s_wait_loadcnt, waitForCounter<Counter::Vm>},
    {s_wait_storecnt, waitForCounter<Counter::Vs>},
    {s_wait_samplecnt, waitForCounter<Counter::Sample>},
    {s_wait_bvhcnt, waitForCounter<Counter::Bvh>},
    {s_wait_expcnt, waitForCounter<Counter::Exp>},
    {s_wait_dscnt, waitForCounter<Counter::Ds>},
    {s_wait_kmcnt, waitForCounter<Counter::Km>},
    {s_wait_loadcnt_dscnt, waitForCounterAndLds<Counter::Vm>},
    {s_wait_storecnt_dscnt, waitForCounterAndLds<Counter::Vs>},
    {s_wait_idle, waitUntilIdle},

    {s_sendmsg, sendMessage},
    {s_sendmsg_rtn_b32, requestReply, quirk::AwaitsReply},
    {s_sendmsg_rtn_b64, requestReply, quirk::AwaitsReply},
    {s_memtime, readClock},
    {s_memrealtime, readClock},
    {s_set_gpr_idx_on, startIndexing, quirk::WritesM0},
    {s_set_gpr_idx_idx, setIndex, quirk::WritesM0},
    {s_set_gpr_idx_mode, setIndexedOperands, quirk::WritesM0},
    {s_set_gpr_idx_off, [](Wave& wave, const Instruction&) { wave.mode.bits &= ~Mode::kIndexesVgprs; }},
    {s_getreg_b32, getRegister},
    {s_setreg_b32, setRegister},
    {s_setreg_imm32_b32, setRegister},
    {s_round_mode, [](Wave& wave, const Instruction& instruction) { setModeBits(wave, 0, 4, immediate(instruction)); }},
    {s_denorm_mode,
     [](Wave& wave, const Instruction& instruction) { setModeBits(wave, 4, 4, immediate(instruction)); }},
    {s_dcache_inv, invalidateScalarCache},
    {s_dcache_inv_vol, invalidateScalarCache},

    // No debugger is attached.
    {s_cbranch_cdbgsys, nothing},
    {s_cbranch_cdbguser, nothing},
    {s_cbranch_cdbgsys_or_user, nothing},
    {s_cbranch_cdbgsys_and_user, nothing},

    // These matter only to the hazard checker, to speed, or to caches that are not modelled.
    {s_nop, nothing},
    {v_nop, nothing},
    {ds_nop, nothing},
    {v_pipeflush, nothing},
    {s_clause, nothing},
    {s_delay_alu, nothing},
    {s_waitcnt_depctr, nothing},
    {s_wait_event, nothing},
    {s_setprio, nothing},
    {s_wakeup, nothing},
    {s_version, nothing},
    {s_set_inst_prefetch_distance, nothing},
    {s_incperflevel, nothing},
    {s_decperflevel, nothing},
    {s_ttracedata, nothing},
    {s_ttracedata_imm, nothing},
    {s_atc_probe, nothing},
    {s_atc_probe_buffer, nothing},
    {s_icache_inv, nothing},
    {s_gl1_inv, nothing},
    {buffer_gl0_inv, nothing},
    {buffer_gl1_inv, nothing},
    {buffer_wbinvl1, nothing},
    {buffer_wbinvl1_sc, nothing},
    {buffer_wbinvl1_vol, nothing},
    {buffer_invl2, nothing},
    {buffer_wbl2, nothing},
    {buffer_inv, nothing},
    {global_inv, nothing},
    {global_wb, nothing},
    {global_wbinv, nothing},
    {s_dcache_wb, nothing},
    {s_dcache_wb_vol, nothing},
    {s_dcache_discard, nothing},
    {s_dcache_discard_x2, nothing},
    {s_prefetch_inst, nothing},
    {s_prefetch_inst_pc_rel, nothing},
    {s_prefetch_data, nothing},
    {s_prefetch_data_pc_rel, nothing},
    {s_buffer_prefetch_data, nothing},
    {v_clrexcp, nothing},
};

} // namespace

std::optional<Semantics> controlSemantics(Opcode opcode) { return findRow(kRows, opcode); }

} // namespace swell::emu
