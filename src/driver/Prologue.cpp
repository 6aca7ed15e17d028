// Source: AMDGPUUsage, "Kernel Prolog" and "Preloaded Kernel Arguments".
#include "driver/Prologue.h"

#include "mc/Immediates.h"

#include <bit>

namespace swell {
namespace {

using mc::Inst;
using mc::Operand;
using enum Opcode;

constexpr Opcode kScalarLoads[] = {s_load_b32, s_load_b64, s_load_b128, s_load_b256, s_load_b512};

Inst scalarLoad(Reg to, unsigned dwords, Reg address, uint32_t offset) {
  return Inst::make(kScalarLoads[std::countr_zero(dwords)], {Operand::of(to, dwords)}, {Operand::of(address, 2), {}},
                    {.imm = static_cast<int32_t>(offset)});
}

/// The last dword of the descriptor: each lane's dwords are interleaved with those of the others.
uint32_t scratchFormat(const Target& target) {
  constexpr uint32_t kDwordElements = 1 << 19, kIndexStrideShift = 21, kAddLaneId = 1 << 23;
  constexpr uint32_t kAnyGcnFormat = 0xf000, kRawRdnaFloats = 0x31016000;
  const uint32_t layout = kAddLaneId | (target.waveSize == 64 ? 3 : 2) << kIndexStrideShift;
  if (target.isIn(isa::Rdna))
    return layout | kRawRdnaFloats;
  return layout | (target.isIn(isa::Gcn5Up) ? 0 : kDwordElements) | (target.isIn(isa::Gfx67) ? kAnyGcnFormat : 0);
}

class ScratchSetup {
public:
  ScratchSetup(const ir::Function& fn, Reg descriptor)
      : target_(fn.target), source_(fn.scratchSource), descriptor_(descriptor) {}

  /// `init` holds the queue's scratch: an address, or before gfx9 an offset and the size of a lane's share.
  void setFlatScratch(Reg init) {
    if (target_.isIn(isa::Gfx7 | isa::Gfx8)) {
      constexpr uint32_t kUnitLog2 = 8;
      move(reg::kFlatScratch, init + 1);
      emit(s_add_u32, init, {Operand::of(init), Operand::of(source_.waveOffset)});
      emitWithConstant(s_lshr_b32, reg::kFlatScratch + 1, init, kUnitLog2);
    } else if (target_.isIn(isa::Gcn)) {
      addWaveOffset(reg::kFlatScratch, init);
    } else {
      addWaveOffset(init, init);
      for (const unsigned half : {0, 1})
        code_.push_back(Inst::make(s_setreg_b32, {}, {Operand::of(init + half)},
                                   {.imm = static_cast<int32_t>(mc::hwreg::bits(mc::hwreg::kFlatScratchLo + half))}));
    }
  }

  void setDescriptor() {
    using enum ir::ScratchSource::Kind;
    if (source_.kind == Passed) {
      for (unsigned i = 0; i < 4; ++i)
        move(descriptor_ + i, source_.pointer + i);
      return;
    }
    if (source_.kind == Table) {
      loadFromTable();
    } else if (source_.kind != Given) {
      fetchBase();
      setConstant(descriptor_ + 2, ~0U);
      setConstant(descriptor_ + 3, scratchFormat(target_));
    }
    addWaveOffset(descriptor_, descriptor_);
  }

  const std::vector<Inst>& code() const { return code_; }

private:
  void fetchBase() {
    using enum ir::ScratchSource::Kind;
    if (source_.kind == BaseAddress)
      return code_.push_back(scalarLoad(descriptor_, 2, source_.pointer, 0));
    for (const unsigned half : {0, 1}) {
      if (source_.kind == Base)
        move(descriptor_ + half, source_.pointer + half);
      else
        emit(s_mov_b32, descriptor_ + half, {Operand::of(Operand::kLiteral)}).mods = {
            .imm = static_cast<int32_t>(source_.symbol + half), .symbolRef = mc::SymbolRef::Abs32Lo};
    }
  }

  /// The table's address goes through VCC, since a load that may be replayed must not overwrite it.
  void loadFromTable() {
    constexpr uint32_t kStrideOf64 = 1 << 21;
    if (source_.tableHigh)
      setConstant(reg::kVccHi, *source_.tableHigh);
    else
      code_.push_back(Inst::make(s_getpc_b64, {Operand::of(reg::kVcc, 2)}, {}));
    move(reg::kVcc, source_.pointer);
    code_.push_back(scalarLoad(descriptor_, 4, reg::kVcc, source_.offset));
    if (target_.waveSize == 32)
      emitWithConstant(s_and_b32, descriptor_ + 3, descriptor_ + 3, ~kStrideOf64);
  }

  void addWaveOffset(Reg to, Reg from) {
    emit(s_add_u32, to, {Operand::of(from), Operand::of(source_.waveOffset)});
    emitWithConstant(s_addc_u32, to + 1, from + 1, 0);
  }

