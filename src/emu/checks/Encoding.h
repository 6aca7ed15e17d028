// Rules that an instruction breaks by itself, whatever ran before it.
#pragma once

#include "emu/Instruction.h"

#include <optional>

namespace swell::emu {

/// What the kernel says that it needs.
struct Limits {
  Target target;
  unsigned vgprs;
  std::optional<unsigned> sgprs;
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
