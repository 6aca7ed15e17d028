// What images and formatted buffers share: their cache policy, and how a texel's channels lie in registers.
#pragma once

#include "import/Context.h"

namespace llvm {
class CallInst;
class Type;
} // namespace llvm

namespace swell::import {

/// An operand that the intrinsic requires to be a constant.
uint32_t immediateOperand(const llvm::CallInst& call, unsigned index);

/// For an instruction whose results are not as the table says, and which `Builder::machine` so cannot make.
void appendTuple(Values& slots, const ir::Tuple& tuple);

/// Where the bit for AGPRs has taken the place of tfe, all memory is resident, and a buffer load's status is 0.
inline bool reportsResidency(const Target& target) { return !target.has(Feature::UnifiedVgprFile); }

/// Gives a machine instruction its MemoryAccess and cache bits, from the last operand of the call that it stands for.
void describeAccess(Context& cx, const llvm::CallInst& call, ir::Space space, ir::Inst& inst);

/// A scalar or a vector of channels, which a load may return in a structure with a status word.
class Texel {
public:
  Texel(Context& cx, llvm::Type* type);

  bool isD16() const { return shape_.elementBits == 16; }
  unsigned channels() const { return shape_.components(); }
  /// The registers that so many channels take.
  unsigned dwordsFor(unsigned channels) const { return isPacked_ ? (channels + 1) / 2 : channels; }

  /// The first `channels` of a value, as a store takes them.
  ir::Tuple read(const llvm::Value* value, unsigned channels) const;
  /// A bit for each channel of a load's result that may be read. It only looks at channels that share registers: the
  /// selector finds whole registers that are unused.
  unsigned usedChannels(const llvm::CallInst& load) const;
  /// `dwords` hold the channels in `present`, in order. The rest are undefined.
  void define(const llvm::CallInst& load, std::span<const ir::Value> dwords, unsigned present, ir::Value status) const;

private:
  Context& cx_;
  Shape shape_;
  bool isPacked_;
};

/// The old value of a load's result. A load that fails writes only its status word, and one that works only the rest.
ir::Tuple zeroedResult(unsigned dwords);

} // namespace swell::import