  Inst& emit(Opcode opcode, Reg to, std::initializer_list<Operand> sources) {
    return code_.emplace_back(Inst::make(opcode, {Operand::of(to)}, sources));
  }
  void move(Reg to, Reg from) { emit(s_mov_b32, to, {Operand::of(from)}); }
  void setConstant(Reg to, uint32_t bits) { fillLastSource(emit(s_mov_b32, to, {Operand()}), bits); }
  void emitWithConstant(Opcode opcode, Reg to, Reg from, uint32_t bits) {
    fillLastSource(emit(opcode, to, {Operand::of(from), Operand()}), bits);
  }
  void fillLastSource(Inst& inst, uint32_t bits) const {
    inst.sources().back() = inst.constant(target_, bits, DataType::B32);
  }

  const Target& target_;
  const ir::ScratchSource& source_;
  Reg descriptor_;
  std::vector<Inst> code_;
};

bool handsOnScratch(const ir::Function& fn) { return !fn.callees.empty() || (fn.shader && fn.shader->chains); }

/// A descriptor that was given the last SGPRs would cost occupancy there, so it moves down to just after the others.
/// It stays if there are calls, which it must survive.
Reg settleDescriptor(const ir::Function& fn, ir::MachineFunction& code) {
  const Reg reserved = fn.scratchDescriptor();
  if (reserved == reg::sgpr(0) || handsOnScratch(fn))
    return reserved;
  const bool isPassed = fn.scratchSource.kind == ir::ScratchSource::Kind::Passed;
  unsigned end = std::max<unsigned>({fn.shader ? fn.shader->sgprs : 0U, fn.scratchSource.pointer + (isPassed ? 4U : 2U),
                                     fn.scratchSource.waveOffset + 1U});
  std::vector<Operand*> uses;
  for (ir::MachineBlock& block : code.blocks)
    for (Inst& inst : block.insts)
      for (Operand& operand : std::span(inst.operands).first(inst.numOperands))
        if (operand == Operand::of(reserved, 4))
          uses.push_back(&operand);
        else if (operand.present() && operand.code < fn.target.processor->sgprs)
          end = std::max<unsigned>(end, operand.code + operand.dwords);
  const Reg lowest = reg::sgpr((end + 3) / 4 * 4);
  if (lowest >= reserved)
    return reserved;
  for (Operand* use : uses)
    use->code = lowest;
  code.resources.sgprs = lowest;
  return lowest;
}

void setUpScratch(const ir::Function& fn, ir::MachineFunction& code) {
  using enum ir::HiddenInput;
  ir::Resources& resources = code.resources;
  const Reg descriptor = settleDescriptor(fn, code);
  ScratchSetup setup(fn, descriptor);
  // Spill slots have no flat addresses.
  resources.usesFlatScratch =
      fn.kernel && fn.kernel->inputs.has(FlatScratchInit) && (fn.frameBytes != 0 || !fn.callees.empty());
  if (resources.usesFlatScratch)
    setup.setFlatScratch(fn.kernel->registers(fn.target)[FlatScratchInit]);
  setup.setDescriptor();
  std::vector<Inst>& first = code.blocks.front().insts;
  first.insert(first.begin(), setup.code().begin(), setup.code().end());
  resources.sgprs = std::max<unsigned>({resources.sgprs, descriptor + 4U, fn.scratchSource.waveOffset + 1U});
  resources.usesVcc |= fn.scratchSource.kind == ir::ScratchSource::Kind::Table;
}

/// Firmware that does preload enters the kernel after these 256 bytes.
std::vector<Inst> preloadFallback(const Target& target, const ir::Kernel& kernel) {
  constexpr int32_t kDwords = 64, kLoadDwords = 2;
  const ir::KernelRegisters registers = kernel.registers(target);
  std::vector<Inst> code;
  for (unsigned done = 0, dwords = 0; done < kernel.preloadedDwords; done += dwords) {
    const Reg to = registers.firstPreloaded + done;
    dwords = std::bit_floor(kernel.preloadedDwords - done);
    if (to % 4 != 0)
      dwords = std::min(dwords, to % 2 != 0 ? 1U : 2U);
    code.push_back(scalarLoad(to, dwords, registers[ir::HiddenInput::KernargPtr], 4 * done));
  }
  const int32_t dwordsSoFar = kLoadDwords * static_cast<int32_t>(code.size()) + 2;
  const mc::waitcnt::Counters counters = mc::waitcnt::countersOf(target.generation());
  code.push_back(
      Inst::make(s_waitcnt, {}, {}, {.imm = static_cast<int32_t>(counters.lgkm.with(counters.noWait(), 0))}));
  code.push_back(Inst::make(s_branch, {}, {}, {.imm = kDwords - dwordsSoFar}));
  return code;
}

} // namespace

void addPrologue(const ir::Function& fn, ir::MachineFunction& code) {
  if (fn.isEntryPoint() && !fn.target.has(Feature::ArchitectedScratch) &&
      (code.resources.usesScratch() || handsOnScratch(fn)))
    setUpScratch(fn, code);
  if (fn.kernel && fn.kernel->preloadedDwords != 0)
    code.preloadFallback = preloadFallback(fn.target, *fn.kernel);
}

} // namespace swell
