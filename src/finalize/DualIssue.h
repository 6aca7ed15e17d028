// Which two VALU instructions can be a VOPD pair. Source: "RDNA 3 Instruction Set Architecture", 7.6.
#pragma once

#include "finalize/Effects.h"

namespace swell::finalizer {

/// One way to write an instruction as half of a pair.
struct DualForm {
  /// Four bits for each of the result and the three source ports: the VGPR banks that it keeps the other half from.
  uint16_t banks = 0;
  bool canBeX = false;

  bool exists() const { return banks != 0; }
};

/// An instruction as it is, and with its first source in the second port.
using DualForms = std::array<DualForm, 2>;

class DualIssue {
public:
  explicit DualIssue(const Target& target);

  DualForms formsOf(const Inst& inst, const InstructionInfo& info) const {
    const bool isShort =
        inst.encoding == Encoding::Native && (info.format == Format::Vop1 || info.format == Format::Vop2);
    return available_ && isShort ? formsOfShort(inst, info) : DualForms{};
  }

  /// A quick test that may say yes in vain.
  static bool mayPair(const DualForms& first, const DualForms& second) {
    return second[0].exists() && (first[0].banks & second[0].banks & kResultBanks) == 0;
  }

  /// Rewrites the two as X and Y, in that order, if the rules allow. `second` does not read the result of `first`.
  /// Unless `mayExchange`, `first` must be X, so that the pair means the same as X followed by Y.
  bool join(Inst& first, const DualForms& firstForms, Inst& second, const DualForms& secondForms,
            bool mayExchange) const;

private:
  static constexpr unsigned kBanks = 4;
  static constexpr uint16_t kResultBanks = (1 << kBanks) - 1;

  DualForms formsOfShort(const Inst& inst, const InstructionInfo& info) const;
  uint16_t banksOf(Operand operand, unsigned port) const;
  bool shareConstantBus(const Inst& first, const Inst& second) const;

  bool available_;
  bool needsParity_;
  unsigned busLimit_;
};

} // namespace swell::finalizer
