// Source: LLVM's "User Guide for AMDGPU Backend", "Relocation Records", and Mesa's ac_rtld.c.

#include "emu/Linker.h"

#include "emu/Fault.h"

#include <algorithm>
#include <map>

namespace swell::emu {
namespace {

using Section = ElfFile::Elf_Shdr;
using Symbol = ElfFile::Elf_Sym;

enum Segment : size_t { Code, Constants, Variables, SegmentCount };
constexpr std::string_view kSegmentNames[] = {"the code", "the constants", "the variables"};

enum class Base : uint8_t { Absolute, Relative, Table };

struct RelocationRule {
  uint32_t type;
  Base base;
  uint8_t bytes;
  uint8_t shift;
};

constexpr RelocationRule kRelocations[] = {
    {elf::R_AMDGPU_ABS32, Base::Absolute, 4, 0},       {elf::R_AMDGPU_ABS32_LO, Base::Absolute, 4, 0},
    {elf::R_AMDGPU_ABS32_HI, Base::Absolute, 4, 32},   {elf::R_AMDGPU_ABS64, Base::Absolute, 8, 0},
    {elf::R_AMDGPU_REL32, Base::Relative, 4, 0},       {elf::R_AMDGPU_REL32_LO, Base::Relative, 4, 0},
    {elf::R_AMDGPU_REL32_HI, Base::Relative, 4, 32},   {elf::R_AMDGPU_REL64, Base::Relative, 8, 0},
    {elf::R_AMDGPU_GOTPCREL, Base::Table, 4, 0},       {elf::R_AMDGPU_GOTPCREL32_LO, Base::Table, 4, 0},
    {elf::R_AMDGPU_GOTPCREL32_HI, Base::Table, 4, 32},
};

Segment segmentOf(const Section& section) {
  return section.sh_flags & elf::SHF_EXECINSTR ? Code : section.sh_flags & elf::SHF_WRITE ? Variables : Constants;
}

bool isLoaded(const Section& section) {
  return (section.sh_flags & elf::SHF_ALLOC) && section.sh_type != elf::SHT_NOTE;
}

class Linker {
public:
  explicit Linker(const ElfFile& file) : file_(file), sections_(require(file.sections())) {}

  LinkedImage link(Memory& memory) {
    gatherSections();
    for (const Section& section : sections_)
      if (section.sh_type == elf::SHT_SYMTAB)
        readSymbols(section);
    placeSegments(memory);
    for (const Section& section : sections_)
      if (section.sh_type == elf::SHT_REL || section.sh_type == elf::SHT_RELA)
        relocate(section);
    for (Region& segment : segments_)
      if (!segment.bytes.empty())
        image_.segments.push_back(&memory.map(std::move(segment)));
    return std::move(image_);
  }

private:
  /// Leaves offsets within the segments as the sections' addresses.
  void gatherSections() {
    for (const Section& section : sections_) {
      std::vector<uint8_t>& bytes = segments_[segmentOf(section)].bytes;
      const uint64_t offset =
          llvm::alignTo(bytes.size(), std::clamp<uint64_t>(section.sh_addralign, 1, kImageAlignment));
      image_.sectionAddresses.push_back(offset);
      if (!isLoaded(section))
        continue;
      if (section.sh_size > kMaxImageBytes || offset > kMaxImageBytes)
        fail("a section has an impossible size");
      bytes.resize(offset + section.sh_size);
      if (section.sh_type != elf::SHT_NOBITS)
        std::ranges::copy(require(file_.getSectionContents(section)), bytes.data() + offset);
    }
    if (segments_[Code].bytes.empty())
      fail("the object has no code");
  }

  void readSymbols(const Section& table) {
    symbols_ = require(file_.symbols(&table));
    names_ = require(file_.getStringTableForSymtab(table));
    std::map<llvm::StringRef, const Symbol*> shared;
    for (const Symbol& symbol : symbols_)
      if (symbol.st_shndx == elf::SHN_AMDGPU_LDS)
        shared[require(symbol.getName(names_))] = &symbol;
    uint64_t end = 0;
    for (const auto& [name, symbol] : shared) {
      ldsAddresses_[symbol] = llvm::alignTo(end, std::max<uint64_t>(symbol->st_value, 1));
      end = ldsAddresses_[symbol] + symbol->st_size;
    }
  }

