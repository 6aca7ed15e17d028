// Learns what kind of value belongs in each input word, by following words from their loads to their uses.
//
// A register remembers the word that its first active lane was loaded from, through moves and address arithmetic. What
// is learned is kept for the loading instruction, so it applies to all else that the instruction loads.
#pragma once

#include "emu/Wave.h"
#include "emu/diff/Inputs.h"

namespace swell::emu::diff {

/// The code compared an input word with this value.
struct Hint {
  uint64_t instruction;
  Key key;
  uint32_t value;
  Uses uses;
};

class Provenance {
public:
  /// One for each register of a wave.
  struct Origin {
    static constexpr uint32_t kNone = 0;

    uint32_t site = kNone;
    Key key = 0;
  };
  using Origins = std::array<Origin, reg::kEnd>;

  Provenance();

  void startRun();
  /// Notes the uses that the instruction makes of its sources, and what becomes of its results.
  void trace(Wave& wave, const Instruction& instruction, Origins& origins);
  /// Notes that the instruction last traced reads a word for this dword of its result, and returns the word's uses.
  Uses noteLoad(unsigned dword, Key key);
  /// The same for an input register. `name` tells it from the others.
  Uses noteInput(unsigned name, Key key, Origin& origin);

  /// Whether this run has shown a word to be of another kind than it was made as.
  bool hasLearned() const { return hasLearned_; }
  const std::vector<Hint>& hints() const { return hints_; }

private:
  enum class Role : uint8_t { Unknown, Moves, Adds, Carries, Masks, Shuffles, Compares, Computes };

  Role roleOf(const Instruction& instruction);
  uint32_t siteOf(uint64_t name);
  void mark(unsigned reg, Uses uses);
  void traceAlu(Wave& wave, const Instruction& instruction);
  void markSource(const Instruction& instruction, unsigned index, Role role);
  void traceMemory(Wave& wave, const Instruction& instruction);
  void traceLds(Wave& wave, const Instruction& instruction);
  void markPointer(Wave& wave, mc::Operand pointer);
  void markBuffer(mc::Operand descriptor, bool isIndexed);
  void noteComparison(Wave& wave, const Instruction& instruction);

  std::vector<Role> roles_;                  ///< by opcode
  llvm::DenseMap<uint64_t, uint32_t> sites_; ///< the first site of each load or input
  std::vector<Uses> uses_;                   ///< by site
  bool hasLearned_ = false;
  std::vector<Hint> hints_;
  llvm::DenseMap<uint64_t, uint8_t> hintCounts_; ///< by instruction

  std::vector<Origin> lds_; ///< by dword

  Origins* origins_ = nullptr;
  mc::Operand result_;
  uint32_t resultSite_ = 0;
};

} // namespace swell::emu::diff
