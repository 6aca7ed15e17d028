#include "regalloc/Frame.h"

#include "regalloc/MoveLog.h"
#include "support/Error.h"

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

/// Expansion may borrow v0, and a callee may change any that the wave has.
Reg endOfChangedVgprs(const Function& fn) {
  if (fn.target.has(Feature::Agprs))
    unsupported("amdgpu_gfx_whole_wave on a processor with AGPRs");
  Reg end = reg::vgpr(fn.callees.empty() ? 1 : fn.budget.vgprs);
  for (const Block& block : fn.blocks)
    for (const Inst* inst : block.insts)
      for (const Value& slot : inst->slots())
        if (slot.present() && !spill::isSlot(slot.reg))
          end = std::max<Reg>(end, slot.reg + 1);
  return end;
}

} // namespace

Frame::Frame(const Function& fn) : fn_(fn), temporaries_(fn.allocation), slotsInLanes_(fn.allocation.scalarSlots) {
  const Allocation& allocation = fn.allocation;
  if (!fn.isEntryPoint()) {
    base_ = fn.callees.empty() ? kStackPointer : kFramePointer;
    llvm::append_range(savedVgprs_, allocation.laneVgprs);
    llvm::append_range(savedVgprs_, allocation.wholeWaveVgprs);
  } else if (fn.shader && fn.shader->keepsInactiveLanes &&
             (!allocation.laneVgprs.empty() || !allocation.wholeWaveVgprs.empty())) {
    unsupported("without llvm.amdgcn.init.whole.wave, a chained shader that spills SGPRs or has whole-wave code");
  }
  savedInAllLanes_ = savedVgprs_.size();
  for (Reg where = reg::kVgpr0, end = fn.runsWholeWave ? endOfChangedVgprs(fn) : where; where < end; ++where)
    if (!llvm::is_contained(savedVgprs_, where))
      savedVgprs_.push_back(where);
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
  const uint32_t slots = fn_.allocation.vectorSlots + spareSlots_;
  const uint32_t used = vectorSlotsAt_ + 4 * (slots - std::min<uint32_t>(slots, fn_.allocation.slotAgprs));
  return fn_.callees.empty() ? used : llvm::alignTo(used, convention::kStackAlignment);
}

