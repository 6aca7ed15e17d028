// The instruction table: what each machine instruction takes, gives and touches.
//
// An instruction is named by its gfx11 mnemonic where it has one. Its operands are its definitions and then its
// sources. All are explicit, even where the short encoding implies them (VCC of v_cndmask_b32 and v_cmp_*, the
// accumulator of v_fmac_f32, s_addk_i32's first source, EXEC as the definition of v_cmpx_*), except SCC, M0 and other
// uses of EXEC, which are flags. ALU operands are in assembly order; a 16-bit immediate is `Modifiers::imm`. Memory
// instructions have a fixed list per format, with an absent operand left empty:
//
//   Smem                   data  <-  base, soffset (and the data of a store or atomic)
//   Flat, Global, Scratch  data  <-  vaddr, vdata, saddr
//   Mubuf, Mtbuf           data  <-  vaddr, vdata, rsrc, soffset
//   Ds                     data  <-  addr, data0, data1
//   Mimg                   data  <-  vdata, rsrc, sampler, addresses...  (one tuple, or several if non-sequential)
//   Exp                          <-  four sources
//
// A store has no definition, and an atomic has one only if it returns a value. vdata of a load is its old result where
// the load keeps part of it (d16, tfe), and so is data0 of a Ds load.
//
// `infoOf(opcode)` describes an instruction as gfx11 has it. Generations differ in its spelling, its format and the
// modifiers that it takes, but never in its meaning or its operands: `infoOf(target, opcode)` has their view.
#pragma once

#include "target/Target.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace swell {

enum class Opcode : uint16_t {
#define INSTRUCTION(name, ...) name,
#include "target/Instructions.def"
  Count
};

/// The shortest encoding that the instruction has.
enum class Format : uint8_t {
  // clang-format off
  Pseudo, Sop1, Sop2, Sopk, Sopc, Sopp, Smem, Vop1, Vop2, Vopc, Vop3, Vop3p, Vinterp, Vintrp, LdsDir,
  Ds, Mubuf, Mtbuf, Mimg, Flat, Global, Scratch, Exp
  // clang-format on
};

/// Where it executes.
enum class Unit : uint8_t { Control, Salu, Smem, Valu, Trans, Double, Matrix, Lds, Vmem, Flat, Export };

/// Decides what an inline constant or literal means, and whether neg and abs apply. A constant in V2F32 has 32 bits.
enum class DataType : uint8_t { B16, B32, B64, F16, F32, F64, Bf16, V2I16, V2F16, V2Bf16, Tuple, V2F32 };

constexpr bool is16Bit(DataType type) {
  return type == DataType::B16 || type == DataType::F16 || type == DataType::Bf16;
}
constexpr bool is64Bit(DataType type) { return type == DataType::B64 || type == DataType::F64; }
constexpr unsigned dwordsOfType(DataType type) { return is64Bit(type) || type == DataType::V2F32 ? 2 : 1; }

enum class OperandClass : uint8_t {
  Sgpr,         ///< a scalar register only
  ScalarSource, ///< a scalar register or a constant
  Vgpr,         ///< a vector register only: a VGPR, or an AGPR where `takesAgprs` says so
  VectorSource, ///< any register or a constant
  LaneMask,     ///< scalar registers, one bit a lane; as wide as the wave
  Literal,      ///< the constant in the instruction, as in v_fmaak_f32
  Absent,       ///< a place in a memory format's list that this instruction does not use
  Agpr,
};

struct OperandInfo {
  OperandClass operandClass;
  DataType type;
  uint8_t dwords; ///< 0 where the wave size, the address mode or a modifier decides
};

namespace trait {
enum : uint32_t {
  ReadsScc = 1 << 0,
  WritesScc = 1 << 1,
  ReadsM0 = 1 << 2,
  WritesExec = 1 << 3,      ///< s_*_saveexec, v_cmpx_*
  IgnoresExec = 1 << 4,     ///< a vector instruction that acts on inactive lanes too
  CrossLane = 1 << 5,       ///< a lane's result depends on other lanes or on EXEC
  Commutes = 1 << 6,        ///< sources 0 and 1 may be exchanged, by changing to `swapped`
  TiedAccumulator = 1 << 7, ///< the last source is in the register of the first definition
  Loads = 1 << 8,
  Stores = 1 << 9,           ///< an atomic both loads and stores
  Branch = 1 << 10,          ///< to a label
  SideEffects = 1 << 11,     ///< other than through its operands and memory: barriers, messages, modes, clocks
  SourceModifiers = 1 << 12, ///< its floating-point sources take neg and abs
  Clamp = 1 << 13,
  OutputModifier = 1 << 14,
  OpSel = 1 << 15, ///< its 16-bit operands may be high halves
  Dpp = 1 << 16,
  ShortOnly = 1 << 17,       ///< Vop1 or Vop2 with no Vop3 form
  NegOnly = 1 << 18,         ///< its sources take neg, but not abs
  ReadsExec = 1 << 19,       ///< a scalar instruction that does
  ReadsVcc = 1 << 20,        ///< its last source can only be VCC
  TiedData = 1 << 21,        ///< a memory instruction whose result is in the first registers of its data source
  EarlyClobber = 1 << 22,    ///< its result may overlap no source, except a matrix accumulator exactly
  OneScalarSource = 1 << 23, ///< it has one constant bus slot on every processor
  Immediate = 1 << 24,       ///< an ALU instruction that uses `Modifiers::imm`, other than for a label
  TwoOffsets = 1 << 25,      ///< ds_*_2addr
  GdsOnly = 1 << 26,
  QuarterRate = 1 << 27,
  Sdwa = 1 << 28,
  LdsTransfer = 1 << 29,   ///< between memory and the LDS address in M0, with no data in registers
  Attribute = 1 << 30,     ///< it reads the pixel parameter that `Modifiers::imm` names
  NeverReturns = 1U << 31, ///< an atomic that cannot have a result
};
} // namespace trait

