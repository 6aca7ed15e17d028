// Source: AMDGPUUsage, "Relocation Records". The loader applies only ABS64 and RELATIVE64 of those that we leave it.
#include "object/Linker.h"

#include "object/ElfFile.h"
#include "object/HashTables.h"
#include "support/Error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace swell::object {
namespace {

using namespace llvm::ELF;

constexpr uint64_t kPointerBytes = 8;

/// How a relocation that counts from its own address is resolved.
struct DistanceRule {
  uint32_t type;
  bool toGotSlot;
  unsigned shift;
  unsigned bytes;
};

constexpr DistanceRule kDistanceRules[] = {
    {R_AMDGPU_REL32_LO, false, 0, 4},      {R_AMDGPU_REL32_HI, false, 32, 4}, {R_AMDGPU_GOTPCREL32_LO, true, 0, 4},
    {R_AMDGPU_GOTPCREL32_HI, true, 32, 4}, {R_AMDGPU_REL64, false, 0, 8},
};

const DistanceRule* findDistanceRule(uint32_t type) {
  const auto* rule = std::ranges::find(kDistanceRules, type, &DistanceRule::type);
  return rule != std::end(kDistanceRules) ? rule : nullptr;
}

bool isLoaded(const Image::Section& section) { return (section.flags & SHF_ALLOC) != 0; }

/// Joins the sections `name`.N in the order of their numbers, and then `name` itself. The kernel that walks the whole
/// finds its bounds by the symbols `__name_start` and `__name_end`.
void joinArrays(Image& image, uint32_t type, const std::string& name) {
  std::vector<std::pair<unsigned, SectionId>> parts;
  for (const SectionId id : image.sectionIds()) {
    unsigned rank = ~0U;
    if (image[id].type == type)
      parts.emplace_back(llvm::StringRef(image[id].name).rsplit('.').second.getAsInteger(10, rank) ? ~0U : rank, id);
  }
  if (parts.empty())
    return;
  std::ranges::sort(parts);
  const SectionId first = parts.front().second;
  Image::Section whole{{"." + name, type, SHF_ALLOC | SHF_WRITE}, {}, 0, kPointerBytes};
  std::vector<std::optional<uint64_t>> offsets(image.sections.size());
  for (const SectionId id : std::views::values(parts)) {
    const Image::Section part = std::exchange(image[id], {});
    offsets[static_cast<size_t>(id)] = whole.size;
    for (const Relocation& relocation : part.relocations)
      whole.relocations.emplace_back(relocation).offset += whole.size;
    whole.size = whole.bytes.append(part.bytes).size();
  }
  for (Image::Symbol& symbol : image.symbols) {
    if (symbol.placement) {
      if (const std::optional<uint64_t> offset = offsets[static_cast<size_t>(symbol.placement->section)])
        symbol.placement = {first, *offset + symbol.placement->offset, symbol.placement->size};
    } else if (symbol.name == "__" + name + "_start" || symbol.name == "__" + name + "_end") {
      symbol.placement = {first, symbol.name.ends_with("_end") ? whole.size : 0, 0};
      symbol.visibility = ir::Symbol::Visibility::Hidden;
    }
  }
  image[first] = std::move(whole);
}

class Linker {
public:
  explicit Linker(Image image)
      : image_(std::move(image)), file_(ET_DYN, image_.identity), slots_(image_.symbols.size()) {}

  std::string run() && {
    for (const Image::Section& section : image_.sections)
      if (isLoaded(section))
        llvm::for_each(section.relocations, [&](const Relocation& relocation) { plan(relocation); });
    chooseExports();
    addSections();
    file_.layOutSegments();

    writeDynamicSymbols();
    file_[dynamic_].bytes = dynamicTable();
    addNamedSections(0);
    for (const SectionId id : image_.sectionIds())
      for (const Relocation& relocation : image_[id].relocations)
        apply(relocation, file_[file_.indexOf(id)]);
    for (size_t slot = 0; slot < gotSymbols_.size(); ++slot)
      leaveToLoader(address(got_) + slot * kPointerBytes, gotSymbols_[slot], 0);

    file_.addSymbolTable(image_);
    return std::move(file_).write();
  }

private:
  /// Where a symbol is in the linker's own tables.
  struct Slots {
    std::optional<uint32_t> got;
    uint32_t dynamicIndex = 0;
    uint32_t dynamicName = 0;
  };

