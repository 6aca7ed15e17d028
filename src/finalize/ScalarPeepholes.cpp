// Scalar peepholes that need physical registers.
//
//   s_cmp_lt a, b; ...; s_cmp_lt a, b            ->  the first alone, and likewise for s_and null, mask, exec
//   s_and x, a, b; s_cmp_lg x, 0                 ->  the first alone
//   v_cmp vcc; s_and null, vcc, exec; s_cbranch_scc1  ->  s_cbranch_vccnz
//   s_mov exec, t; s_and exec, exec, c           ->  s_and exec, t, c
//   s_mov exec, t; s_and_saveexec t, c           ->  s_and exec, t, c
//   v_cmp t; s_and d, exec, t                    ->  s_and d, t, t, which is a move unless SCC is needed
//   s_mov m0, t; ...; s_mov m0, t                ->  the first alone
//   s_mov t, 5; ...; s_mov d, t                  ->  s_mov d, 5
//   s_mov_b32 s0, s2; s_mov_b32 s1, s3           ->  s_mov_b64
//
// Needs:      nothing.
// Guarantees: what it bypasses is left for `removeDeadScalarCode`. SCC becomes live into a block only if no branch
//             goes there.
// Cost:       one sweep.
#include "finalize/Dataflow.h"
#include "finalize/Effects.h"
#include "finalize/Passes.h"
#include "mc/Operands.h"

namespace swell::finalizer {
namespace {

using enum Opcode;
using mc::sourceOf;

/// These set SCC to whether their result is not zero. Source: "RDNA 3 Instruction Set Architecture", 16.1 and 16.3.
constexpr OpcodeSet kFlagsNonZero = {
    // clang-format off
    s_and_b32, s_and_b64, s_or_b32, s_or_b64, s_xor_b32, s_xor_b64, s_nand_b32, s_nand_b64, s_nor_b32, s_nor_b64,
    s_xnor_b32, s_xnor_b64, s_and_not1_b32, s_and_not1_b64, s_or_not1_b32, s_or_not1_b64, s_not_b32, s_not_b64,
    s_lshl_b32, s_lshl_b64, s_lshr_b32, s_lshr_b64, s_ashr_i32, s_ashr_i64, s_bfe_u32, s_bfe_i32, s_bfe_u64, s_bfe_i64,
    s_abs_i32, s_absdiff_i32, s_bcnt0_i32_b32, s_bcnt0_i32_b64, s_bcnt1_i32_b32, s_bcnt1_i32_b64,
    // clang-format on
};
constexpr OpcodeSet kComparesUnequal = {s_cmp_lg_u32, s_cmp_lg_i32, s_cmp_lg_u64};

/// Each saves EXEC and then does to it what the other does.
constexpr std::pair<Opcode, Opcode> kSavingForms[] = {
    {s_and_saveexec_b32, s_and_b32},
    {s_and_saveexec_b64, s_and_b64},
    {s_and_not0_saveexec_b32, s_and_not1_b32},
    {s_and_not0_saveexec_b64, s_and_not1_b64},
};

constexpr Operand kM0 = Operand::of(reg::kM0);

constexpr bool isAnd(Opcode opcode) { return opcode == s_and_b32 || opcode == s_and_b64; }
constexpr bool isZero(Operand operand) { return operand.code == inline_constant::kZero; }

/// An operation and its inputs.
struct Computation {
  Opcode opcode = Opcode::Count;
  Operand first, second;
  uint32_t literal = 0;

  static Computation of(const Inst& inst) {
    const Operand first = sourceOf(inst, 0), second = sourceOf(inst, 1);
    return {inst.opcode, first, second, first.isLiteral() || second.isLiteral() ? inst.literal : 0};
  }
  bool operator==(const Computation&) const = default;
};

/// What is known of the scalar registers at a point.
struct Facts {
  Computation scc;          ///< running this again would leave SCC as it is
  ScalarSet sccInputs = 0;  ///< with SCC itself
  Operand sccResult;        ///< still holds what `scc` gave
  Operand nonZero;          ///< SCC tells whether this is not zero
  Operand execCopy;         ///< equal to EXEC
  bool execWasUsed = false; ///< since it was copied, so that the copy must stay
  Operand m0Copy;           ///< equal to M0
  Operand constantHolder;   ///< the latest SGPR that was given a constant
  uint32_t constant = 0;
  ScalarSet withinExec = 0; ///< masks that are clear for inactive lanes
};

std::optional<uint32_t> constantOf(const Inst& move) {
  const Operand source = move.sources()[0];
  if (source.isInlineConstant())
    return static_cast<uint32_t>(inlineConstantBits(source.code, DataType::B32));
  return hasPlainLiteral(move, source) ? std::optional(move.literal) : std::nullopt;
}

/// One s_mov_b64 for two s_mov_b32, if there is one.
std::optional<Inst> joinMoves(const Target& target, const Inst& low, const Inst& high) {
  const auto arePair = [](Operand first, Operand second) {
    return first.isScalarReg() && first.code % 2 == 0 && first.code != reg::kNull && second.code == first.code + 1;
  };
  if (!arePair(low.operands[0], high.operands[0]))
    return std::nullopt;
  Inst joined = low;
  joined.opcode = s_mov_b64;
  joined.operands[0].dwords = joined.operands[1].dwords = 2;
  if (arePair(low.operands[1], high.operands[1]))
    return joined;
  const std::optional<uint32_t> lowBits = constantOf(low), highBits = constantOf(high);
  if (!lowBits || !highBits)
    return std::nullopt;
  const uint64_t bits = uint64_t{*highBits} << 32 | *lowBits;
  if (!inlineConstantCode(target, bits, DataType::B64) && !literalFor(bits, DataType::B64))
    return std::nullopt;
  joined.operands[1] = joined.constant(target, bits, DataType::B64);
  return joined;
}

class ScalarCombiner {
public:
  explicit ScalarCombiner(const Target& target)
      : target_(target), exec_(execOf(target)), vcc_(vccOf(target)), execBits_(scalarsOf(exec_)) {}

