// Dual issue.
//
// Joins two independent VALU instructions into a VOPD pair, by moving one of them across a few ALU instructions.
// Source: "RDNA 3 Instruction Set Architecture", 7.6.
//
// Needs:      short encodings; no waits or hazard cures yet.
// Guarantees: nothing moves across a memory access, a side effect or a write to EXEC. A pair means the same whether its
//             halves run together or X runs first.
// Cost:       one sweep, and a window of `kWindow` summaries for each candidate.
#include "finalize/Effects.h"
#include "finalize/Passes.h"

#include <bit>

namespace swell::finalizer {
namespace {

constexpr size_t kWindow = 12;

/// Registers modulo 64. Two that share a bit only prevent a pair.
struct RegisterHash {
  uint64_t vector = 0, scalar = 0;

  void add(Operand operand) {
    const uint64_t bits = std::rotl((uint64_t{1} << operand.dwords) - 1, operand.code % 64);
    if (reg::isVector(operand.code))
      vector |= bits;
    else if (reg::isScalar(operand.code) && operand.code != reg::kNull)
      scalar |= bits;
  }
  void operator|=(RegisterHash other) {
    vector |= other.vector;
    scalar |= other.scalar;
  }
  bool meets(RegisterHash other) const { return ((vector & other.vector) | (scalar & other.scalar)) != 0; }
};

struct Footprint {
  RegisterHash reads, writes;

  void operator|=(const Footprint& other) {
    reads |= other.reads;
    writes |= other.writes;
  }
  bool conflictsWith(const Footprint& other) const {
    return writes.meets(other.reads) || writes.meets(other.writes) || reads.meets(other.writes);
  }
};

/// One way to write an instruction as half of a pair.
struct Form {
  /// Four bits for each of the result and the three source ports: the VGPR banks that it keeps the other half from.
  uint16_t banks = 0;
  bool exists = false;
  bool canBeX = false;
};

struct Summary {
  Footprint footprint;
  std::array<Form, 2> forms; ///< as it is, and with its first source in the second port
  bool isBarrier = false;
};

/// The other form of a candidate. A move has one as an addition to zero.
bool exchangePorts(Inst& inst) {
  if (!inst.sources()[0].isVectorReg())
    return false;
  if (inst.opcode == Opcode::v_mov_b32) {
    inst.opcode = Opcode::v_add_nc_u32;
    inst.operands[2] = std::exchange(inst.operands[1], Operand::of(inline_constant::kZero));
    inst.numOperands = 3;
    return true;
  }
  if (!inst.info().has(trait::Commutes) || !canBeDualY(inst.info().swapped))
    return false;
  commute(inst);
  return true;
}

class Pairer {
public:
  explicit Pairer(const Target& target)
      : busLimit_(target.constantBusLimit()), needsParity_(target.has(Feature::VopdSourceParityBug)) {}

  void pair(std::vector<Inst>& insts) {
    insts_ = insts;
    summaries_.clear();
    for (const Inst& inst : insts)
      summarize(inst, summaries_.emplace_back());
    for (size_t index = 0; index < insts.size(); ++index)
      if (summaries_[index].forms[0].exists)
        // If it sank, another instruction has taken its place.
        while (findPartner(index) && summaries_[index].forms[0].exists) {
        }
  }

private:
  uint16_t banksOf(Operand operand, unsigned port) const {
    constexpr unsigned kBanks = 4, kEvenBanks = 0b0101;
    if (!operand.isVectorReg())
      return 0;
    const bool byParity = needsParity_ || port == 0 || port == 3;
    return (byParity ? kEvenBanks << operand.code % 2 : 1U << operand.code % kBanks) << port * kBanks;
  }

  Form formOf(const Inst& inst) const {
    Form form{.exists = true, .canBeX = canBeDualX(inst.opcode)};
    for (unsigned port = 0; port < inst.numOperands; ++port)
      form.banks |= banksOf(inst.operands[port], port);
    // Its addend is read through the third port but encoded in the second's field, and so is held to both rules.
    if (inst.opcode == Opcode::v_fmamk_f32)
      form.banks |= banksOf(inst.operands[3], 2);
    return form;
  }

