// What the IR knows about a memory access, in the terms of LLVM's memory model.
#pragma once

#include <bit>
#include <cstdint>

namespace swell::ir {

enum class Space : uint8_t { Flat, Global, Constant, Lds, Scratch, Buffer, Image };

/// The widest set of lanes with which an atomic or a fence synchronizes.
enum class Scope : uint8_t { None, Wave, Workgroup, Agent, System };

/// Carried by every instruction that loads or stores, generic or not.
struct MemoryAccess {
  uint8_t bytes = 0; ///< 1, 2, or a multiple of 4 up to 64
  /// Accesses to different objects do not alias; 0 may alias any. Objects are `noalias` arguments, allocas and
  /// variables.
  uint8_t object = 0;
  Space space : 3 = Space::Flat;
  Scope scope : 3 = Scope::None; ///< None unless atomic
  bool isVolatile : 1 = false;
  bool nontemporal : 1 = false;
  uint8_t alignmentLog2 : 3 = 0;
  bool signExtend : 1 = false;
  bool invariant : 1 = false; ///< nothing writes the location while the kernel runs
  bool unclobbered : 1 =
      false; ///< nothing has written it yet, so the scalar cache may serve it; implied by `invariant`
  bool dereferenceable : 1 = false; ///< may be loaded by any lane at any time, with the rest of its 16-byte block
  bool reserved : 1 = false;

  unsigned alignment() const { return 1U << alignmentLog2; }
  /// Neither volatile nor atomic.
  bool isPlain() const { return !isVolatile && scope == Scope::None; }
  bool operator==(const MemoryAccess&) const = default;
};
static_assert(sizeof(MemoryAccess) == 4);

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
  bool ofLdsAtomic : 1 = false; ///< orders only that atomic with other LDS accesses, which LDS does in order anyway
  uint8_t reserved : 3 = 0;
  uint16_t padding = 0;

  int32_t pack() const { return std::bit_cast<int32_t>(*this); }
  static Fence unpack(int32_t imm) { return std::bit_cast<Fence>(imm); }
};

} // namespace swell::ir
