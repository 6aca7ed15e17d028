// Expands Instructions.def into the tables that describe and look up instructions.
#include "target/Instructions.h"

#include <algorithm>

namespace swell {
namespace {

constexpr size_t kOpcodeCount = static_cast<size_t>(Opcode::Count);
constexpr int16_t kNone = -1;

/// An instruction's opcode on each generation.
struct OpcodeNumbers {
  int16_t gfx6 = kNone, gfx7 = kNone, gfx8 = kNone, gfx9 = kNone, gfx90a = kNone, gfx942 = kNone;
  int16_t gfx10 = kNone, gfx11 = kNone, gfx12 = kNone;
};

/// Indexed by Generation.
constexpr int16_t OpcodeNumbers::* kColumns[] = {&OpcodeNumbers::gfx6,  &OpcodeNumbers::gfx7,   &OpcodeNumbers::gfx8,
                                                 &OpcodeNumbers::gfx9,  &OpcodeNumbers::gfx90a, &OpcodeNumbers::gfx942,
                                                 &OpcodeNumbers::gfx10, &OpcodeNumbers::gfx11,  &OpcodeNumbers::gfx12};

/// The vocabulary of Instructions.def.
namespace row {

constexpr OperandInfo typed(OperandClass operandClass, DataType type) {
  return {operandClass, type, static_cast<uint8_t>(is64Bit(type) ? 2 : 1)};
}
constexpr OperandInfo sized(OperandClass operandClass, uint8_t dwords) {
  return {operandClass, dwords == 1 ? DataType::B32 : dwords == 2 ? DataType::B64 : DataType::Tuple, dwords};
}
constexpr OperandInfo any(DataType type) { return typed(OperandClass::VectorSource, type); }
constexpr OperandInfo vgpr(DataType type) { return typed(OperandClass::Vgpr, type); }
constexpr OperandInfo vgprs(uint8_t dwords) { return sized(OperandClass::Vgpr, dwords); }
constexpr OperandInfo sgprs(uint8_t dwords) { return sized(OperandClass::Sgpr, dwords); }

// A bare type is any register or constant. V is a VGPR, S an SGPR (or, with a type, a constant) and K a literal.
// A digit counts dwords, and n leaves the count to the wave size or the modifiers.
constexpr OperandInfo B16 = any(DataType::B16), B32 = any(DataType::B32), B64 = any(DataType::B64);
constexpr OperandInfo F16 = any(DataType::F16), F32 = any(DataType::F32), F64 = any(DataType::F64);
constexpr OperandInfo PkI16 = any(DataType::V2I16), PkF16 = any(DataType::V2F16), PkBf16 = any(DataType::V2Bf16);
constexpr OperandInfo Bf16 = any(DataType::Bf16), VBf16 = vgpr(DataType::Bf16);
constexpr OperandInfo VB16 = vgpr(DataType::B16), VB32 = vgpr(DataType::B32), VB64 = vgpr(DataType::B64);
constexpr OperandInfo VF16 = vgpr(DataType::F16), VF32 = vgpr(DataType::F32), VF64 = vgpr(DataType::F64);
constexpr OperandInfo VPkI16 = vgpr(DataType::V2I16), VPkF16 = vgpr(DataType::V2F16), VPkBf16 = vgpr(DataType::V2Bf16);
constexpr OperandInfo V1 = vgprs(1), V2 = vgprs(2), V3 = vgprs(3), V4 = vgprs(4), V8 = vgprs(8), Vn = vgprs(0);
constexpr OperandInfo S1 = sgprs(1), S2 = sgprs(2), S4 = sgprs(4), S8 = sgprs(8), S16 = sgprs(16);
constexpr OperandInfo SB32 = typed(OperandClass::ScalarSource, DataType::B32);
constexpr OperandInfo SB64 = typed(OperandClass::ScalarSource, DataType::B64);
constexpr OperandInfo KB32 = typed(OperandClass::Literal, DataType::B32);
constexpr OperandInfo KF16 = typed(OperandClass::Literal, DataType::F16);
constexpr OperandInfo KF32 = typed(OperandClass::Literal, DataType::F32);
constexpr OperandInfo Mask{OperandClass::LaneMask, DataType::B32, 0};
constexpr OperandInfo No{OperandClass::Absent, DataType::Tuple, 0};

// A row's traits are one number: traits, then image traits, then the opcode that it swaps with plus one.
using namespace trait;
constexpr unsigned kImageShift = 32, kSwappedShift = 48;
constexpr uint64_t image(uint64_t traits) { return traits << kImageShift; }
constexpr uint64_t swapsWith(Opcode other) { return Commutes | (static_cast<uint64_t>(other) + 1) << kSwappedShift; }

constexpr uint64_t Plain = 0, NegAbs = SourceModifiers, Omod = OutputModifier, Tied = TiedAccumulator;
constexpr uint64_t Float = NegAbs | Clamp | Omod;
constexpr uint64_t Atomic = Loads | Stores;
constexpr uint64_t SavesExec = ReadsExec | WritesExec | WritesScc;
constexpr uint64_t TexelOffset = image(image_trait::TexelOffset), Bias = image(image_trait::Bias);
constexpr uint64_t Compare = image(image_trait::Compare), Gradients = image(image_trait::Gradients);
constexpr uint64_t G16 = image(image_trait::G16), Lod = image(image_trait::Lod), LodOnly = image(image_trait::LodOnly);
constexpr uint64_t Gather = image(image_trait::Gather), NoD16 = image(image_trait::NoD16);
constexpr uint64_t Ray = image(image_trait::Ray), Ray64 = image(image_trait::Ray64);

using Operands = std::initializer_list<OperandInfo>;

constexpr InstructionInfo describe(Opcode opcode, std::string_view name, Format format, Unit unit, Operands defs,
                                   Operands sources, uint64_t traits) {
  const uint64_t swapped = traits >> kSwappedShift;
  InstructionInfo info{.name = name,
                       .format = format,
                       .unit = unit,
                       .numDefs = static_cast<uint8_t>(defs.size()),
                       .numSources = static_cast<uint8_t>(sources.size()),
                       .swapped = swapped != 0 ? static_cast<Opcode>(swapped - 1) : opcode,
                       .traits = static_cast<uint32_t>(traits),
                       .operands = {No, No, No, No, No, No},
                       .imageTraits = static_cast<uint16_t>(traits >> kImageShift)};
  OperandInfo* next = info.operands.data();
  for (Operands list : {defs, sources})
    for (OperandInfo operand : list)
      *next++ = operand;
  return info;
}

using enum Opcode;

constexpr std::array<InstructionInfo, kOpcodeCount> kRows{{
#define LIST(...) {__VA_ARGS__}
#define INSTRUCTION(name, format, unit, defs, sources, traits, ...)                                                    \
  describe(name, #name, Format::format, Unit::unit, LIST defs, LIST sources, traits),
#include "target/Instructions.def"
#undef LIST
}};

} // namespace row

constexpr OpcodeNumbers kNumbers[] = {
#define INSTRUCTION(name, format, unit, defs, sources, traits, ...) {__VA_ARGS__},
#include "target/Instructions.def"
};

/// From format and opcode number to the opcode plus one. Vop3's numbers exceed 256, so it has the first rows to itself.
class DecodeTable {
public:
  constexpr explicit DecodeTable(int16_t OpcodeNumbers::* column) {
    for (size_t i = 0; i < kOpcodeCount; ++i)
      if (kNumbers[i].*column != kNone)
        entries_[slot(row::kRows[i].format, kNumbers[i].*column)] = static_cast<uint16_t>(i + 1);
  }