  uint64_t address(unsigned section) { return file_[section].header.sh_addr; }

  /// Checks that a relocation can be resolved, and counts the room that it needs.
  void plan(const Relocation& relocation) {
    const Image::Symbol& symbol = image_.symbols[relocation.symbol];
    const DistanceRule* rule = findDistanceRule(relocation.type);
    auto subject = [&] { return "'" + symbol.name + "', which '" + image_.symbols[relocation.user].name + "' uses,"; };
    const bool mayBeNull = symbol.binding == ir::Symbol::Binding::Weak && (rule == nullptr || rule->toGotSlot);
    if (!symbol.placement && !mayBeNull)
      fail("the symbol " + subject() + " is undefined; link its definition in first, or use -filetype=obj");
    if (rule == nullptr && relocation.type != R_AMDGPU_ABS64)
      fail("the absolute address of " + subject() + " is not known in a code object");

    bool addsPointer = rule == nullptr;
    if (std::optional<uint32_t>& slot = slots_[relocation.symbol].got; rule != nullptr && rule->toGotSlot && !slot) {
      slot = static_cast<uint32_t>(gotSymbols_.size());
      gotSymbols_.push_back(relocation.symbol);
      addsPointer = true;
    }
    numLoaderRelocations_ += addsPointer && symbol.placement;
  }

  void chooseExports() {
    for (ir::SymbolId id = 0; id < image_.symbols.size(); ++id) {
      const Image::Symbol& symbol = image_.symbols[id];
      if (symbol.placement && symbol.binding != ir::Symbol::Binding::Local &&
          symbol.visibility != ir::Symbol::Visibility::Hidden)
        exports_.push_back(id);
    }
    std::ranges::sort(exports_, {}, [&, count = exports_.size()](ir::SymbolId id) {
      return std::pair(gnuHashBucket(image_.symbols[id].name, count), id);
    });
  }

  /// A table that is filled once addresses are known.
  template <typename Entry>
  unsigned addTable(std::string_view name, Elf64_Shdr header, size_t entries) {
    header.sh_flags |= SHF_ALLOC;
    header.sh_size = entries * sizeof(Entry);
    header.sh_addralign = alignof(Entry);
    header.sh_entsize = sizeof(Entry);
    return file_.add(name, header);
  }

  void addLookupSections() {
    StringTable strings;
    std::vector<std::string_view> names;
    for (const ir::SymbolId id : exports_) {
      names.emplace_back(image_.symbols[id].name);
      slots_[id].dynamicIndex = static_cast<uint32_t>(names.size());
      slots_[id].dynamicName = strings.add(names.back());
    }
    strings_ = file_.add(".dynstr", {.sh_type = SHT_STRTAB, .sh_flags = SHF_ALLOC}, strings.bytes());
    symbols_ =
        addTable<Elf64_Sym>(".dynsym", {.sh_type = SHT_DYNSYM, .sh_link = strings_, .sh_info = 1}, names.size() + 1);
    gnuHash_ =
        file_.add(".gnu.hash", {.sh_type = SHT_GNU_HASH, .sh_flags = SHF_ALLOC, .sh_link = symbols_, .sh_addralign = 8},
                  makeGnuHashTable(names));
    hash_ = file_.add(
        ".hash", {.sh_type = SHT_HASH, .sh_flags = SHF_ALLOC, .sh_link = symbols_, .sh_addralign = 4, .sh_entsize = 4},
        makeSysVHashTable(names));
  }

  void addNamedSections(uint64_t flags) {
    for (const SectionId id : image_.sectionIds())
      if (id >= SectionId::FirstNamed && image_[id].flags == flags)
        file_.addContents(image_, id);
  }

