// What a ScheduleBarrier keeps on its side, for each stage that moves instructions.
#pragma once

#include "ir/Inst.h"
#include "mc/Inst.h"

namespace swell {

/// The bits of a barrier's or a request's mask. Source: AMDGPUUsage, llvm.amdgcn.sched.barrier.
namespace work_kind {
enum : uint32_t {
  // clang-format off
  Alu = 1, Valu = 2, Salu = 4, Matrix = 8, Vmem = 0x10, VmemRead = 0x20, VmemWrite = 0x40,
  Ds = 0x80, DsRead = 0x100, DsWrite = 0x200, Trans = 0x400,
  InvariantLoad = 0x800 ///< only in barriers that Swell makes
  // clang-format on
};
} // namespace work_kind

inline uint32_t kindsOf(const ir::Inst& inst) {
  if (!inst.isMachine())
    return 0;
  const InstructionInfo& info = inst.info();
  const auto memory = [&](uint32_t any, uint32_t read, uint32_t write) {
    return any | (info.has(trait::Loads) ? read : 0) | (info.has(trait::Stores) ? write : 0);
  };
  switch (info.unit) {
  case Unit::Salu: return work_kind::Alu | work_kind::Salu;
  case Unit::Valu:
  case Unit::Double: return work_kind::Alu | work_kind::Valu;
  case Unit::Trans: return work_kind::Alu | work_kind::Trans;
  case Unit::Matrix: return work_kind::Alu | work_kind::Matrix;
  case Unit::Lds: return memory(work_kind::Ds, work_kind::DsRead, work_kind::DsWrite);
  case Unit::Vmem:
  case Unit::Flat: return memory(work_kind::Vmem, work_kind::VmemRead, work_kind::VmemWrite);
  default: return 0;
  }
}

/// One with operands asks for a pipeline instead.
inline bool stopsEverything(const ir::Inst& inst) {
  return inst.op == ir::Op::ScheduleBarrier && inst.numOperands == 0 && inst.mods.imm == 0;
}

/// Arithmetic crosses only if all its kinds may.
inline bool stopsArithmetic(const ir::Inst& inst) {
  using namespace work_kind;
  constexpr uint32_t kEachKind = Valu | Salu | Matrix | Trans;
  return inst.op == ir::Op::ScheduleBarrier && (inst.mods.imm & Alu) == 0 && (inst.mods.imm & kEachKind) != kEachKind;
}

/// Of a barrier that lets arithmetic cross. The mask has no bit for scalar loads, which so count as that.
inline bool letsLoadCross(const ir::Inst& barrier, const ir::Inst& load) {
  const uint32_t kinds = kindsOf(load) | (load.access.invariant ? +work_kind::InvariantLoad : 0);
  return (barrier.mods.imm & kinds) != 0 || (load.access.invariant && load.info().unit == Unit::Smem);
}

/// In machine code, an s_nop with this count stands for a barrier that stops arithmetic, until that is reordered.
constexpr int32_t kBarrierNop = -1;
inline bool isBarrierNop(const mc::Inst& inst) { return inst.opcode == Opcode::s_nop && inst.mods.imm == kBarrierNop; }

} // namespace swell
