#include "regalloc/Frame.h"

#include "regalloc/MoveLog.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace swell::regalloc {
namespace {

using namespace ir;
using convention::kFramePointer;
using convention::kStackPointer;

/// A scratch instruction's offset is below this.
constexpr uint32_t kOffsetRange = 4096;

constexpr Opcode kLoads[] = {Opcode::scratch_load_b32, Opcode::scratch_load_b64, Opcode::scratch_load_b96,
                             Opcode::scratch_load_b128};
constexpr Opcode kStores[] = {Opcode::scratch_store_b32, Opcode::scratch_store_b64, Opcode::scratch_store_b96,
                              Opcode::scratch_store_b128};

} // namespace

Frame::Frame(const Function& fn) : fn_(fn), temporaries_(fn.allocation), slotsInLanes_(fn.allocation.scalarSlots) {
  const Allocation& allocation = fn.allocation;
  if (!fn.isEntryPoint()) {
    base_ = fn.callees.empty() ? kStackPointer : kFramePointer;
    llvm::append_range(savedVgprs_, allocation.laneVgprs);
    llvm::append_range(savedVgprs_, allocation.wholeWaveVgprs);
  }
  if (allocation.scalarSlots > allocation.laneVgprs.size() * fn.target.waveSize)
    slotsInLanes_ = (allocation.laneVgprs.size() - 1) * fn.target.waveSize;
  savedVgprsAt_ = llvm::alignTo(fn.frameBytes, 4);
  scalarSlotsAt_ = savedVgprsAt_ + 4 * savedVgprs_.size();
  vectorSlotsAt_ = scalarSlotsAt_ + 4 * (allocation.scalarSlots - slotsInLanes_);
}

Reg Frame::spareSlot(unsigned which) {
  spareSlots_ = std::max(spareSlots_, which + 1);
  return spillSlot(true, fn_.allocation.vectorSlots + which);
}

uint32_t Frame::bytes() const {
  const uint32_t used = vectorSlotsAt_ + 4 * (fn_.allocation.vectorSlots + spareSlots_);
  return fn_.callees.empty() ? used : llvm::alignTo(used, convention::kStackAlignment);
}

void Frame::access(Emitter& out, Direction direction, mc::Operand vgprs, uint32_t offset, std::optional<Reg> base) {
  if (const uint32_t far = offset - offset % kOffsetRange; far != 0) {
    const Value address = Value::physical(temporaries_.transit);
    if (addressed_ != far && !base) {
      out.compute(Opcode::s_mov_b32, address.reg, {Value::constant(far)});
    } else if (addressed_ != far) {
      // The sum is even, so its lowest bit can carry SCC across the addition.
      out.compute(Opcode::s_addc_u32, address.reg, {Value::physical(*base), Value::constant(far)});
      out.emit(Opcode::s_bitcmp1_b32, {}, {Emitter::at(address.reg), Emitter::integer(0)});
      out.compute(Opcode::s_bitset0_b32, address.reg, {Value::constant(0), address});
    }
    addressed_ = far;
    base = address.reg;
  }
  const mc::Operand saddr = base ? Emitter::at(*base) : mc::Operand();
  const mc::Modifiers mods{.imm = static_cast<int32_t>(offset % kOffsetRange)};
  if (direction == Direction::Store)
    out.emit(kStores[vgprs.dwords - 1], {}, {{}, vgprs, saddr}, mods);
  else
    out.emit(kLoads[vgprs.dwords - 1], {vgprs}, {{}, {}, saddr}, mods);
}

void Frame::storeVector(Emitter& out, Reg slot, Reg from, unsigned dwords) {
  access(out, Direction::Store, Emitter::at(from, dwords), vectorSlotsAt_ + 4 * (slot - spill::kVector0), base_);
}

void Frame::loadVector(Emitter& out, Reg to, Reg slot, unsigned dwords) {
  access(out, Direction::Load, Emitter::at(to, dwords), vectorSlotsAt_ + 4 * (slot - spill::kVector0), base_);
}