  void placeSegments(Memory& memory) {
    std::vector<uint8_t>& constants = segments_[Constants].bytes;
    tableOffset_ = llvm::alignTo(constants.size(), sizeof(uint64_t));
    constants.resize(tableOffset_ + sizeof(uint64_t) * symbols_.size());

    uint64_t end = 0;
    for (Region& segment : segments_) {
      segment.address = end;
      end = llvm::alignTo(end + segment.bytes.size() + 1, kImageAlignment);
    }
    image_.base = memory.reserve(end + kImageAlignment) & -kImageAlignment;
    for (size_t index = 0; index < SegmentCount; ++index) {
      segments_[index].address += image_.base;
      segments_[index].name = kSegmentNames[index];
    }
    segments_[Variables].writable = true;
    for (size_t index = 0; index < sections_.size(); ++index)
      image_.sectionAddresses[index] += segments_[segmentOf(sections_[index])].address;
  }

  void relocate(const Section& records) {
    if (!isLoaded(*require(file_.getSection(records.sh_info))))
      return;
    if (records.sh_type == elf::SHT_RELA)
      for (const ElfFile::Elf_Rela& record : require(file_.relas(records)))
        apply(records.sh_info, record, record.r_addend);
    else
      for (const ElfFile::Elf_Rel& record : require(file_.rels(records)))
        apply(records.sh_info, record, std::nullopt);
  }

  /// With no addend in the record, it is in the place.
  void apply(size_t section, const ElfFile::Elf_Rel& record, std::optional<int64_t> addend) {
    const uint32_t type = record.getType(false);
    const RelocationRule* rule = std::ranges::find(kRelocations, type, &RelocationRule::type);
    if (rule == std::end(kRelocations))
      unsupported("a relocation of type " + file_.getRelocationTypeName(type).str());
    Region& segment = segments_[segmentOf(sections_[section])];
    const uint64_t place = image_.sectionAddresses[section] + record.r_offset;
    const size_t symbol = record.getSymbol(false);
    if (!segment.holds(place, rule->bytes) || symbol >= symbols_.size())
      fail("the relocation at " + hex(record.r_offset) + " is outside its section, or has no symbol");

    uint8_t* field = &segment.bytes[place - segment.address];
    uint64_t value = 0;
    std::memcpy(&value, field, rule->bytes);
    value = addend.value_or(llvm::SignExtend64(value, 8 * rule->bytes));
    value += rule->base == Base::Table ? tableEntry(symbol) : addressOf(symbols_[symbol]);
    value = (rule->base == Base::Absolute ? value : value - place) >> rule->shift;
    std::memcpy(field, &value, rule->bytes);
  }

  /// The global offset table has an entry for each symbol.
  uint64_t tableEntry(size_t symbol) {
    const uint64_t offset = tableOffset_ + sizeof(uint64_t) * symbol, address = addressOf(symbols_[symbol]);
    std::memcpy(&segments_[Constants].bytes[offset], &address, sizeof address);
    return segments_[Constants].address + offset;
  }

  uint64_t addressOf(const Symbol& symbol) const {
    if (symbol.st_shndx == elf::SHN_AMDGPU_LDS)
      return ldsAddresses_.contains(&symbol) ? ldsAddresses_.at(&symbol) : 0;
    if (symbol.isAbsolute() || (symbol.isUndefined() && symbol.getBinding() == elf::STB_WEAK))
      return symbol.st_value;
    if (symbol.isUndefined() || symbol.st_shndx >= sections_.size())
      fail("undefined symbol '" + require(symbol.getName(names_)).str() + "'");
    return image_.sectionAddresses[symbol.st_shndx] + symbol.st_value;
  }

  const ElfFile& file_;
  ElfFile::Elf_Shdr_Range sections_;
  ElfFile::Elf_Sym_Range symbols_;
  llvm::StringRef names_;
  std::map<const Symbol*, uint64_t> ldsAddresses_;
  std::array<Region, SegmentCount> segments_;
  uint64_t tableOffset_ = 0;
  LinkedImage image_;
};

} // namespace

LinkedImage link(const ElfFile& file, Memory& memory) { return Linker(file).link(memory); }

} // namespace swell::emu