/// What an image instruction's address holds beside the coordinates, and the shape of its data.
namespace image_trait {
enum : uint16_t {
  TexelOffset = 1 << 0,
  Bias = 1 << 1,
  Compare = 1 << 2,
  Gradients = 1 << 3,
  G16 = 1 << 4,     ///< the gradients have 16 bits
  Lod = 1 << 5,     ///< a level of detail, a clamp on it or a mip level
  LodOnly = 1 << 6, ///< a mip level and no coordinates
  Gather = 1 << 7,  ///< four results whatever dmask is
  NoD16 = 1 << 8,
  Ray = 1 << 9, ///< a BVH node and a ray
  Ray64 = 1 << 10,
  TwoNodes = 1 << 11, ///< image_bvh_dual_intersect_ray
  WideNode = 1 << 12, ///< image_bvh8_intersect_ray
};
} // namespace image_trait

struct InstructionInfo {
  std::string_view name;
  Format format;
  Unit unit;
  uint8_t numDefs;
  uint8_t numSources;
  Opcode swapped;
  uint16_t number; ///< in the opcode field of `format`
  uint32_t traits;
  InstructionSets sets;
  std::array<OperandInfo, 6> operands;
  uint16_t imageTraits;
  uint8_t selectors; ///< bits of `Modifiers::opSel` that mean something other than an operand's high half

  constexpr bool has(uint32_t anyTrait) const { return (traits & anyTrait) != 0; }
  constexpr const OperandInfo& def(unsigned index) const { return operands[index]; }
  constexpr const OperandInfo& source(unsigned index) const { return operands[numDefs + index]; }
  constexpr bool isValu() const { return unit >= Unit::Valu && unit <= Unit::Matrix; }
  constexpr bool isAtomic() const { return has(trait::Loads) && has(trait::Stores); }
  constexpr bool hasTwoForms() const {
    return format >= Format::Vop1 && format <= Format::Vopc && !has(trait::ShortOnly);
  }
  constexpr bool isMfma() const { return unit == Unit::Matrix && (sets & isa::Gcn) != 0; }
};

using InstructionTable = std::array<InstructionInfo, static_cast<size_t>(Opcode::Count)>;
extern const InstructionTable kInstructions;
extern const std::array<const InstructionTable*, kGenerations> kInstructionsByGeneration;

inline const InstructionInfo& infoOf(Opcode opcode) { return kInstructions[static_cast<size_t>(opcode)]; }
inline const InstructionInfo& infoOf(const Target& target, Opcode opcode) {
  return (*kInstructionsByGeneration[static_cast<size_t>(target.generation())])[static_cast<size_t>(opcode)];
}

inline bool hasInstruction(const Target& target, Opcode opcode) { return target.isIn(infoOf(opcode).sets); }
/// By the name of its row.
std::optional<Opcode> findOpcode(std::string_view name);
/// By the target's format and opcode number.
std::optional<Opcode> findOpcode(const Target& target, Format format, unsigned number);

/// Whether AGPRs may stand in this operand of class Vgpr. `slot` counts definitions and then sources. An MFMA's C and
/// result must be in one file, which on gfx908 is the AGPRs', and so must the data and result of a memory instruction.
bool takesAgprs(const Target& target, Opcode opcode, unsigned slot);

/// The constants that a memory instruction can add to its address, in bytes.
struct ImmediateRange {
  int32_t min, max;
  uint8_t step = 1;

  constexpr bool has(int64_t offset) const { return min <= offset && offset <= max && (offset & (step - 1)) == 0; }
};
ImmediateRange offsetRangeOf(const Target& target, Opcode opcode);

/// The number in a VOPD pair's opcode field, for an instruction that can be a half of one.
std::optional<uint8_t> dualOpcodeNumber(Opcode opcode);
std::optional<Opcode> findDualOpcode(unsigned number);
inline bool canBeDualY(Opcode opcode) { return dualOpcodeNumber(opcode).has_value(); }
bool canBeDualX(Opcode opcode);

/// Distinct SGPRs and literals that this VALU instruction may read.
inline unsigned constantBusLimit(const Target& target, Opcode opcode) {
  return infoOf(opcode).has(trait::OneScalarSource) ? 1 : target.constantBusLimit();
}

/// The operand code that stands for these bits in an operand of this type, if there is one.
std::optional<uint16_t> inlineConstantCode(uint64_t bits, DataType type);
/// Likewise, among the constants that the target has.
std::optional<uint16_t> inlineConstantCode(const Target& target, uint64_t bits, DataType type);
/// The bits for which an inline constant stands.
uint64_t inlineConstantBits(uint16_t code, DataType type);
/// The literal that stands for these bits. A 64-bit float must have a zero low half. A 64-bit integer must be below
/// 2^31, where it does not matter whether the instruction extends with zeros or with the sign.
std::optional<uint32_t> literalFor(uint64_t bits, DataType type);

} // namespace swell