  void forgetAll() { facts_ = {}; }

  void combine(std::vector<Inst>& insts) {
    size_t kept = 0;
    for (Inst& inst : insts) {
      const InstructionInfo& info = inst.info();
      if (isPerLane(info)) {
        learnFromVector(inst, info);
      } else {
        bypass(inst);
        if (isRedundant(inst, inst.info()))
          continue;
        learnFromScalar(inst, inst.info());
        if (kept != 0 && absorbMove(insts[kept - 1], inst))
          continue;
      }
      if (&insts[kept] != &inst)
        insts[kept] = inst;
      ++kept;
    }
    insts.resize(kept);
  }

private:
  bool isRedundant(const Inst& inst, const InstructionInfo& info) const {
    if (isScalarMove(inst))
      return inst.operands[0] == inst.operands[1] ||
             (inst.operands[0] == exec_ && inst.operands[1] == facts_.execCopy) ||
             (inst.operands[0] == kM0 && inst.operands[1] == facts_.m0Copy);
    if (!info.has(trait::WritesScc) || info.has(trait::WritesExec))
      return false;
    if (kComparesUnequal.has(inst.opcode) && inst.operands[0] == facts_.nonZero && isZero(inst.operands[1]))
      return true;
    const bool addsResult =
        inst.numDefs != 0 && inst.operands[0].code != reg::kNull && inst.operands[0] != facts_.sccResult;
    return !addsResult && inst.mods.symbolRef == mc::SymbolRef::None && Computation::of(inst) == facts_.scc;
  }

  /// Makes the instruction independent of the one that feeds it, which is then likely to be dead.
  void bypass(Inst& inst) const {
    if (inst.opcode == s_mov_b32 && inst.operands[1] == facts_.constantHolder)
      inst.operands[1] = inst.constant(target_, facts_.constant, DataType::B32);
    if (isAnd(inst.opcode) && isWithinExec(inst.operands[1]) && isWithinExec(inst.operands[2]))
      std::ranges::replace(inst.sources(), exec_, Operand(inst.operands[inst.operands[1] == exec_ ? 2 : 1]));
    if (inst.numDefs != 0 && facts_.execCopy.present()) {
      if (inst.operands[0] == facts_.execCopy)
        skipSaving(inst);
      if (inst.info().format == Format::Sop2 && inst.operands[0] == exec_ && !facts_.execWasUsed)
        std::ranges::replace(inst.sources(), exec_, facts_.execCopy);
    }
    if ((inst.opcode == s_cbranch_scc0 || inst.opcode == s_cbranch_scc1) && sccTellsVcc() && vcczIsReliable()) {
      inst.opcode = inst.opcode == s_cbranch_scc0 ? s_cbranch_vccz : s_cbranch_vccnz;
      inst.operands[0] = vcc_;
      inst.numOperands = 1;
    }
  }

  /// For an instruction whose result already holds EXEC.
  void skipSaving(Inst& inst) const {
    for (const auto& [saving, plain] : kSavingForms) {
      if (inst.opcode == saving) {
        inst.opcode = plain;
        inst.operands[inst.numOperands++] = inst.operands[1];
        inst.operands[0] = inst.operands[1] = exec_;
      }
    }
  }

  bool sccTellsVcc() const { return isAnd(facts_.scc.opcode) && facts_.scc.first == vcc_ && facts_.scc.second == vcc_; }

  /// A mask within EXEC was written whole, so VCCZ is not stale.
  bool vcczIsReliable() const {
    return !target_.has(Feature::ScalarLoadVcczBug) && (!target_.has(Feature::StaleVcczBug) || isWithinExec(vcc_));
  }

