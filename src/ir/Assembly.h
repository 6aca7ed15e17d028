// Inline assembly that holds instructions.
#pragma once

#include "ir/Inst.h"

#include <string>
#include <vector>

namespace swell::ir {

/// The text of one Assembly instruction. It is parsed once registers are known, and from then on its instructions are
/// like any others: they get their waits, and their hazards are cured.
struct Assembly {
  /// Text, and then the name of the registers of the tuple that starts at a slot, unless that is kNone.
  struct Piece {
    std::string text;
    uint32_t slot = kNone;
  };

  std::vector<Piece> pieces;
  uint32_t addedLines = 0;        ///< that Swell has put before the program's own
  std::vector<Bank> operandBanks; ///< that each operand slot must be in; results have theirs from import on
};

/// SGPRs, VGPRs, AGPRs, VCC, M0, EXEC or SCC, as assembly spells them.
std::string registerName(Reg first, unsigned dwords);

} // namespace swell::ir
