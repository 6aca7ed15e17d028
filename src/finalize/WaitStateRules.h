// The hazards that time alone cures: a number of wait states, each an instruction or a step of s_nop, must pass.
//
// Source: the Vega and CDNA manuals, "Manually inserted wait states" and "Dependency resolution: required independent
// instructions", and LLVM's GCNHazardRecognizer.cpp. Where they differ, the larger number is here.
#pragma once

#include "finalize/Effects.h"

namespace swell::finalizer::states {

/// The classes of instructions that rules speak of. One instruction may be of several.
using Kinds = uint64_t;
namespace kind {
enum : Kinds {
  Salu = Kinds{1} << 0,
  M0Write = Kinds{1} << 1,         ///< by SALU
  ScalarExecWrite = Kinds{1} << 2, ///< likewise
  SetRegister = Kinds{1} << 3,
  GetRegister = Kinds{1} << 4,
  DenormMode = Kinds{1} << 5,
  Message = Kinds{1} << 6, ///< GDS and traces too
  M0Read = Kinds{1} << 7,
  ScalarLoad = Kinds{1} << 8,
  ScalarBufferLoad = Kinds{1} << 9,

  Arithmetic = Kinds{1} << 10, ///< VALU, other than the next two
  Trans = Kinds{1} << 11,
  Mfma = Kinds{1} << 12,
  DoubleMfma = Kinds{1} << 13,
  SgprWrite = Kinds{1} << 14, ///< by VALU
  VccWrite = Kinds{1} << 15,  ///< likewise
  ExecWrite = Kinds{1} << 16, ///< likewise
  ZeroFlagRead = Kinds{1} << 17,
  Dpp = Kinds{1} << 18,
  LaneRead = Kinds{1} << 19,
  LaneWrite = Kinds{1} << 20,
  PermlaneSwap = Kinds{1} << 21,
  DivFmas = Kinds{1} << 22,
  DoubleFma = Kinds{1} << 23,
  Dot = Kinds{1} << 24,
  PlacedResult = Kinds{1} << 25, ///< it writes a part of a register other than the lowest
  Interpolation = Kinds{1} << 26,
  AgprRead = Kinds{1} << 27,
  AgprWrite = Kinds{1} << 28,

  Vmem = Kinds{1} << 29,
  LdsOrExport = Kinds{1} << 30,
  WideStore = Kinds{1} << 31,
  Atomic = Kinds{1} << 32,
  LongImage = Kinds{1} << 33, ///< non-sequential, in four dwords or more
  Transfer = Kinds{1} << 34,  ///< a call or a return

  PlainValu = Arithmetic | Trans,
  Valu = PlainValu | Mfma,
  Memory = Vmem | LdsOrExport,
};
constexpr unsigned kCount = std::bit_width(Kinds{Transfer});
} // namespace kind

Kinds kindsOf(const Inst& inst);

/// The operands that a rule is about. With None on both sides, it applies whatever the registers are.
enum class Role : uint8_t {
  None,
  VectorResults,
  ScalarResults,
  Results,
  Sources,
  Operands,
  LaneSelect,
  StoreData,
  Addend
};

struct Event {
  Kinds kinds = 0;
  Role role = Role::None;
};

struct Pair {
  const Target& target;
  const Inst &first, &then;
};

/// `then` must come at least `states` wait states after `first` if their operands overlap.
struct Rule {
  FeatureSet needs;
  Event first, then;
  uint8_t states;
  unsigned (*exactStates)(const Pair&) = nullptr; ///< where `states` is only the most
  InstructionSets sets = isa::All;
};

/// Nearly every function ends in a VALU write to a VGPR, and few start with its victim. So code that follows a call or
/// a return guards against these, and code that leaves guards against the others.
constexpr bool arriverGuards(const Rule& rule) {
  return (rule.first.kinds & kind::Arithmetic) != 0 && rule.first.role == Role::VectorResults;
}

std::span<const Rule> allRules();

/// No rule needs more wait states after this MFMA.
unsigned reachOfMfma(const Target& target, const Inst& mfma);
bool conflicts(const Rule& rule, const Inst& first, const Inst& then);

} // namespace swell::finalizer::states