  bool isWithinExec(Operand mask) const {
    return mask == exec_ || (mask.isScalarReg() && mask.dwords == exec_.dwords && mask.code % mask.dwords == 0 &&
                             mask.code != reg::kNull && (scalarsOf(mask) & ~facts_.withinExec) == 0);
  }

  bool givesMaskWithinExec(const Inst& inst) const {
    const Operand first = inst.operands[1], second = inst.operands[2];
    if (isAnd(inst.opcode))
      return isWithinExec(first) || isWithinExec(second);
    if (inst.opcode == s_or_b32 || inst.opcode == s_or_b64)
      return isWithinExec(first) && isWithinExec(second);
    return (inst.opcode == s_and_not1_b32 || inst.opcode == s_and_not1_b64) && isWithinExec(first);
  }

  bool absorbMove(Inst& previous, const Inst& inst) const {
    if (inst.opcode != s_mov_b32 || previous.opcode != s_mov_b32)
      return false;
    const std::optional<Inst> joined = previous.operands[0].code < inst.operands[0].code
                                           ? joinMoves(target_, previous, inst)
                                           : joinMoves(target_, inst, previous);
    if (joined)
      previous = *joined;
    return joined.has_value();
  }

  void forget(ScalarSet written) {
    if ((written & facts_.sccInputs) != 0)
      facts_.scc = {};
    const auto forgetIfWritten = [&](Operand& fact, ScalarSet subject) {
      if (fact.present() && (written & (scalarsOf(fact) | subject)) != 0)
        fact = {};
    };
    forgetIfWritten(facts_.sccResult, kSccBit);
    forgetIfWritten(facts_.nonZero, kSccBit);
    forgetIfWritten(facts_.execCopy, execBits_);
    forgetIfWritten(facts_.m0Copy, kM0Bit);
    forgetIfWritten(facts_.constantHolder, 0);
    facts_.withinExec &= (written & execBits_) != 0 ? 0 : ~written;
  }

  void learnFromVector(const Inst& inst, const InstructionInfo& info) {
    facts_.execWasUsed = true;
    for (Operand def : inst.defs())
      if (def.isScalarReg())
        forget(scalarsOf(def));
    if (info.has(trait::WritesExec))
      forget(scalarsOf(exec_));
    else if (info.format == Format::Vopc && inst.operands[0] != exec_)
      facts_.withinExec |= scalarsOf(inst.operands[0]);
  }

  void learnFromScalar(const Inst& inst, const InstructionInfo& info) {
    if (isCall(inst) || indexesRegisters(info))
      return forgetAll();
    const auto [reads, writes] = scalarEffectsOf(target_, inst);
    const bool staysWithinExec = givesMaskWithinExec(inst) && !inst.operands[0].overlaps(exec_);
    forget(writes);
    if (staysWithinExec)
      facts_.withinExec |= scalarsOf(inst.operands[0]);
    const bool isFunctionOfSources =
        !info.has(trait::ReadsScc | trait::ReadsExec | trait::Immediate) && inst.mods.symbolRef == mc::SymbolRef::None;
    if (info.has(trait::WritesScc) && isFunctionOfSources && (reads & writes) == 0) {
      facts_.scc = Computation::of(inst);
      facts_.sccResult = inst.numDefs != 0 ? inst.operands[0] : Operand{};
      facts_.sccInputs = reads | kSccBit;
    }
    if (inst.numDefs == 0 || inst.operands[0].code == reg::kNull)
      return;
    const Operand result = inst.operands[0], source = sourceOf(inst, 0);
    if (const std::optional<uint32_t> bits = inst.opcode == s_mov_b32 ? constantOf(inst) : std::nullopt) {
      facts_.constantHolder = result;
      facts_.constant = *bits;
    }
    const bool copiesScc = (inst.opcode == s_cselect_b32 || inst.opcode == s_cselect_b64) &&
                           source.isInlineConstant() && !isZero(source) && isZero(inst.operands[2]);
    if (kFlagsNonZero.has(inst.opcode) || copiesScc)
      facts_.nonZero = result;
    else if (isScalarMove(inst) && result == exec_ && (source.isScalarReg() || source.isInlineConstant()))
      std::tie(facts_.execCopy, facts_.execWasUsed) = std::pair(source, false);
    else if (isScalarMove(inst) && result == kM0 && (source.isScalarReg() || source.isInlineConstant()))
      facts_.m0Copy = source;
  }

  const Target& target_;
  Operand exec_, vcc_;
  ScalarSet execBits_;
  Facts facts_;
};

} // namespace

void combineScalarCode(ir::MachineFunction& fn) {
  const std::vector<bool> isTarget = findBranchTargets(fn);
  ScalarCombiner combiner(fn.target);
  for (BlockIndex index = 0; index < fn.blocks.size(); ++index) {
    if (isTarget[index])
      combiner.forgetAll();
    combiner.combine(fn.blocks[index].insts);
  }
}

} // namespace swell::finalizer
