// What an instruction with side effects holds in place around it.
#pragma once

#include "ir/Inst.h"

namespace swell::sched {

/// Nothing crosses these. All other side effects hold back only memory accesses and each other.
inline bool blocksEverything(const ir::Inst& inst) {
  using enum ir::Op;
  const ir::Op op = inst.op;
  if (!inst.isMachine())
    return op == Phi || op == Inputs || op == Call || op == ScheduleBarrier;
  const bool writesExec = inst.info().has(trait::WritesExec) || (inst.numResults != 0 && inst.result().isRegister() && inst.result().reg == reg::kExec);
  return writesExec || op == s_setprio || op == s_setreg_b32 || op == s_setreg_imm32_b32 || op == s_denorm_mode || op == s_round_mode;
}

} // namespace swell::sched