  std::optional<Opcode> find(Format format, unsigned number) const {
    if (number >= (format == Format::Vop3 ? kVop3Numbers : kNumbersPerFormat) || entries_[slot(format, number)] == 0)
      return std::nullopt;
    return static_cast<Opcode>(entries_[slot(format, number)] - 1);
  }

private:
  static constexpr unsigned kVop3Numbers = 1024, kNumbersPerFormat = 256;
  static constexpr unsigned kFormats = static_cast<unsigned>(Format::Exp) + 1;
  static constexpr unsigned slot(Format format, unsigned number) {
    return format == Format::Vop3 ? number : kVop3Numbers + static_cast<unsigned>(format) * kNumbersPerFormat + number;
  }
  uint16_t entries_[kVop3Numbers + kFormats * kNumbersPerFormat] = {};
};

constexpr DecodeTable kGfx11Decode(&OpcodeNumbers::gfx11);

/// Indexed by a VOPD half's opcode number. The X half's field has four bits, and the Y half's five.
constexpr unsigned kDualXNumbers = 16;
constexpr Opcode kDualOpcodes[] = {
    // clang-format off
    Opcode::v_fmac_f32, Opcode::v_fmaak_f32, Opcode::v_fmamk_f32, Opcode::v_mul_f32,
    Opcode::v_add_f32, Opcode::v_sub_f32, Opcode::v_subrev_f32, Opcode::v_mul_dx9_zero_f32,
    Opcode::v_mov_b32, Opcode::v_cndmask_b32, Opcode::v_max_f32, Opcode::v_min_f32,
    Opcode::v_dot2acc_f32_f16, Opcode::v_dot2acc_f32_bf16, Opcode::Count, Opcode::Count,
    Opcode::v_add_nc_u32, Opcode::v_lshlrev_b32, Opcode::v_and_b32,
    // clang-format on
};

/// From opcode to VOPD number plus one.
constexpr auto kDualNumbers = [] {
  std::array<uint8_t, kOpcodeCount + 1> numbers{};
  for (uint8_t number = 0; Opcode opcode : kDualOpcodes)
    numbers[static_cast<size_t>(opcode)] = ++number;
  return numbers;
}();

} // namespace

constinit const std::array<InstructionInfo, kOpcodeCount> kInstructions = row::kRows;

bool hasInstruction(const Target& target, Opcode opcode) {
  return opcodeNumber(target.generation(), opcode).has_value();
}

std::optional<Opcode> findOpcode(std::string_view name) {
  const auto found = std::ranges::find(kInstructions, name, &InstructionInfo::name);
  if (found == kInstructions.end())
    return std::nullopt;
  return static_cast<Opcode>(found - kInstructions.begin());
}

std::optional<uint16_t> opcodeNumber(Generation generation, Opcode opcode) {
  const int16_t number = kNumbers[static_cast<size_t>(opcode)].*kColumns[static_cast<size_t>(generation)];
  if (number == kNone)
    return std::nullopt;
  return number;
}

std::optional<Opcode> findOpcode(Generation generation, Format format, unsigned number) {
  return generation == Generation::Gfx11 ? kGfx11Decode.find(format, number) : std::nullopt;
}

std::optional<uint8_t> dualOpcodeNumber(Opcode opcode) {
  const uint8_t entry = kDualNumbers[static_cast<size_t>(opcode)];
  if (entry == 0)
    return std::nullopt;
  return entry - 1;
}

std::optional<Opcode> findDualOpcode(unsigned number) {
  if (number >= std::size(kDualOpcodes) || kDualOpcodes[number] == Opcode::Count)
    return std::nullopt;
  return kDualOpcodes[number];
}

bool canBeDualX(Opcode opcode) { return dualOpcodeNumber(opcode).value_or(kDualXNumbers) < kDualXNumbers; }

} // namespace swell
