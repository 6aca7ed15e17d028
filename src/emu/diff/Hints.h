// Watches the comparisons that depend on input words, and works out which other words would change their outcomes.
#pragma once

#include "emu/Wave.h"
#include "emu/diff/Inputs.h"

namespace swell::emu::diff {

/// The input word that a register was made from.
struct Origin {
  static constexpr uint32_t kNone = 0;
  static constexpr uint8_t kEveryLane = 0xff;

  uint32_t site = kNone;
  uint8_t lane = kEveryLane; ///< that loaded the word
  bool isDerived = false;    ///< more has happened to it than to an address, so its uses say little of the word
  bool isNegated = false;
  int8_t shift = 0; ///< to the right
  Key key = 0;
};

/// How a value lies to the one that it is compared with. A test for equality has only the first two.
enum class Relation : uint8_t { Equal, Above, Below };

struct Hint {
  uint64_t comparison; ///< an instruction and one of its operands
  Origin origin;
  uint32_t own; ///< the operand that was made from the word
  uint32_t other;
  Uses uses;
  Relation relation;
  bool testsEquality;
  bool isDouble; ///< the operands are the upper halves, taken as floats
  uint32_t steps =
      0; ///< how often the same word came back a little nearer to the other operand, as a loop's bound does
  uint32_t stride = 0; ///< by how much, the last time

  /// What the word should be in place of `word`, for its operand to be `wanted`.
  uint32_t wordFor(uint32_t word, uint32_t wanted) const;
};

/// Each comparison gives a hint for each relation that it finds, up to a few.
class HintLog {
public:
  void clear();
  void note(Wave& wave, const Instruction& comparison, unsigned operand, Origin origin, Uses uses);
  const std::vector<Hint>& hints() const { return hints_; }

private:
  struct Record {
    size_t first = 0; ///< in `hints_`
    uint32_t distance = 0;
    uint8_t relations = 0;
  };

  std::vector<Hint> hints_;
  llvm::DenseMap<uint64_t, Record> records_;
};

/// The origin of the result of a shift, a subtraction or the like, given those of all registers.
Origin derivedOrigin(Wave& wave, const Instruction& instruction, std::span<const Origin> origins);

} // namespace swell::emu::diff
