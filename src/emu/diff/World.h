// All that surrounds one side's code: memory, images and the graphics pipeline. It answers reads with made-up words and
// records what is written.
#pragma once

#include "emu/Memory.h"
#include "emu/Stage.h"
#include "emu/diff/Discipline.h"
#include "emu/diff/Provenance.h"
#include "emu/diff/Races.h"
#include "emu/image/Request.h"

namespace swell::emu::diff {

/// Kernel arguments are made-up words too.
constexpr uint64_t kArgumentAddress = 0x5e00'0000'0000;

/// The reference may be compiled to load what its IR leaves undefined from here: 4 KiB of floats, then 4 KiB of halves.
/// They are like garbage, except that in an undisturbed run they are NaNs which match anything.
constexpr uint64_t kUndefinedAddress = 0x5f00'0000'0000;
constexpr uint32_t kUndefinedFloat = 0x7fd5'a000, kUndefinedHalf = 0x7ead;

/// What a vector instruction left in a register of one lane.
struct Result {
  uint32_t position;
  uint32_t value;
  bool isFloat;
};
using Results = std::vector<Result>;

/// How one run is made.
struct RunOptions {
  uint64_t maxInstructions = 0;
  uint32_t disturbance = 0;         ///< other than 0, it changes the garbage, and if it is odd the order of waves
  Provenance* provenance = nullptr; ///< makes this the run that fixes the inputs
  Races* races = nullptr;
  Results* results = nullptr;      ///< gets the first few million
  bool hasSmoothImages = false;    ///< a small change in a coordinate makes a small change in the sample
  bool ignoresDerivatives = false; ///< implicit derivatives are 0
  bool modelsCycles = false;
  bool seeksPayloads = false; ///< it looks for `Run::readPayload`
  bool watchesLds = false;    ///< it starts blank, and its history is kept
};

/// What a run has done that suggests invalid inputs.
struct Oddities {
  bool misaligned = false;
  bool leftBuffer = false;
  bool readAhead = false;  ///< the scalar unit read a word that the reference did not, and that so has no kind
  bool overwrote = false;  ///< one instruction wrote different values to one byte
  bool brokenQuad = false; ///< it took derivatives with a lane that had not computed its coordinates
};

class World final : public Memory, public ImageServer, public Pipeline {
public:
  /// The arguments that the runtime sets, and not the inputs.
  using FixedWords = llvm::DenseMap<Key, uint32_t>;

  World() { imageServer = this; }

  void startRun(Inputs& inputs, const FixedWords& fixed, const RunOptions& options);
  void startInstruction(const Instruction& instruction, uint32_t position, uint32_t phase) {
    instruction_ = &instruction;
    position_ = position;
    phase_ = phase;
    countedLane_ = kNoLane;
  }
  /// The lanes that have computed the address of the next image instruction.
  void setAddressedLanes(uint64_t lanes) { addressedLanes_ = lanes; }
  void record(Key key, uint32_t value, uint32_t bytes = ~0u, unsigned dword = 0);
  /// Records the words that are no longer as they were, under the keys from `first` on.
  void recordChanges(Key first, std::span<const uint8_t> before, const uint8_t* after);
  Outputs takeOutputs();

  Oddities oddities() const { return oddities_; }
  std::vector<ExtraRead> takeExtraReads() { return std::move(extraReads_); }

  ImageReply serve(Wave& wave, const ImageOperation& operation, const ImageRequest& request) override;
  uint32_t attribute(const AttributeWord& word) override;
  void receiveExport(unsigned wave, unsigned lane, const Export& data) override;
  void receivePixelMask(unsigned wave, uint64_t alive) override;
  void receiveMessage(unsigned wave, uint32_t message, uint32_t m0) override;

private:
  static constexpr unsigned kNoLane = ~0u;

  bool loadUnmapped(uint64_t address, std::span<uint8_t> bytes) override;
  bool storeUnmapped(uint64_t address, std::span<const uint8_t> bytes) override;
  template <class Visit>
  bool forEachWord(uint64_t address, size_t size, Visit visit);

  Accessor accessor() const;
  uint32_t initial(Key key, unsigned dword, Uses assumed = 0);
  void noteExtraRead(Key key);
  uint32_t read(Key key, uint32_t bytes, unsigned dword);
  void write(Key key, uint32_t value, uint32_t bytes, unsigned dword);

  ImageReply accessTexel(Wave& wave, const ImageOperation& operation, const ImageRequest& request, Key first);
  ImageReply sample(const ImageOperation& operation, ImageRequest request, uint64_t image);

  Inputs* inputs_ = nullptr;
  const FixedWords* fixed_ = nullptr;
  RunOptions options_;
  llvm::DenseMap<Key, OutputWord> written_;
  llvm::DenseMap<unsigned, uint64_t> pixelMasks_; ///< by wave
  llvm::DenseMap<unsigned, uint32_t> messageCounts_;
  Oddities oddities_;
  std::vector<ExtraRead> extraReads_;

  const Instruction* instruction_ = nullptr;
  uint32_t position_ = 0;
  uint32_t phase_ = 0;
  uint64_t addressedLanes_ = ~uint64_t{0};
  unsigned countedLane_ = kNoLane;
  unsigned dwordsOfLane_ = 0; ///< that the instruction has accessed for that lane
};

} // namespace swell::emu::diff
