// One machine instruction, with physical registers. target/Instructions.h gives the order of operands.
#pragma once

#include "target/Instructions.h"
#include "target/Register.h"

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace swell::mc {

/// Registers, a constant or nothing.
struct Operand {
  static constexpr uint16_t kLiteral = 255; ///< the value is `Inst::literal`

  uint16_t code : 10 = 0;  ///< a Reg, an inline constant's code or kLiteral
  uint16_t dwords : 6 = 0; ///< 0 if absent ("off")

  static constexpr Operand of(uint16_t code, unsigned dwords = 1) { return {code, static_cast<uint16_t>(dwords)}; }
  constexpr bool present() const { return dwords != 0; }
  constexpr bool isScalarReg() const { return present() && reg::isScalar(code); }
  constexpr bool isVectorReg() const { return present() && reg::isVector(code); }
  constexpr bool isAgpr() const { return present() && reg::isAgpr(code); }
  constexpr bool isLiteral() const { return present() && code == kLiteral; }
  constexpr bool isInlineConstant() const {
    return present() && (inline_constant::isInteger(code) || inline_constant::isFloat(code));
  }
  constexpr bool overlaps(Operand other) const {
    if (code == reg::kNull || other.code == reg::kNull || !other.present())
      return false;
    return (isScalarReg() || isVectorReg()) && code < other.code + other.dwords && other.code < code + dwords;
  }
  constexpr bool operator==(const Operand&) const = default;
};

enum class Encoding : uint8_t {
  Native, ///< the instruction's own format on the target, which is the short form if it has two
  Vop3,   ///< the long form, unless the target has only a short one for the instruction and its DPP or SDWA
  DualX,  ///< the first half of a VOPD pair; the next instruction is its DualY
  DualY,
};

/// The kind of control that `Modifiers::imm` holds, in a dword of its own. Immediates.h has the fields of Sdwa's.
enum class Dpp : uint8_t { None, Row16, Lanes8, Sdwa };

/// How far an access of gfx12 must reach.
enum class CacheScope : uint8_t { ComputeUnit, ShaderEngine, Device, System };

/// How a literal refers to the symbol `Modifiers::imm`. The literal is the addend, as in the relocation record.
enum class SymbolRef : uint8_t { None, Rel32Lo, Rel32Hi, GotRel32Lo, GotRel32Hi, Abs32Lo, Abs32Hi };

/// All fields but operands. Zero is the default of each, and bit i of a mask is about source i.
struct Modifiers {
  /// A memory offset (two bytes for ds_*_2addr), a 16-bit immediate, a DPP, SDWA or MFMA control, an export target or
  /// a symbol. In a branch, the index of the target block until code is laid out, and then the distance in dwords.
  int32_t imm = 0;

  uint32_t neg : 3 = 0;
  uint32_t abs : 3 = 0;     ///< neg_hi in Vop3p, except for v_fma_mix*
  uint32_t opSel : 4 = 0;   ///< high halves, in any encoding; bit 3 is the result's
  uint32_t opSelHi : 3 = 0; ///< as encoded: a plain packed instruction has all bits set
  uint32_t clamp : 1 = 0;
  uint32_t omod : 2 = 0;
  Dpp dpp : 2 = Dpp::None;
  uint32_t boundCtrl : 1 = 0;
  uint32_t fetchInactive : 1 = 0;
  SymbolRef symbolRef : 3 = SymbolRef::None;
  uint32_t rowMask : 4 = 0;
  uint32_t bankMask : 4 = 0;
  uint32_t gds : 1 = 0;

  uint32_t glc : 1 = 0;
  uint32_t slc : 1 = 0;
  uint32_t dlc : 1 = 0;
  uint32_t offen : 1 = 0;
  uint32_t idxen : 1 = 0;
  uint32_t tfe : 1 = 0;
  uint32_t format : 7 = 0; ///< of a typed buffer
  uint32_t dmask : 4 = 0;  ///< also an export's enabled channels
  uint32_t dim : 3 = 0;    ///< before gfx10, only `da` is encoded, and it decodes as 1D or 1D array
  uint32_t unorm : 1 = 0;
  uint32_t r128 : 1 = 0;
  uint32_t a16 : 1 = 0;
  uint32_t d16 : 1 = 0;
  uint32_t lwe : 1 = 0;
  uint32_t done : 1 = 0;
  uint32_t rowEnable : 1 = 0;
  uint32_t wait : 4 = 0; ///< wait_vdst of LdsDir, wait_exp of Vinterp

  // What other generations need shares the bits of a field that the format has no use for.

  /// The cache policy of gfx942. sc1 is also gfx90a's scc.
  constexpr bool sc0() const { return glc; }
  constexpr bool sc1() const { return dlc; }
  constexpr bool nt() const { return slc; }
  constexpr void setScopeBits(bool sc0, bool sc1, bool nt) { glc = sc0, dlc = sc1, slc = nt; }

  /// The cache policy of gfx12. Immediates.h has the hints.
  constexpr unsigned temporalHint() const { return glc | slc << 1 | dlc << 2; }
  constexpr void setTemporalHint(unsigned hint) { glc = hint, slc = hint >> 1, dlc = hint >> 2; }
  constexpr CacheScope scope() const { return static_cast<CacheScope>(omod); }
  constexpr void setScope(CacheScope scope) { omod = static_cast<unsigned>(scope); }

  /// A buffer's vaddr is a 64-bit address.
  constexpr bool addr64() const { return a16; }
  constexpr void setAddr64(bool set) { a16 = set; }
  /// An image has layers or faces.
  constexpr bool da() const { return dim >= 3 && dim != 6; }

  /// An export's first two sources hold two 16-bit channels each.
  constexpr bool compressed() const { return d16; }
  constexpr void setCompressed(bool set) { d16 = set; }
  /// An export's vm: EXEC tells which pixels live.
  constexpr bool validMask() const { return unorm; }
  constexpr void setValidMask(bool set) { unorm = set; }

  /// wait_vm_vsrc:1 of gfx12's LdsDir, which then does not wait for memory instructions to read their VGPRs.
  constexpr bool skipsVmemWait() const { return done; }
  constexpr void setSkipsVmemWait(bool set) { done = set; }

  constexpr bool operator==(const Modifiers&) const = default;
};
static_assert(sizeof(Modifiers) == 12);

struct Inst {
  static constexpr unsigned kMaxOperands = 18;

  Opcode opcode{};
  Encoding encoding = Encoding::Native;
  uint8_t numDefs = 0;
  uint8_t numOperands = 0;
  uint32_t literal = 0;
  Modifiers mods;
  uint32_t location = 0; ///< in the module's table of source locations; 0 is none
  std::array<Operand, kMaxOperands> operands{};

  /// Vop1, Vop2, Vopc and Vop3 instructions start in the long form, which takes any operands, if they have one.
  static Inst make(Opcode opcode, std::initializer_list<Operand> defs, std::initializer_list<Operand> sources,
                   Modifiers mods = {});

  const InstructionInfo& info() const { return infoOf(opcode); }
  std::span<Operand> defs() { return {operands.data(), numDefs}; }
  std::span<const Operand> defs() const { return {operands.data(), numDefs}; }
  std::span<Operand> sources() { return {operands.data() + numDefs, operands.data() + numOperands}; }
  std::span<const Operand> sources() const { return {operands.data() + numDefs, operands.data() + numOperands}; }

  /// An operand for a constant: inline if it can be, and otherwise this instruction's literal, which it sets.
  Operand constant(uint64_t bits, DataType type);
  /// Likewise, with only the inline constants that the target has.
  Operand constant(const Target& target, uint64_t bits, DataType type);

  bool operator==(const Inst&) const = default;
};
static_assert(sizeof(Inst) == 64);

} // namespace swell::mc
