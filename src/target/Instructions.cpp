// Turns the rows of Instructions.def into each generation's tables, at compile time.
#include "target/Instructions.h"

#include "target/Rows.h"
#include "target/Spellings.h"

#include <algorithm>
#include <utility>

namespace swell {
namespace {

using enum Generation;
using row::Clause;

constexpr size_t kOpcodeCount = static_cast<size_t>(Opcode::Count);

/// The traits of an instruction in this format on this generation, if its row makes no exception.
constexpr uint32_t traitsOn(Generation generation, Format format, uint32_t traits) {
  using namespace trait;
  const bool isShort = format >= Format::Vop1 && format <= Format::Vopc;
  if (generation < Gfx11) {
    if (generation >= Gfx8 && isShort && traits & Dpp && !(traits & (TiedAccumulator | ReadsM0)))
      traits |= Sdwa;
    if (generation < Gfx8 || !isShort || format == Format::Vopc)
      traits &= ~Dpp;
    if (generation < Gfx8 && !(traits & (SourceModifiers | OutputModifier)))
      traits &= ~Clamp;
  }
  // gfx12 has the halves of gfx11, but LLVM's tools know them there only on request.
  if (generation != Gfx11 && (generation < Gfx9 || isShort))
    traits &= ~OpSel;
  return traits;
}

constexpr void apply(const Clause& clause, Generation generation, InstructionInfo& info) {
  switch (clause.kind) {
  case Clause::Kind::On:
    info.number = static_cast<uint16_t>(clause.value);
    info.format = clause.format == Format::Pseudo ? info.format : clause.format;
    info.traits = traitsOn(generation, info.format, info.traits);
    return;
  case Clause::Kind::As: info.name = clause.spelling; return;
  case Clause::Kind::Plus:
    info.traits |= static_cast<uint32_t>(clause.value);
    info.selectors |= row::selectorsIn(clause.value);
    return;
  case Clause::Kind::Minus:
    info.traits &= ~static_cast<uint32_t>(clause.value);
    // The second source was a VGPR only for want of a long form.
    if (clause.value & trait::ShortOnly)
      info.operands[info.numDefs + 1].operandClass = OperandClass::VectorSource;
  }
}

constexpr InstructionTable tableOf(Generation generation) {
  const InstructionSets own = isa::kOfGeneration[static_cast<size_t>(generation)];
  InstructionTable table{};
  for (InstructionInfo* info = table.data(); const row::Row& row : row::kRows) {
    *info = row.info;
    for (const Clause* clause = row.clauses; clause->sets != 0; ++clause) {
      info->sets |= clause->kind == Clause::Kind::On ? clause->sets : 0;
      if (clause->sets & own)
        apply(*clause, generation, *info);
    }
    ++info;
  }
  return table;
}

template <Generation kGeneration>
constexpr InstructionTable kTable = tableOf(kGeneration);

/// From format and opcode number to the opcode plus one. Where a generation's processors disagree, it is the last
/// row's.
class DecodeTable {
public:
  constexpr DecodeTable(const InstructionTable& table, Generation generation) {
    const InstructionSets own = isa::kOfGeneration[static_cast<size_t>(generation)];
    for (uint16_t entry = 1; const InstructionInfo& info : table) {
      if (info.sets & own)
        entries_[slot(info.format, info.number)] = entry;
      ++entry;
    }
  }

