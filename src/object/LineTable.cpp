#include "object/LineTable.h"

#include "object/ElfFile.h"
#include "object/SymbolNames.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/raw_ostream.h>

namespace swell::object {
namespace {

using namespace llvm::dwarf;
using namespace llvm::ELF;

constexpr uint16_t kVersion = 4;
constexpr uint8_t kAddressBytes = 8;
constexpr std::string_view kProducer = "Swell";

// A special opcode advances the line and the address at once, and adds a row.
constexpr int kLineBase = -5, kLineRange = 14, kFirstSpecialOpcode = 13;
constexpr uint8_t kInstructionBytes = 4;
/// Of the standard opcodes.
constexpr uint8_t kOperandCounts[kFirstSpecialOpcode - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};

// clang-format off
constexpr uint8_t kAbbreviations[] = {
    1, DW_TAG_compile_unit, DW_CHILDREN_no,
    DW_AT_stmt_list, DW_FORM_sec_offset,
    DW_AT_low_pc,    DW_FORM_addr,
    DW_AT_high_pc,   DW_FORM_data4,
    DW_AT_producer,  DW_FORM_string,
    DW_AT_name,      DW_FORM_string,
    DW_AT_comp_dir,  DW_FORM_string,
    0, 0, 0};
// clang-format on

/// The compile unit, up to its strings.
struct [[gnu::packed]] UnitHead {
  uint32_t length; ///< of what follows it
  uint16_t version = kVersion;
  uint32_t abbreviations = 0;
  uint8_t addressBytes = kAddressBytes;
  uint8_t abbreviation = 1;
  uint32_t lines = 0;
  uint64_t codeStart = 0;
  uint32_t codeBytes = 0;
};

std::string unitStrings(const ir::Module& module) {
  return std::string(kProducer) + '\0' + module.mainFile.name + '\0' + module.mainFile.directory + '\0';
}

uint32_t unitLength(const ir::Module& module) {
  return sizeof(UnitHead) - sizeof(UnitHead::length) + unitStrings(module).size();
}

void appendUnsigned(std::string& bytes, uint64_t value) {
  llvm::raw_string_ostream out(bytes);
  llvm::encodeULEB128(value, out);
}

void appendSigned(std::string& bytes, int64_t value) {
  llvm::raw_string_ostream out(bytes);
  llvm::encodeSLEB128(value, out);
}

std::string afterLength(const std::string& bytes) {
  return std::string(bytesOf(static_cast<uint32_t>(bytes.size()))) + bytes;
}

ir::SymbolId addSectionSymbol(Image& image, SectionId id) {
  image.symbols.push_back({{.defined = true}, Image::Placement{id, 0, 0}});
  image.symbols.back().isSection = true;
  return image.symbols.size() - 1;
}

SectionId addSection(Image& image, std::string name, std::string bytes) {
  const uint64_t size = bytes.size();
  image.sections.push_back({{std::move(name), SHT_PROGBITS, 0}, std::move(bytes), size, 1});
  return static_cast<SectionId>(image.sections.size() - 1);
}

} // namespace

uint32_t LineTable::numberOf(const ir::SourceFile& file) {
  const auto [entry, isNew] = numbers_.try_emplace({file.directory, file.name}, files_.size() + 1);
  if (isNew)
    files_.push_back(file);
  return entry->second;
}

void LineTable::addRow(uint64_t address, ir::SourceLocation location) {
  if (!last_) {
    program_ += {DW_LNS_extended_op, 1 + kAddressBytes, DW_LNE_set_address};
    sequences_.push_back({program_.size(), address});
    program_.append(kAddressBytes, 0);
    last_ = {.file = 1, .line = 1};
    address_ = address;
  }
  if (location.file != last_->file)
    appendUnsigned(program_ += char{DW_LNS_set_file}, location.file);
  if (location.column != last_->column)
    appendUnsigned(program_ += char{DW_LNS_set_column}, location.column);
  int64_t lines = int64_t{location.line} - last_->line;
  uint64_t steps = (address - address_) / kInstructionBytes;
  if (lines < kLineBase || lines >= kLineBase + kLineRange)
    appendSigned(program_ += char{DW_LNS_advance_line}, std::exchange(lines, 0));
  const auto special = [&] { return kFirstSpecialOpcode + (lines - kLineBase) + kLineRange * steps; };
  if (special() > UINT8_MAX)
    appendUnsigned(program_ += char{DW_LNS_advance_pc}, std::exchange(steps, 0));
  program_ += static_cast<char>(special());
  last_ = location;
  address_ = address;
}

void LineTable::endFunction(uint64_t address) {
  if (!std::exchange(last_, std::nullopt))
    return;
  appendUnsigned(program_ += char{DW_LNS_advance_pc}, (address - std::exchange(address_, address)) / kInstructionBytes);
  program_ += {DW_LNS_extended_op, 1, DW_LNE_end_sequence};
}

/// After the table's length. Each file has a directory of its own.
std::string LineTable::header() const {
  constexpr char kOperationsPerInstruction = 1, kStartsStatement = 1;
  std::string fields = {kInstructionBytes, kOperationsPerInstruction, kStartsStatement, kLineBase,
                        kLineRange,        kFirstSpecialOpcode};
  fields += bytesOf(kOperandCounts);
  std::string entries;
  for (unsigned directories = 0; const ir::SourceFile& file : files_) {
    if (!file.directory.empty())
      fields += file.directory + '\0';
    appendUnsigned(entries += file.name + '\0', file.directory.empty() ? 0 : ++directories);
    entries.append(2, 0); // no time, and no size
  }
  return std::string(bytesOf(kVersion)) + afterLength(fields + '\0' + entries + '\0');
}

void LineTable::addSections(const ir::Module& module, Image& image) const {
  if (sequences_.empty())
    return;
  const uint64_t start = sequences_.front().start;
  const UnitHead head{.length = unitLength(module), .codeBytes = static_cast<uint32_t>(address_ - start)};
  const SectionId abbreviations = addSection(image, ".debug_abbrev", std::string(bytesOf(kAbbreviations)));
  const SectionId unit = addSection(image, ".debug_info", std::string(bytesOf(head)) + unitStrings(module));
  const SectionId lines = addSection(image, ".debug_line", afterLength(header() + program_));

  const ir::SymbolId code = addSectionSymbol(image, SectionId::Text);
  image[unit].relocations = {
      {offsetof(UnitHead, abbreviations), R_AMDGPU_ABS32, addSectionSymbol(image, abbreviations), 0, code},
      {offsetof(UnitHead, lines), R_AMDGPU_ABS32, addSectionSymbol(image, lines), 0, code},
      {offsetof(UnitHead, codeStart), R_AMDGPU_ABS64, code, static_cast<int64_t>(start), code}};
  const uint64_t programAt = image[lines].size - program_.size();
  for (const Sequence& sequence : sequences_)
    image[lines].relocations.push_back(
        {programAt + sequence.addressField, R_AMDGPU_ABS64, code, static_cast<int64_t>(sequence.start), code});
}

void LineTable::printRow(ir::SourceLocation location, llvm::raw_ostream& out) {
  for (; printedFiles_ < files_.size(); ++printedFiles_)
    out << "\t.file " << printedFiles_ + 1 << ' ' << spellString(files_[printedFiles_].directory) << ' '
        << spellString(files_[printedFiles_].name) << '\n';
  out << "\t.loc " << location.file << ' ' << location.line << ' ' << location.column << '\n';
}

LineCursor::LineCursor(LineTable& table, const ir::MachineFunction& function) : source_(function.source) {
  for (const ir::SourceFile& file : source_.files)
    fileNumbers_.push_back(table.numberOf(file));
}

void LineCursor::enter(const ir::MachineBlock& block) {
  if (source_.locations.empty() || std::exchange(isFirstBlock_, false))
    return;
  const auto located = std::ranges::find_if(block.insts, [](const mc::Inst& inst) { return inst.location != 0; });
  if (located != block.insts.end())
    current_ = located->location;
}

std::optional<ir::SourceLocation> LineCursor::moveTo(uint32_t location) {
  const bool isSame = emitted_ != 0 && source_[emitted_] == source_[location];
  current_ = emitted_ = location;
  if (isSame)
    return std::nullopt;
  ir::SourceLocation row = source_[location];
  row.file = fileNumbers_[row.file];
  return row;
}

void printCompileUnit(const ir::Module& module, std::string_view begin, std::string_view end, llvm::raw_ostream& out) {
  out << "\n\t.section .debug_abbrev,\"\",@progbits\n.Lunit_abbreviations:\n\t.ascii "
      << spellString(bytesOf(kAbbreviations)) << "\n\t.section .debug_info,\"\",@progbits\n\t.long "
      << unitLength(module) << "\n\t.short " << kVersion << "\n\t.long .Lunit_abbreviations\n\t.byte "
      << unsigned{kAddressBytes} << ", 1\n\t.long .Lunit_lines\n\t.quad " << begin << "\n\t.long " << end << '-'
      << begin << "\n\t.ascii " << spellString(unitStrings(module))
      << "\n\t.section .debug_line,\"\",@progbits\n.Lunit_lines:\n";
}

} // namespace swell::object
