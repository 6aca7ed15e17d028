// What instructions do. Each file here holds one family, as a table of rows.
#pragma once

#include "target/Instructions.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace swell::emu {

struct Instruction;
struct LaneInputs;
struct LaneResults;
struct Mode;
struct Wave;

/// How an operand's bits are read. It follows from the C++ type in the row's function, and not from the instruction
/// table, so that a mistake in the table is not shared with the compiler.
enum class Type : uint8_t { None, B16, F16, Bf16, B32, F32, PairB16, PairF16, PairBf16, B64, I64, F64, Mask };

constexpr bool isHalf(Type type) { return type >= Type::B16 && type <= Type::Bf16; }
constexpr bool isPair(Type type) { return type >= Type::PairB16 && type <= Type::PairBf16; }
constexpr bool isWide(Type type) { return type >= Type::B64 && type <= Type::F64; }

/// Ways in which an instruction departs from the rest of its family.
namespace quirk {
enum : uint32_t {
  Transcendental = 1 << 0,
  FlushesDenormals = 1 << 1, ///< whatever the mode
  KeepsInputDenormals = 1 << 2,
  KeepsOutputDenormals = 1 << 3,
  RoundsToZero = 1 << 4,
  RoundsToNearest = 1 << 5,
  MixedSources = 1 << 6, ///< op_sel_hi says which sources are halves
  HighResult = 1 << 7,
  OwnModifiers = 1 << 8,   ///< neg and op_sel mean something else
  RelativeSource = 1 << 9, ///< M0 is added to the register's number
  RelativeResult = 1 << 10,
  SplitIndex = 1 << 11,      ///< M0 holds one displacement for each
  SignedImmediate = 1 << 12, ///< the 16-bit immediate is the last source
  UnsignedImmediate = 1 << 13,
  AwaitsReply = 1 << 14,
  HighSource = 1 << 15,
  WritesM0 = 1 << 16,
  ClearsHighHalf = 1 << 17, ///< when its 16-bit result is the low half
  KeepsHighHalf = 1 << 18,  ///< on gfx9, where others that have no op_sel clear it
  TwoPasses = 1 << 19,      ///< each dword of a pair is computed by itself
  Selects = 1 << 20,        ///< the result is one of the sources
};
} // namespace quirk

enum class Access : uint8_t { None, Load, Store, Atomic };

struct AtomicInputs {
  uint64_t old;
  uint64_t data;
  uint64_t extra; ///< the second value of a compare-and-swap, ds_mskor or ds_wrap
  const Mode& mode;
  bool cacheKeepsDenormals = false;
};

struct MemoryOperation {
  enum class Half : uint8_t { None, Low, High };

  Access access = Access::None;
  uint8_t bytes = 0;
  bool isSigned = false;
  Half half = Half::None;        ///< of the VGPR, for d16
  uint8_t components = 0;        ///< of a formatted access, which has no fixed size
  uint16_t pairStride = 0;       ///< bytes in a unit of the two offsets of ds_*_2addr
  bool addsLane = false;         ///< the address is 4 times the lane's number
  uint8_t transposedBits = 0;    ///< of an element, in a load that transposes
  bool isBlock = false;          ///< M0 says which of 32 dwords are moved
  bool readsSecondPlace = false; ///< the operand of ds_*_src2 is in LDS too
  uint64_t (*combine)(const AtomicInputs&) = nullptr;
};

constexpr size_t kMaxSources = 5;
constexpr unsigned kDeallocateVgprsMessage = 3;

using Executor = void (*)(Wave&, const Instruction&);
/// Computes 32 lanes, active or not, from `firstLane` on.
using LaneFunction = void (*)(const LaneInputs&, LaneResults&, size_t firstLane);
using ScalarFunction = uint64_t (*)(bool& scc, uint64_t, uint64_t);

struct Semantics {
  Opcode opcode{};
  Executor execute = nullptr;
  uint32_t quirks = 0;
  Type result = Type::None;
  std::array<Type, kMaxSources> sources{};
  bool hasFlag = false;  ///< the last definition is a lane mask
  uint8_t condition = 0; ///< of a comparison: the relations for which it holds
  LaneFunction lanes = nullptr;
  ScalarFunction scalar = nullptr;
  MemoryOperation memory;

  constexpr bool has(uint32_t anyQuirk) const { return (quirks & anyQuirk) != 0; }
};

/// Empty for an instruction that is not emulated.
std::optional<Semantics> semanticsOf(Opcode opcode);
/// With the quirks that depend on the processor.
Semantics adaptedTo(const Target& target, Semantics semantics);

/// Runs both halves of a VOPD pair.
void executeDual(Wave& wave, const Instruction& instruction);

// The families.
std::optional<Semantics> scalarSemantics(Opcode opcode);
std::optional<Semantics> controlSemantics(Opcode opcode);
std::optional<Semantics> integerSemantics(Opcode opcode);
std::optional<Semantics> floatSemantics(Opcode opcode);
std::optional<Semantics> conversionSemantics(Opcode opcode);
std::optional<Semantics> comparisonSemantics(Opcode opcode);
std::optional<Semantics> crossLaneSemantics(Opcode opcode);
std::optional<Semantics> matrixSemantics(Opcode opcode);
std::optional<Semantics> compactMatrixSemantics(Opcode opcode);
std::optional<Semantics> narrowConversionSemantics(Opcode opcode);
std::optional<Semantics> scalarFloatSemantics(Opcode opcode);
std::optional<Semantics> dataShareSemantics(Opcode opcode);
std::optional<Semantics> scalarMemorySemantics(Opcode opcode);
std::optional<Semantics> vectorMemorySemantics(Opcode opcode);
std::optional<Semantics> imageSemantics(Opcode opcode);
std::optional<Semantics> graphicsSemantics(Opcode opcode);

std::optional<Semantics> findRow(std::span<const Semantics> rows, Opcode opcode);

} // namespace swell::emu