  std::optional<Opcode> find(Format format, unsigned number) const {
    if (number >= (format == Format::Vop3 ? kVop3Numbers : kNumbersPerFormat) || entries_[slot(format, number)] == 0)
      return std::nullopt;
    return static_cast<Opcode>(entries_[slot(format, number)] - 1);
  }

private:
  static constexpr unsigned kVop3Numbers = 1024, kNumbersPerFormat = 512;
  static constexpr unsigned kFormats = static_cast<unsigned>(Format::Exp) + 1;
  static constexpr unsigned slot(Format format, unsigned number) {
    return format == Format::Vop3 ? number : kVop3Numbers + static_cast<unsigned>(format) * kNumbersPerFormat + number;
  }
  uint16_t entries_[kVop3Numbers + kFormats * kNumbersPerFormat] = {};
};

template <Generation kGeneration>
constexpr DecodeTable kDecodeTable(kTable<kGeneration>, kGeneration);

constexpr const DecodeTable* kDecodeTables[kGenerations] = {
    &kDecodeTable<Gfx6>,   &kDecodeTable<Gfx7>,  &kDecodeTable<Gfx8>,  &kDecodeTable<Gfx9>, &kDecodeTable<Gfx90a>,
    &kDecodeTable<Gfx942>, &kDecodeTable<Gfx10>, &kDecodeTable<Gfx11>, &kDecodeTable<Gfx12>};

/// A hash table of a generation's spellings. Its links are opcodes plus one.
class NameTable {
public:
  explicit constexpr NameTable(const InstructionTable& table) {
    for (auto link = static_cast<uint16_t>(table.size()); link != 0; --link)
      next_[link - 1] = std::exchange(first_[bucketOf(table[link - 1].name)], link);
  }

  std::vector<Opcode> find(const InstructionTable& table, std::string_view name) const {
    std::vector<Opcode> rows;
    for (uint16_t link = first_[bucketOf(name)]; link != 0; link = next_[link - 1])
      if (table[link - 1].name == name)
        rows.push_back(static_cast<Opcode>(link - 1));
    return rows;
  }

private:
  static constexpr unsigned kBuckets = 1024;
  static constexpr unsigned bucketOf(std::string_view name) {
    unsigned hash = 0;
    for (const char letter : name)
      hash = hash * 31 + letter;
    return hash % kBuckets;
  }
  uint16_t first_[kBuckets] = {}, next_[kOpcodeCount] = {};
};

template <Generation kGeneration>
constexpr NameTable kNameTable(kTable<kGeneration>);

constexpr const NameTable* kNameTables[kGenerations] = {&kNameTable<Gfx6>,  &kNameTable<Gfx7>,   &kNameTable<Gfx8>,
                                                        &kNameTable<Gfx9>,  &kNameTable<Gfx90a>, &kNameTable<Gfx942>,
                                                        &kNameTable<Gfx10>, &kNameTable<Gfx11>,  &kNameTable<Gfx12>};

std::optional<Opcode> findRow(const InstructionTable& table, auto matches) {
  const auto found = std::ranges::find_if(table, matches);
  return found == table.end() ? std::nullopt : std::optional(static_cast<Opcode>(found - table.begin()));
}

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

constinit const InstructionTable kInstructions = kTable<Gfx11>;
constinit const std::array<const InstructionTable*, kGenerations> kInstructionsByGeneration = {
    &kTable<Gfx6>,   &kTable<Gfx7>,  &kTable<Gfx8>,  &kTable<Gfx9>, &kTable<Gfx90a>,
    &kTable<Gfx942>, &kTable<Gfx10>, &kInstructions, &kTable<Gfx12>};

std::vector<Opcode> rowsNamed(Generation generation, std::string_view name) {
  const auto index = static_cast<size_t>(generation);
  return kNameTables[index]->find(*kInstructionsByGeneration[index], name);
}

std::optional<Opcode> findOpcode(std::string_view name) {
  const std::vector<Opcode> rows = rowsNamed(Gfx11, name);
  return rows.empty() ? std::nullopt : std::optional(rows.front());
}

std::optional<Opcode> findOpcode(const Target& target, Format format, unsigned number) {
  const auto generation = static_cast<size_t>(target.generation());
  const std::optional<Opcode> usual = kDecodeTables[generation]->find(format, number);
  if (!usual || hasInstruction(target, *usual))
    return usual;
  return findRow(*kInstructionsByGeneration[generation], [&](const InstructionInfo& info) {
    return info.number == number && info.format == format && target.isIn(info.sets);
  });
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