void Frame::access(Emitter& out, Direction direction, mc::Operand vgprs, uint32_t offset, std::optional<Reg> base) {
  // Through a buffer, each dword of a lane lies beside the same dword of the others.
  if (throughBuffer_ && vgprs.dwords > 1) {
    for (unsigned i = 0; i < vgprs.dwords; ++i)
      access(out, direction, Emitter::at(vgprs.code + i), offset + 4 * i, base);
    return;
  }
  if (const uint32_t far = scaled(offset - offset % kOffsetRange); far != 0) {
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
  const bool stores = direction == Direction::Store;
  const mc::Modifiers mods{.imm = static_cast<int32_t>(offset % kOffsetRange)};
  const mc::Operand scalar = base ? Emitter::at(*base) : throughBuffer_ ? Emitter::integer(0) : mc::Operand();
  const mc::Operand descriptor = Emitter::at(fn_.scratchDescriptor(), 4);
  if (throughBuffer_ && stores)
    out.emit(Opcode::buffer_store_b32, {}, {{}, vgprs, descriptor, scalar}, mods);
  else if (throughBuffer_)
    out.emit(Opcode::buffer_load_b32, {vgprs}, {{}, {}, descriptor, scalar}, mods);
  else if (stores)
    out.emit(kStores[vgprs.dwords - 1], {}, {{}, vgprs, scalar}, mods);
  else
    out.emit(kLoads[vgprs.dwords - 1], {vgprs}, {{}, {}, scalar}, mods);
}

/// Returns how many of the slots it has accessed.
unsigned Frame::accessVector(Emitter& out, Direction direction, Reg slot, Reg first, unsigned dwords) {
  const Allocation& allocation = fn_.allocation;
  const uint32_t number = slot - spill::kVector0;
  if (number < allocation.slotAgprs) {
    const Reg agpr = allocation.firstSlotAgpr + number;
    moveVector(out, direction == Direction::Store ? agpr : first,
               Value::physical(direction == Direction::Store ? first : agpr));
    return 1;
  }
  const uint32_t offset = vectorSlotsAt_ + 4 * (number - allocation.slotAgprs);
  if (reg::isAgpr(first) && !fn_.target.has(Feature::UnifiedVgprFile)) {
    if (direction == Direction::Store)
      moveVector(out, allocation.transitVgpr, Value::physical(first));
    access(out, direction, Emitter::at(allocation.transitVgpr), offset, base_);
    if (direction == Direction::Load)
      moveVector(out, first, Value::physical(allocation.transitVgpr));
    return 1;
  }
  if (first % 2 != 0 && fn_.target.has(Feature::AlignedVgprTuples))
    dwords = 1;
  access(out, direction, Emitter::at(first, dwords), offset, base_);
  return dwords;
}

unsigned Frame::storeVector(Emitter& out, Reg slot, Reg from, unsigned dwords) {
  return accessVector(out, Direction::Store, slot, from, dwords);
}

unsigned Frame::loadVector(Emitter& out, Reg to, Reg slot, unsigned dwords) {
  return accessVector(out, Direction::Load, slot, to, dwords);
}

void Frame::moveVector(Emitter& out, Reg to, Value from) const {
  const bool fromAgpr = from.isRegister() && reg::isAgpr(from.reg);
  const bool fromVgpr = from.isRegister() && fileOf(from.reg) == Bank::Vgpr;
  if (!reg::isAgpr(to))
    return out.compute(fromAgpr ? Opcode::v_accvgpr_read_b32 : Opcode::v_mov_b32, to, {from});
  if (fromAgpr && hasInstruction(fn_.target, Opcode::v_accvgpr_mov_b32))
    return out.compute(Opcode::v_accvgpr_mov_b32, to, {from});
  if (!fromVgpr && !(from.isConstant() && inlineConstantCode(from.bits(), DataType::B32))) {
    moveVector(out, fn_.allocation.transitVgpr, from);
    from = Value::physical(fn_.allocation.transitVgpr);
  }
  out.compute(Opcode::v_accvgpr_write_b32, to, {from});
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
  if (from.isConstant() && !inlineConstantCode(fn_.target, from.bits(), DataType::B32)) {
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
  for (size_t i = 0; i < savedVgprs_.size(); ++i) {
    if (i == savedInAllLanes_)
      out.emit(out.forMasks(Opcode::s_not_b32, Opcode::s_not_b64), {out.mask(reg::kExec)}, {saved});
    access(out, direction, Emitter::at(savedVgprs_[i]), savedVgprsAt_ + 4 * i, kStackPointer);
  }
  out.setExec(saved);
}

void Frame::emitPrologue(Emitter& out) {
  accessWholeWaveVgprs(out, Direction::Store);
  if (fn_.callees.empty())
    return;
  if (fn_.isEntryPoint()) {
    out.compute(Opcode::s_mov_b32, kStackPointer, {Value::constant(scaled(bytes()))});
    return;
  }
  storeScalar(out, spill::kScalar0 + kFramePointerSlot, Value::physical(kFramePointer));
  out.compute(Opcode::s_mov_b32, kFramePointer, {Value::physical(kStackPointer)});
  out.compute(Opcode::s_add_i32, kStackPointer, {Value::physical(kStackPointer), Value::constant(scaled(bytes()))});
}

void Frame::emitEpilogue(Emitter& out, const Inst& exit) {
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
  out.emit(Opcode::s_setpc_b64, {},
           {Emitter::at(fn_.tailCallee ? exit.operands()[0].reg : convention::kReturnAddress, 2)});
}

} // namespace swell::regalloc
