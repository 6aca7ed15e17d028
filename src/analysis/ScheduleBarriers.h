// What a ScheduleBarrier keeps on its side, for each stage that moves instructions.
#pragma once

#include "ir/Inst.h"
#include "mc/Inst.h"

namespace swell {

/// One with operands asks for a pipeline instead.
inline bool stopsEverything(const ir::Inst& inst) {
  return inst.op == ir::Op::ScheduleBarrier && inst.numOperands == 0 && inst.mods.imm == 0;
}

/// The mask's lowest bit lets all arithmetic cross. Its bits for single kinds are not told apart.
inline bool stopsArithmetic(const ir::Inst& inst) {
  return inst.op == ir::Op::ScheduleBarrier && (inst.mods.imm & 1) == 0;
}

/// In machine code, an s_nop with this count stands for a barrier that stops arithmetic, until that is reordered.
constexpr int32_t kBarrierNop = -1;
inline bool isBarrierNop(const mc::Inst& inst) { return inst.opcode == Opcode::s_nop && inst.mods.imm == kBarrierNop; }

} // namespace swell
