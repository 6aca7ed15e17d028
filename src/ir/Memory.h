// What the IR knows about a memory access, in the terms of LLVM's memory model.
#pragma once

#include <bit>
#include <cstdint>

namespace swell::ir {

enum class Space : uint8_t { Flat, Global, Constant, Lds, Scratch, Buffer, Image };

/// The widest set of lanes with which an atomic or a fence synchronizes.
enum class Scope : uint8_t { None, Wave, Workgroup, Agent, System };

/// The immediate of the `fence` pseudo-instruction, which becomes waits and cache invalidations.
///
/// Atomics themselves are all relaxed: import puts a release fence before one, and an acquire fence after it, as its
/// ordering asks.
struct Fence {
  Scope scope = Scope::None;
  bool acquire : 1 = false;
  bool release : 1 = false;
  bool global : 1 = false; ///< orders global memory, buffers and images
  bool lds : 1 = false;
  uint8_t reserved : 4 = 0;
  uint16_t padding = 0;

  int32_t pack() const { return std::bit_cast<int32_t>(*this); }
  static Fence unpack(int32_t imm) { return std::bit_cast<Fence>(imm); }
};

} // namespace swell::ir