  void addSections() {
    file_.addNote(std::move(image_.note));
    addLookupSections();
    if (numLoaderRelocations_ != 0)
      relocations_ =
          addTable<Elf64_Rela>(".rela.dyn", {.sh_type = SHT_RELA, .sh_link = symbols_}, numLoaderRelocations_);
    addNamedSections(SHF_ALLOC);
    for (const SectionId id : {SectionId::ReadOnly, SectionId::Text, SectionId::RelocatedReadOnly})
      file_.addContents(image_, id);
    dynamic_ = addTable<Elf64_Dyn>(".dynamic", {.sh_type = SHT_DYNAMIC, .sh_flags = SHF_WRITE, .sh_link = strings_},
                                   dynamicTable().size() / sizeof(Elf64_Dyn));
    if (!gotSymbols_.empty())
      got_ = addTable<uint64_t>(".got", {.sh_type = SHT_PROGBITS, .sh_flags = SHF_WRITE}, gotSymbols_.size());
    addNamedSections(SHF_ALLOC | SHF_WRITE);
    for (const SectionId id : {SectionId::Data, SectionId::Zeros})
      file_.addContents(image_, id);
  }

  std::string dynamicTable() {
    std::string table;
    auto add = [&](int64_t tag, uint64_t value) { table += bytesOf(Elf64_Dyn{tag, {value}}); };
    if (relocations_ != 0) {
      add(DT_RELA, address(relocations_));
      add(DT_RELASZ, file_[relocations_].header.sh_size);
      add(DT_RELAENT, sizeof(Elf64_Rela));
    }
    add(DT_SYMTAB, address(symbols_));
    add(DT_SYMENT, sizeof(Elf64_Sym));
    add(DT_STRTAB, address(strings_));
    add(DT_STRSZ, file_[strings_].header.sh_size);
    add(DT_GNU_HASH, address(gnuHash_));
    add(DT_HASH, address(hash_));
    add(DT_NULL, 0);
    return table;
  }

  void writeDynamicSymbols() {
    std::string& table = file_[symbols_].bytes;
    table = bytesOf(Elf64_Sym{});
    for (const ir::SymbolId id : exports_)
      table += bytesOf(file_.makeSymbol(image_.symbols[id], slots_[id].dynamicName));
  }

  void apply(const Relocation& relocation, ElfFile::Section& section) {
    const uint64_t place = section.header.sh_addr + relocation.offset;
    const DistanceRule* rule = findDistanceRule(relocation.type);
    if ((section.header.sh_flags & SHF_ALLOC) == 0) {
      const uint64_t value = file_.addressOf(*image_.symbols[relocation.symbol].placement) + relocation.addend;
      const unsigned bytes = relocation.type == R_AMDGPU_ABS64 ? 8 : 4;
      section.bytes.replace(relocation.offset, bytes, bytesOf(value).substr(0, bytes));
      return;
    }
    if (rule == nullptr)
      return leaveToLoader(place, relocation.symbol, relocation.addend);
    const uint64_t target = rule->toGotSlot ? address(got_) + *slots_[relocation.symbol].got * kPointerBytes
                                            : file_.addressOf(*image_.symbols[relocation.symbol].placement);
    const uint64_t value = (target + relocation.addend - place) >> rule->shift;
    section.bytes.replace(relocation.offset, rule->bytes, bytesOf(value).substr(0, rule->bytes));
  }

  /// Has the loader store a symbol's address. That of an undefined weak symbol stays 0.
  void leaveToLoader(uint64_t place, ir::SymbolId id, int64_t addend) {
    const Image::Symbol& symbol = image_.symbols[id];
    if (!symbol.placement)
      return;
    Elf64_Rela record{.r_offset = place, .r_addend = addend};
    if (symbol.isPreemptible()) {
      record.setSymbolAndType(slots_[id].dynamicIndex, R_AMDGPU_ABS64);
    } else {
      record.setSymbolAndType(0, R_AMDGPU_RELATIVE64);
      record.r_addend += static_cast<int64_t>(file_.addressOf(*symbol.placement));
    }
    file_[relocations_].bytes += bytesOf(record);
  }

  Image image_;
  ElfFile file_;
  std::vector<Slots> slots_;
  std::vector<ir::SymbolId> exports_;
  std::vector<ir::SymbolId> gotSymbols_;
  size_t numLoaderRelocations_ = 0;
  // Section indices, 0 if absent.
  unsigned strings_ = 0, symbols_ = 0, gnuHash_ = 0, hash_ = 0, relocations_ = 0, dynamic_ = 0, got_ = 0;
};

} // namespace

std::string link(Image image) {
  joinArrays(image, SHT_INIT_ARRAY, "init_array");
  joinArrays(image, SHT_FINI_ARRAY, "fini_array");
  return Linker(std::move(image)).run();
}

} // namespace swell::object
