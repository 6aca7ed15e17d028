// Cures for the hazards of `kSgprRewriteRules`.
//
// These never expire, so their state is three sets of SGPRs and not a list. The cure goes before the first reader of a
// rewritten register, where one wait serves all the writes since the last.
//
// Needs:      the final order of instructions.
// Guarantees: a write is awaited before a call or a return; other code is assumed to have read every SGPR.
// Cost:       as `solveForward`; nothing if no rule applies.
#include "finalize/Dataflow.h"
#include "finalize/HazardRules.h"
#include "mc/Operands.h"

namespace swell::finalizer {
namespace {

constexpr ScalarSet kSgprsAndVcc = (ScalarSet{1} << (reg::kVccHi + 1)) - 1;
constexpr ScalarSet kEvenSgprs = kSgprsAndVcc / 3;
constexpr ScalarSet kVccBits = ScalarSet{3} << reg::kVcc;

constexpr uint16_t kAwaitSalu = mc::depctr::kSaSdst.mask();
constexpr uint16_t kAwaitValuSgpr = mc::depctr::kVaSdst.mask();
constexpr uint16_t kAwaitValuVcc = mc::depctr::kVaVcc.mask();

struct State {
  ScalarSet exposed = 0; ///< read in the dangerous way, and not written since
  ScalarSet writtenBySalu = 0;
  ScalarSet writtenByValu = 0;
  ScalarSet unexposed = 0; ///< of pairs: not read by the VALU on some path

  bool operator==(const State&) const = default;
};

class RewritePlanner {
public:
  RewritePlanner(const ir::MachineFunction& fn, Prefixes& prefixes, const SgprRewriteRule& rule)
      : fn_(fn), prefixes_(prefixes), rule_(rule), entryStates_(fn.blocks.size()) {
    (fn.isEntryPoint() ? entryStates_[0].unexposed : entryStates_[0].exposed) = kSgprsAndVcc;
  }

  void assumeWorst(BlockIndex index) { entryStates_[index] = {kSgprsAndVcc, kSgprsAndVcc, kSgprsAndVcc, kSgprsAndVcc}; }

  void visit(BlockIndex index) {
    const ir::MachineBlock& block = fn_.blocks[index];
    const std::span<Prefix> prefixes = prefixes_.of(index);
    state_ = entryStates_[index];
    const size_t bodySize = block.insts.size() - branchesOf(block).size();
    for (size_t at = 0; at < bodySize;) {
      const std::span<const Inst> issue = issueAt(block, at);
      if (rule_.exposesPairs)
        stepPairs(issue, prefixes[at]);
      else
        step(issue[0], prefixes[at]);
      at += issue.size();
    }
    // Nothing may come between the branches.
    ScalarSet tested = 0;
    for (const Inst& branch : branchesOf(block))
      tested |= scalarEffectsOf(fn_.target, branch).reads;
    if (rule_.exposesPairs)
      passSaluRead(tested);
    cure(tested, prefixes[bodySize]);
  }

  bool flowInto(BlockIndex successor) {
    State& entry = entryStates_[successor];
    const State merged{entry.exposed | state_.exposed, entry.writtenBySalu | state_.writtenBySalu,
                       entry.writtenByValu | state_.writtenByValu, entry.unexposed | state_.unexposed};
    return std::exchange(entry, merged) != merged;
  }

private:
  void cure(ScalarSet reads, Prefix& prefix) {
    const ScalarSet fromValu = reads & state_.writtenByValu;
    const uint16_t zeros = ((reads & state_.writtenBySalu) != 0 ? kAwaitSalu : 0) |
                           ((fromValu & ~kVccBits) != 0 ? kAwaitValuSgpr : 0) |
                           ((fromValu & kVccBits) != 0 ? kAwaitValuVcc : 0);
    prefix.depctrZeros = (prefix.depctrZeros & ~(kAwaitSalu | kAwaitValuSgpr | kAwaitValuVcc)) | zeros;
    if ((zeros & kAwaitSalu) != 0)
      state_.writtenBySalu = 0;
    if ((zeros & kAwaitValuSgpr) != 0)
      state_.writtenByValu &= kVccBits;
    if ((zeros & kAwaitValuVcc) != 0)
      state_.writtenByValu &= ~kVccBits;
  }

