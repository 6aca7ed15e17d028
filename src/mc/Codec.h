// Machine instructions to and from bytes and text.
#pragma once

#include "mc/Inst.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace swell::mc {

/// What keeps this instruction from being encoded as it stands, or nothing. A VOPD half is judged alone.
std::string_view encodingObstacle(const Target& target, const Inst& inst);
/// What keeps two halves from being a VOPD pair, if neither has an obstacle of its own.
std::string_view pairingObstacle(const Target& target, const Inst& x, const Inst& y);

/// Whether a Vop1, Vop2 or Vopc instruction's operands and modifiers fit `Encoding::Native`.
bool fitsShortEncoding(const Target& target, const Inst& inst);
/// Likewise, on gfx11.
bool fitsShortEncoding(const Inst& inst);

/// The dwords that `encode` appends for this instruction. A VOPD pair counts with its first half.
unsigned encodedDwords(const Target& target, std::span<const Inst> code);

/// Appends the first instruction of `code`, or the first two if they are a VOPD pair, and returns how many it took.
/// A literal is the last dword. Operands that the encoding cannot hold are an internal error.
unsigned encode(const Target& target, std::span<const Inst> code, std::vector<uint32_t>& words);

struct Decoded {
  std::array<Inst, 2> insts; ///< the second only for VOPD
  uint8_t count = 0;
  uint8_t dwords = 0;
};

std::optional<Decoded> decode(const Target& target, std::span<const uint32_t> words);

/// Appends the same instructions as `encode`, in llvm-mc's syntax with no indent or newline. `name` is the label of a
/// branch or the symbol of a literal, if there is one.
unsigned print(const Target& target, std::span<const Inst> code, std::string& text, std::string_view name = {});

} // namespace swell::mc
