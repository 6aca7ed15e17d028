// Errata whose cure is a sequence of instructions. Source: LLVM's GCNHazardRecognizer.cpp.
//
// Needs:      `resources.vgprs`.
// Guarantees: the same results from the same registers. What it adds is subject to waits and hazards like any code.
// Cost:       nothing on most processors, and otherwise a glance at each opcode.
#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

using enum Opcode;

/// The shifter reads its amount as a pair, and goes wrong if the second register is not allocated.
bool shiftsByLastVgpr(const Inst& inst, unsigned vgprs) {
  constexpr unsigned kGranule = 8;
  static constexpr OpcodeSet kShifts = {v_lshlrev_b64, v_lshrrev_b64, v_ashrrev_i64};
  if (!kShifts.has(inst.opcode) || !inst.sources()[0].isVectorReg())
    return false;
  const unsigned next = inst.sources()[0].code + 1 - reg::kVgpr0;
  return next % kGranule == 0 && next >= vgprs;
}

void appendShiftByLowerVgpr(Inst shift, std::vector<Inst>& out) {
  Operand &result = shift.operands[0], &amount = shift.operands[1], &value = shift.operands[2];
  if (!result.overlaps(value)) {
    const Operand copy = Operand::of(result.code);
    out.push_back(Inst::make(v_mov_b32, {copy}, {std::exchange(amount, copy)}));
    out.push_back(shift);
    return;
  }
  // No register is known to be free, so it changes places with the amount, and with the value if that holds the amount.
  const Reg spare = reg::vgpr(value.code == reg::kVgpr0 ? 2 : 0);
  const Operand displaced = value.overlaps(amount) ? value : amount;
  const auto exchange = [&] {
    for (unsigned offset = 0; offset < displaced.dwords; ++offset) {
      const Operand one = Operand::of(spare + offset), other = Operand::of(displaced.code + offset);
      out.push_back(Inst::make(v_swap_b32, {one, other}, {other, one}));
    }
  };
  if (displaced == value)
    result = value = Operand::of(spare, 2);
  amount = Operand::of(spare + displaced.dwords - 1);
  exchange();
  out.push_back(shift);
  exchange();
}

/// A wave must run above the priority to which it drops after its exports.
void lowerPriorityAfterExports(ir::MachineFunction& fn) {
  constexpr int kAfterExports = 0, kNormal = 2, kHighest = 3;
  bool exports = false;
  const auto matters = [](const Inst& inst) { return inst.opcode == s_setprio || inst.info().unit == Unit::Export; };
  expandInstructions(fn, matters, [&](std::span<const Inst> rest, std::vector<Inst>& out) {
    Inst& inst = out.emplace_back(rest[0]);
    if (inst.opcode == s_setprio) {
      inst.mods.imm = inst.mods.imm < kNormal ? std::min(inst.mods.imm + kNormal, kHighest) : inst.mods.imm;
      return;
    }
    exports = true;
    if (rest.size() > 1 && rest[1].info().unit == Unit::Export)
      return;
    const bool goesOn = rest.size() == 1 || rest[1].opcode != s_endpgm;
    out.push_back(withImmediate(s_setprio, kAfterExports));
    if (goesOn)
      out.push_back(Inst::make(s_waitcnt_expcnt, {}, {Operand::of(reg::kNull)}));
    out.insert(out.end(), 2, withImmediate(s_nop, 0));
    if (goesOn)
      out.push_back(withImmediate(s_setprio, kNormal));
  });
  if (fn.shader && (exports || fn.shader->hasEpilog || !fn.callees.empty()))
    fn.blocks[0].insts.insert(fn.blocks[0].insts.begin(), withImmediate(s_setprio, kNormal));
}

} // namespace

void addWorkarounds(ir::MachineFunction& fn) {
  if (fn.target.has(Feature::Shift64HighRegBug))
    expandInstructions(
        fn, [&](const Inst& inst) { return shiftsByLastVgpr(inst, fn.resources.vgprs); },
        [](std::span<const Inst> rest, std::vector<Inst>& out) { appendShiftByLowerVgpr(rest[0], out); });
  const bool computes = fn.kernel || (fn.shader && fn.shader->stage == ir::ShaderStage::Cs);
  if (fn.target.has(Feature::ExportPriorityBug) && !computes)
    lowerPriorityAfterExports(fn);
}

} // namespace swell::finalizer
