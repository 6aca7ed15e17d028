// Learns what kind of value belongs in each input word, by following words from their loads to their uses.
//
// A register remembers the word that its first active lane was loaded from, through moves and address arithmetic. What
// is learned is kept for the loading instruction, so it applies to all else that the instruction loads.
#pragma once

#include "emu/diff/Hints.h"

namespace swell::emu::diff {

class Provenance {
public:
  using Origin = diff::Origin;
  using Origins = std::array<Origin, reg::kEnd>;

  Provenance();

  void startRun();
  /// Notes the uses that the instruction makes of its sources, and what becomes of its results.
  void trace(Wave& wave, const Instruction& instruction, Origins& origins);
  /// Notes that the instruction last traced reads a word for this dword of its result, and returns the word's site.
  uint32_t noteLoad(unsigned dword, Key key, uint8_t lane);
  /// Whether that instruction reads one address for the whole wave, as it does for what the kernel may also write.
  bool isUniformLoad() const { return isUniformLoad_; }
  Uses usesOf(uint32_t site) const { return uses_[site]; }
  /// Notes a word in an input register, and returns its uses. `name` tells the register from the others.
  Uses noteInput(unsigned name, Key key, Origin& origin);

  /// Whether this run has shown a word to be of another kind than it was made as.
  bool hasLearned() const { return hasLearned_; }
  const std::vector<Hint>& hints() const { return hints_.hints(); }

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
  HintLog hints_;

  std::vector<Origin> lds_; ///< by dword

  Origins* origins_ = nullptr;
  mc::Operand result_;
  uint32_t resultSite_ = 0;
  bool isUniformLoad_ = false;
};

} // namespace swell::emu::diff