  void summarize(const Inst& inst, Summary& summary) const {
    const InstructionInfo& info = inst.info();
    summary.isBarrier = !isAlu(info) || info.has(trait::SideEffects | trait::ReadsM0 | trait::WritesExec) ||
                        inst.mods.symbolRef != mc::SymbolRef::None ||
                        (inst.numDefs != 0 && inst.operands[0].overlaps(Operand::of(reg::kExec, 2)));
    if (summary.isBarrier)
      return;
    for (Operand def : inst.defs())
      summary.footprint.writes.add(def);
    unsigned scalarSources = 0;
    for (Operand source : inst.sources()) {
      summary.footprint.reads.add(source);
      scalarSources += isScalarValue(source) ? 1 : 0;
      summary.isBarrier |= source.code == reg::kScc;
    }
    if (info.has(trait::ReadsVcc))
      summary.footprint.reads.add(Operand::of(reg::kVcc));
    if (!info.isValu() || inst.encoding != Encoding::Native || !canBeDualY(inst.opcode) ||
        inst.mods.dpp != mc::Dpp::None || inst.numOperands != info.numDefs + info.numSources || scalarSources > 1 ||
        summary.isBarrier)
      return;
    summary.forms[0] = formOf(inst);
    if (Inst other = inst; exchangePorts(other))
      summary.forms[1] = formOf(other);
  }

  static bool isScalarValue(Operand source) {
    return !source.isVectorReg() && !source.isInlineConstant() && !source.isLiteral();
  }

  bool shareConstantBus(const Inst& first, const Inst& second) const {
    const auto hasLiteral = [](const Inst& inst) { return std::ranges::any_of(inst.sources(), &Operand::isLiteral); };
    const auto scalarOf = [](const Inst& inst) {
      const auto found = std::ranges::find_if(inst.sources(), isScalarValue);
      return found != inst.sources().end() ? *found : Operand{};
    };
    const bool firstLiteral = hasLiteral(first), secondLiteral = hasLiteral(second);
    if (firstLiteral && secondLiteral && first.literal != second.literal)
      return false;
    const Operand one = scalarOf(first), other = scalarOf(second);
    return unsigned{firstLiteral || secondLiteral} + one.present() + (other.present() && other != one) <= busLimit_;
  }

  struct Plan {
    bool exchangeFirst, exchangeSecond, secondIsX;
  };

  std::optional<Plan> planPair(size_t firstIndex, size_t secondIndex) const {
    const Summary &first = summaries_[firstIndex], &second = summaries_[secondIndex];
    if (first.footprint.writes.meets(second.footprint.reads))
      return std::nullopt;
    const bool mayReorder = !second.footprint.writes.meets(first.footprint.reads);
    for (unsigned choice = 0; choice < 4; ++choice) {
      const Form one = first.forms[choice / 2], other = second.forms[choice % 2];
      if (one.exists && other.exists && (one.banks & other.banks) == 0 && (one.canBeX || (other.canBeX && mayReorder)))
        return shareConstantBus(insts_[firstIndex], insts_[secondIndex])
                   ? std::optional(Plan{choice / 2 != 0, choice % 2 != 0, !one.canBeX})
                   : std::nullopt;
    }
    return std::nullopt;
  }

  bool findPartner(size_t first) {
    Footprint between;
    const size_t end = std::min(insts_.size(), first + 1 + kWindow);
    for (size_t second = first + 1; second < end && !summaries_[second].isBarrier; ++second) {
      if (summaries_[second].forms[0].exists) {
        const bool canRise = !summaries_[second].footprint.conflictsWith(between);
        if (canRise || !summaries_[first].footprint.conflictsWith(between)) {
          if (const std::optional<Plan> plan = planPair(first, second)) {
            join(canRise ? raise(second, first + 1) - 1 : sink(first, second - 1), *plan);
            return true;
          }
        }
      }
      between |= summaries_[second].footprint;
    }
    return false;
  }

  size_t raise(size_t from, size_t to) {
    const auto rotate = [&](auto* items) {
      const auto moved = items[from];
      std::copy_backward(items + to, items + from, items + from + 1);
      items[to] = moved;
    };
    rotate(insts_.data());
    rotate(summaries_.data());
    return to;
  }

  size_t sink(size_t from, size_t to) {
    const auto rotate = [&](auto* items) {
      const auto moved = items[from];
      std::copy(items + from + 1, items + to + 1, items + from);
      items[to] = moved;
    };
    rotate(insts_.data());
    rotate(summaries_.data());
    return to;
  }

  void join(size_t index, Plan plan) {
    Inst &x = insts_[index], &y = insts_[index + 1];
    if (plan.exchangeFirst)
      exchangePorts(x);
    if (plan.exchangeSecond)
      exchangePorts(y);
    if (plan.secondIsX)
      std::swap(x, y);
    x.encoding = Encoding::DualX;
    y.encoding = Encoding::DualY;
    summaries_[index].forms = summaries_[index + 1].forms = {};
  }

  unsigned busLimit_;
  bool needsParity_;
  std::span<Inst> insts_;
  std::vector<Summary> summaries_;
};

} // namespace

void pairDualIssue(ir::MachineFunction& fn) {
  if (!fn.target.has(Feature::Vopd) || fn.target.waveSize != 32)
    return;
  Pairer pairer(fn.target);
  for (ir::MachineBlock& block : fn.blocks)
    pairer.pair(block.insts);
}

} // namespace swell::finalizer
