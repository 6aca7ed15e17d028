// Intrinsics that are one machine instruction. A row says which, and what becomes of each argument.
#pragma once

#include "import/arith/FloatOps.h"
#include "import/arith/Lowerings.h"

namespace swell::import {

enum class Role : uint8_t {
  Unused,
  // clang-format off
  Source0, Source1, Source2, Source3, Source4,
  // clang-format on
  Clamp,
  SignedA, ///< the integers of the first factor have signs
  SignedB,
  AccumulatorHalf, ///< which half of each dword holds a 16-bit accumulator
  SourcePart,      ///< which byte, half or pair of nibbles of the first source is read
  ResultHalf,      ///< which part of the result is written; the last source has the rest
  ResultByte,
  Cbsz,
  Abid,
  Blgp,
  ScaleByteA, ///< which byte of its source holds a factor's scale
  ScaleByteB,
  TruthTable,
  FetchInactive,
  BoundControl,
};

/// By argument. If it is empty, the arguments are the sources in order.
using Roles = std::array<Role, 9>;

/// Several rows may have one key, if no target has the instructions of two.
struct Direct {
  unsigned key;
  FloatOpcodes opcodes; ///< by the type of the first argument
  Roles roles{};
  uint8_t neg = 0;

  constexpr Direct(unsigned key, FloatOpcodes opcodes) : key(key), opcodes(opcodes) {}
  constexpr Direct(unsigned key, ir::Op op, Roles roles = {}, uint8_t neg = 0)
      : key(key), opcodes{op, op, op}, roles(roles), neg(neg) {}
};

/// False if there are no rows. Fails if the target has the instruction of none.
bool lowerDirect(Context& cx, const llvm::CallInst& call, std::span<const Direct> rows);

/// By the type of the call's first argument. Fails if the target has none.
ir::Op opcodeFor(const Context& cx, const llvm::CallInst& call, FloatOpcodes opcodes);

} // namespace swell::import
