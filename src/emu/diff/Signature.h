// What an object does not record about a function: how it is called, and what it takes and returns.
#pragma once

#include "emu/Stage.h"
#include "emu/diff/Inputs.h"

#include <optional>
#include <string>

namespace swell::emu::diff {

enum class Convention : uint8_t { Kernel, C, Graphics, Shader };

/// A kind of argument dword.
struct ArgumentKind {
  enum class Pointee : uint8_t { None, Lds, Scratch };

  std::string_view name;
  Uses uses = use::Integer;
  uint8_t extendedBits = 0; ///< if not 0, the caller extends so many bits
  bool isSigned = false;
  Pointee pointee = Pointee::None;
  bool isOnStack = false;
};

struct Signature {
  struct Argument {
    bool isScalar;
    const ArgumentKind* kind;
  };
  struct Result {
    bool isScalar;
    uint32_t mask; ///< the bits that are defined
  };

  std::string name;
  Convention convention = Convention::Kernel;
  Stage stage = Stage::Compute; ///< of a shader
  uint32_t waveSize = 64;
  uint32_t mode = 0;       ///< the MODE register that it expects
  bool exposesLds = false; ///< LDS has no variables, so its contents are an input and an output
  std::vector<Argument> arguments;
  std::vector<Result> results;
};

/// Reads the JSON that docs/diff.md describes, and fails if it is anything else.
std::vector<Signature> readSignatures(std::string_view text);

} // namespace swell::emu::diff