  void step(const Inst& inst, Prefix& prefix) {
    const InstructionInfo& info = inst.info();
    const auto [reads, writes] = scalarEffectsOf(fn_.target, inst);
    const bool indexesSgprs = info.unit == Unit::Salu && indexesRegisters(info);
    cure(isCall(inst) || isReturn(inst) || indexesSgprs ? kAllScalars : reads, prefix);
    if (isCall(inst))
      state_.exposed = kSgprsAndVcc;
    if (indexesSgprs)
      state_.writtenBySalu |= state_.exposed;
    ScalarSet exposes = 0;
    if (info.isValu())
      for (unsigned index = 0; index < info.numSources; ++index)
        if (info.source(index).operandClass == OperandClass::LaneMask)
          exposes |=
              scalarsOf(index < inst.sources().size() ? inst.sources()[index] : vccOf(fn_.target)) & kSgprsAndVcc;
    if (isAlu(info)) {
      (info.isValu() ? state_.writtenByValu : state_.writtenBySalu) |= writes & (state_.exposed | exposes);
      // A carry that goes in and out of one register leaves it exposed to the next write too.
      state_.exposed = (state_.exposed & ~writes) | exposes;
    }
  }

  /// The scalar unit waits for what it reads. That this serves other registers too is relied on only if the one that
  /// it reads is exposed on every path.
  void passSaluRead(ScalarSet reads) {
    const ScalarSet awaited = reads & state_.writtenByValu & ~state_.unexposed;
    state_.writtenByValu &= ~reads;
    state_.writtenByValu &= ((awaited & kVccBits) != 0 ? 0 : kVccBits) | ((awaited & ~kVccBits) != 0 ? 0 : ~kVccBits);
  }

  void stepPairs(std::span<const Inst> issue, Prefix& prefix) {
    const Inst& inst = issue[0];
    const InstructionInfo& info = inst.info();
    if (info.format == Format::Smem || mc::isBuffer(info.format) || info.format == Format::Mimg)
      state_.writtenBySalu = state_.writtenByValu = 0;
    if (!isAlu(info) && info.unit != Unit::Control)
      return;
    auto [reads, writes] = scalarEffectsOf(fn_.target, inst);
    if (issue.size() > 1)
      reads |= scalarEffectsOf(fn_.target, issue[1]).reads;
    const bool indexesSgprs = info.unit == Unit::Salu && indexesRegisters(info);
    if (!info.isValu())
      passSaluRead(reads);
    cure(isCall(inst) || isReturn(inst) || indexesSgprs ? kAllScalars : reads, prefix);
    if (info.isValu()) {
      const ScalarSet lowHalves = (reads | reads >> 1) & kEvenSgprs;
      state_.exposed |= lowHalves | lowHalves << 1;
      state_.unexposed &= ~(lowHalves | lowHalves << 1);
      state_.writtenByValu |= writes & state_.exposed;
    } else if (isCall(inst)) {
      state_.exposed = kSgprsAndVcc;
    } else {
      state_.writtenBySalu |= indexesSgprs ? state_.exposed : writes & state_.exposed;
    }
  }

  const ir::MachineFunction& fn_;
  Prefixes& prefixes_;
  const SgprRewriteRule& rule_;
  std::vector<State> entryStates_;
  State state_;
};

} // namespace

void planSgprRewriteCures(const ir::MachineFunction& fn, Prefixes& prefixes) {
  // No processor has two of these.
  const auto* rule =
      std::ranges::find_if(kSgprRewriteRules, [&](const auto& row) { return appliesTo(row, fn.target); });
  if (rule == std::end(kSgprRewriteRules))
    return;
  RewritePlanner planner(fn, prefixes, *rule);
  solveForward(fn, planner);
}

} // namespace swell::finalizer
