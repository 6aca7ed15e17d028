// Rules that an instruction breaks by itself, whatever ran before it.
#pragma once

#include "emu/Instruction.h"

#include <optional>

namespace swell::emu {

/// What the kernel says that it needs.
struct Limits {
  Target target;
  unsigned vgprs;
  unsigned agprs;
  std::optional<unsigned> sgprs;

  // Before gfx10, VCC and FLAT_SCRATCH are the last of the declared SGPRs, so what the code has used so far matters.
  unsigned sgprsUsed = 0;
  bool usesVcc = false;
  bool usesFlatScratch = false;

  void noteUse(const Instruction& instruction);
};

struct EncodingRule {
  std::string_view name;
  /// Empty if the instruction keeps the rule.
  std::string (*findBreach)(const Instruction&, const Limits&);
  /// llc 22 is known to break it, so it is only a warning unless the run is strict.
  bool isWaived = false;
};

std::span<const EncodingRule> encodingRules();

} // namespace swell::emu
