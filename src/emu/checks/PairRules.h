// Hazards between two instructions: the second must keep a distance from the first, or wait for a cure.
#pragma once

#include "emu/Instruction.h"

namespace swell::emu {

struct InstructionPair {
  const Instruction& first;
  const Instruction& then;
  const Instruction& previous; ///< just before `then`
  const Target& target;
};

using InstructionTest = bool (*)(const Instruction&);

/// Of a hazard that only its cure ends.
constexpr unsigned kForever = UINT16_MAX;

struct PairRule {
  std::string_view name;
  bool (*exists)(const Target&);
  InstructionTest first;
  InstructionTest then;
  /// Whether the two have the registers in common that make the hazard. Null if any two do.
  bool (*conflict)(const InstructionPair&);
  unsigned waitStates; ///< that must come between them; the most, if `exactStates` is set
  unsigned (*exactStates)(const InstructionPair&) = nullptr;
  InstructionTest cure = nullptr;
  std::string_view cureName = {};
  bool isWaived = false;
};

/// At most 64.
std::span<const PairRule> pairRules();

/// The part that an instruction plays in the rules of a target.
HazardRoles hazardRolesOf(const Target& target, const Instruction& instruction);

/// An image instruction whose addresses take dwords of their own in its encoding.
bool isNonSequential(const Instruction& instruction);
bool isPermlane(const Instruction& instruction);

} // namespace swell::emu
