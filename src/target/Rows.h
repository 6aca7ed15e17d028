// The vocabulary of Instructions.def, and its rows as they are written. Only Instructions.cpp includes this.
#pragma once

#include "target/Instructions.h"

namespace swell::row {

constexpr OperandInfo typed(OperandClass operandClass, DataType type) {
  return {operandClass, type, static_cast<uint8_t>(dwordsOfType(type))};
}
constexpr OperandInfo sized(OperandClass operandClass, uint8_t dwords) {
  return {operandClass, dwords == 1 ? DataType::B32 : dwords == 2 ? DataType::B64 : DataType::Tuple, dwords};
}
constexpr OperandInfo any(DataType type) { return typed(OperandClass::VectorSource, type); }
constexpr OperandInfo vgpr(DataType type) { return typed(OperandClass::Vgpr, type); }
constexpr OperandInfo vgprs(uint8_t dwords) { return sized(OperandClass::Vgpr, dwords); }
constexpr OperandInfo sgprs(uint8_t dwords) { return sized(OperandClass::Sgpr, dwords); }

// A bare type is any register or constant. V is a VGPR, A an AGPR, S an SGPR (or, with a type, a constant) and K a
// literal. A digit counts dwords, and n leaves the count to the wave size or the modifiers.
constexpr OperandInfo B16 = any(DataType::B16), B32 = any(DataType::B32), B64 = any(DataType::B64);
constexpr OperandInfo F16 = any(DataType::F16), F32 = any(DataType::F32), F64 = any(DataType::F64);
constexpr OperandInfo PkI16 = any(DataType::V2I16), PkF16 = any(DataType::V2F16), PkBf16 = any(DataType::V2Bf16);
constexpr OperandInfo Bf16 = any(DataType::Bf16), VBf16 = vgpr(DataType::Bf16);
constexpr OperandInfo VB16 = vgpr(DataType::B16), VB32 = vgpr(DataType::B32), VB64 = vgpr(DataType::B64);
constexpr OperandInfo VF16 = vgpr(DataType::F16), VF32 = vgpr(DataType::F32), VF64 = vgpr(DataType::F64);
constexpr OperandInfo VPkI16 = vgpr(DataType::V2I16), VPkF16 = vgpr(DataType::V2F16), VPkBf16 = vgpr(DataType::V2Bf16);
constexpr OperandInfo V1 = vgprs(1), V2 = vgprs(2), V3 = vgprs(3), V4 = vgprs(4), V8 = vgprs(8), Vn = vgprs(0);
constexpr OperandInfo V6 = vgprs(6), V10 = vgprs(10), V16 = vgprs(16), V32 = vgprs(32);
constexpr OperandInfo PkF32 = any(DataType::V2F32), VPkF32 = vgpr(DataType::V2F32), A1 = sized(OperandClass::Agpr, 1);
constexpr OperandInfo S1 = sgprs(1), S2 = sgprs(2), S3 = sgprs(3), S4 = sgprs(4), S8 = sgprs(8), S16 = sgprs(16);
constexpr OperandInfo SB32 = typed(OperandClass::ScalarSource, DataType::B32);
constexpr OperandInfo SB64 = typed(OperandClass::ScalarSource, DataType::B64);
constexpr OperandInfo SF16 = typed(OperandClass::ScalarSource, DataType::F16);
constexpr OperandInfo SF32 = typed(OperandClass::ScalarSource, DataType::F32);
constexpr OperandInfo KB32 = typed(OperandClass::Literal, DataType::B32);
constexpr OperandInfo KF16 = typed(OperandClass::Literal, DataType::F16);
constexpr OperandInfo KF32 = typed(OperandClass::Literal, DataType::F32);
constexpr OperandInfo Mask{OperandClass::LaneMask, DataType::B32, 0};
constexpr OperandInfo No{OperandClass::Absent, DataType::Tuple, 0};

// A row's traits are one number: traits, image traits, selectors, and then the opcode that it swaps with plus one.
using namespace trait;
constexpr unsigned kImageShift = 32, kSelectorShift = 48, kSwappedShift = 52;
constexpr uint64_t image(uint64_t traits) { return traits << kImageShift; }
constexpr uint64_t selects(uint64_t opSelBits) { return opSelBits << kSelectorShift; }
constexpr uint8_t selectorsIn(uint64_t traits) { return traits >> kSelectorShift & 0xf; }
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
constexpr uint64_t TwoNodes = image(image_trait::TwoNodes), WideNode = image(image_trait::WideNode);

/// What a row says of some instruction sets.
struct Clause {
  enum class Kind : uint8_t { On, As, Plus, Minus };
  Kind kind{};
  InstructionSets sets = 0;
  uint64_t value = 0;             ///< a number or traits
  Format format = Format::Pseudo; ///< stands for the row's own
  const char* spelling = nullptr;
};

constexpr Clause on(InstructionSets sets, unsigned number, Format format = Format::Pseudo) {
  return {Clause::Kind::On, sets, number, format};
}
constexpr Clause as(InstructionSets sets, const char* spelling) {
  return {.kind = Clause::Kind::As, .sets = sets, .spelling = spelling};
}
constexpr Clause plus(InstructionSets sets, uint64_t traits) { return {Clause::Kind::Plus, sets, traits}; }
constexpr Clause minus(InstructionSets sets, uint64_t traits) { return {Clause::Kind::Minus, sets, traits}; }

struct Row {
  InstructionInfo info;
  Clause clauses[8];
};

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
                       .imageTraits = static_cast<uint16_t>(traits >> kImageShift),
                       .selectors = selectorsIn(traits)};
  OperandInfo* next = info.operands.data();
  for (Operands list : {defs, sources})
    for (OperandInfo operand : list)
      *next++ = operand;
  return info;
}

using namespace isa;
using enum Format;
using enum Opcode;

constexpr Row kRows[] = {
#define LIST(...) {__VA_ARGS__}
#define INSTRUCTION(name, format, unit, defs, sources, traits, ...)                                                    \
  {describe(name, std::string_view(#name, sizeof(#name) - 1), format, Unit::unit, LIST defs, LIST sources, traits),    \
   {__VA_ARGS__}},
#include "target/Instructions.def"
#undef LIST
};

} // namespace swell::row