/// Between a scalar slot in scratch and lane 0 of the last lane VGPR, whichever lanes are active.
void Frame::accessFirstLane(Emitter& out, Direction direction, uint32_t slot) {
  const mc::Operand saved = out.mask(temporaries_.exec);
  out.emit(out.forMasks(Opcode::s_mov_b32, Opcode::s_mov_b64), {saved}, {out.mask(reg::kExec)});
  out.setExec(Emitter::integer(1, saved.dwords));
  access(out, direction, Emitter::at(fn_.allocation.laneVgprs.back()), scalarSlotsAt_ + 4 * (slot - slotsInLanes_),
         base_);
  out.setExec(saved);
}

void Frame::storeScalar(Emitter& out, Reg slot, Value from) {
  const uint32_t number = slot - spill::kScalar0, lanes = fn_.target.waveSize;
  const bool inLane = number < slotsInLanes_;
  if (from.isConstant() && !inlineConstantCode(from.bits(), DataType::B32)) {
    out.compute(Opcode::s_mov_b32, temporaries_.transit, {from});
    from = Value::physical(temporaries_.transit);
    forgetAddress();
  }
  const Reg vgpr = inLane ? fn_.allocation.laneVgprs[number / lanes] : fn_.allocation.laneVgprs.back();
  out.compute(Opcode::v_writelane_b32, vgpr,
              {from, Value::constant(inLane ? number % lanes : 0), Value::physical(vgpr)});
  if (!inLane)
    accessFirstLane(out, Direction::Store, number);
}

void Frame::loadScalar(Emitter& out, Reg to, Reg slot) {
  const uint32_t number = slot - spill::kScalar0, lanes = fn_.target.waveSize;
  const bool inLane = number < slotsInLanes_;
  if (!inLane)
    accessFirstLane(out, Direction::Load, number);
  const Reg vgpr = inLane ? fn_.allocation.laneVgprs[number / lanes] : fn_.allocation.laneVgprs.back();
  out.compute(Opcode::v_readlane_b32, to, {Value::physical(vgpr), Value::constant(inLane ? number % lanes : 0)});
  if (to == temporaries_.transit)
    forgetAddress();
}

/// While s32 is the frame's base.
void Frame::accessWholeWaveVgprs(Emitter& out, Direction direction) {
  if (savedVgprs_.empty())
    return;
  const mc::Operand saved = out.mask(temporaries_.exec);
  out.emit(out.forMasks(Opcode::s_or_saveexec_b32, Opcode::s_or_saveexec_b64), {saved},
           {Emitter::integer(-1, saved.dwords)});
  forgetAddress();
  for (size_t i = 0; i < savedVgprs_.size(); ++i)
    access(out, direction, Emitter::at(savedVgprs_[i]), savedVgprsAt_ + 4 * i, kStackPointer);
  out.setExec(saved);
}

void Frame::emitPrologue(Emitter& out) {
  accessWholeWaveVgprs(out, Direction::Store);
  if (fn_.callees.empty())
    return;
  if (fn_.isEntryPoint()) {
    out.compute(Opcode::s_mov_b32, kStackPointer, {Value::constant(bytes())});
    return;
  }
  storeScalar(out, spill::kScalar0 + kFramePointerSlot, Value::physical(kFramePointer));
  out.compute(Opcode::s_mov_b32, kFramePointer, {Value::physical(kStackPointer)});
  out.compute(Opcode::s_add_i32, kStackPointer, {Value::physical(kStackPointer), Value::constant(bytes())});
}

void Frame::emitEpilogue(Emitter& out) {
  if (fn_.isEntryPoint()) {
    // See finalize/Epilog.h.
    out.emit(fn_.endsWave() ? Opcode::s_endpgm : Opcode::s_setpc_b64, {}, {});
    return;
  }
  if (!fn_.callees.empty()) {
    out.compute(Opcode::s_mov_b32, kStackPointer, {Value::physical(kFramePointer)});
    loadScalar(out, kFramePointer, spill::kScalar0 + kFramePointerSlot);
  }
  accessWholeWaveVgprs(out, Direction::Load);
  out.emit(Opcode::s_setpc_b64, {}, {Emitter::at(convention::kReturnAddress, 2)});
}

} // namespace swell::regalloc
