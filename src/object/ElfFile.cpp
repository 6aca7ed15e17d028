#include "object/ElfFile.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <ranges>

namespace swell::object {
namespace {

using namespace llvm::ELF;

constexpr uint64_t kPageBytes = 0x1000;
constexpr unsigned kNoteAlignment = 4;

/// By ir::Symbol's enumerators.
constexpr uint8_t kSymbolTypes[] = {STT_FUNC, STT_OBJECT};
constexpr uint8_t kBindings[] = {STB_LOCAL, STB_GLOBAL, STB_WEAK};
constexpr uint8_t kVisibilities[] = {STV_DEFAULT, STV_HIDDEN, STV_PROTECTED};

uint32_t permissionsOf(const Elf64_Shdr& section) {
  return PF_R | ((section.sh_flags & SHF_WRITE) != 0 ? PF_W : 0) | ((section.sh_flags & SHF_EXECINSTR) != 0 ? PF_X : 0);
}

Elf64_Phdr segmentOver(uint32_t type, const Elf64_Shdr& section, uint64_t alignment) {
  return {.p_type = type,
          .p_flags = permissionsOf(section),
          .p_offset = section.sh_offset,
          .p_vaddr = section.sh_addr,
          .p_paddr = section.sh_addr,
          .p_filesz = section.sh_size,
          .p_memsz = section.sh_size,
          .p_align = alignment};
}

} // namespace

std::string makeNote(std::string_view owner, uint32_t type, std::string_view contents) {
  std::string note(
      bytesOf(Elf64_Nhdr{static_cast<uint32_t>(owner.size() + 1), static_cast<uint32_t>(contents.size()), type}));
  note += owner;
  note.resize(llvm::alignTo<kNoteAlignment>(note.size() + 1));
  note += contents;
  note.resize(llvm::alignTo<kNoteAlignment>(note.size()));
  return note;
}

uint32_t StringTable::add(std::string_view text) {
  const auto offset = static_cast<uint32_t>(bytes_.size());
  bytes_.append(text).push_back('\0');
  return offset;
}

ElfFile::ElfFile(uint16_t type, Image::Identity identity) : sections_(1) {
  std::ranges::copy(std::string_view(ElfMagic), header_.e_ident);
  header_.e_ident[EI_CLASS] = ELFCLASS64;
  header_.e_ident[EI_DATA] = ELFDATA2LSB;
  header_.e_ident[EI_VERSION] = EV_CURRENT;
  header_.e_ident[EI_OSABI] = identity.osAbi;
  header_.e_ident[EI_ABIVERSION] = identity.abiVersion;
  header_.e_type = type;
  header_.e_machine = EM_AMDGPU;
  header_.e_version = EV_CURRENT;
  header_.e_flags = identity.flags;
  header_.e_ehsize = sizeof(Elf64_Ehdr);
  header_.e_shentsize = sizeof(Elf64_Shdr);
}

unsigned ElfFile::add(std::string_view name, Elf64_Shdr header, std::string bytes) {
  header.sh_name = names_.add(name);
  header.sh_size = std::max<uint64_t>(header.sh_size, bytes.size());
  header.sh_addralign = std::max<uint64_t>(header.sh_addralign, 1);
  sections_.push_back({header, std::move(bytes)});
  return numSections() - 1;
}

void ElfFile::addNote(std::string note) {
  add(".note", {.sh_type = SHT_NOTE, .sh_flags = SHF_ALLOC, .sh_addralign = kNoteAlignment}, std::move(note));
}

void ElfFile::addContents(Image& image, SectionId id) {
  Image::Section& section = image[id];
  if (section.alignment == 0)
    return;
  indices_.resize(image.sections.size());
  indices_[static_cast<size_t>(id)] = add(
      section.name,
      {.sh_type = section.type, .sh_flags = section.flags, .sh_size = section.size, .sh_addralign = section.alignment},
      std::move(section.bytes));
}

uint64_t ElfFile::addressOf(const Image::Placement& placement) const {
  return sections_[indexOf(placement.section)].header.sh_addr + placement.offset;
}

bool ElfFile::isLocal(const Image::Symbol& symbol) const {
  return symbol.binding == ir::Symbol::Binding::Local ||
         (header_.e_type == ET_DYN && symbol.visibility == ir::Symbol::Visibility::Hidden);
}

Elf64_Sym ElfFile::makeSymbol(const Image::Symbol& symbol, uint32_t name) const {
  Elf64_Sym entry{.st_name = name, .st_other = kVisibilities[static_cast<size_t>(symbol.visibility)]};
  entry.setBinding(isLocal(symbol) ? uint8_t{STB_LOCAL} : kBindings[static_cast<size_t>(symbol.binding)]);
  if (symbol.placement) {
    entry.setType(symbol.isSection ? uint8_t{STT_SECTION} : kSymbolTypes[static_cast<size_t>(symbol.kind)]);
    entry.st_shndx = static_cast<uint16_t>(indexOf(symbol.placement->section));
    entry.st_value = addressOf(*symbol.placement);
    entry.st_size = symbol.placement->size;
  } else if (symbol.lds) {
    entry.setType(STT_OBJECT);
    entry.st_shndx = SHN_AMDGPU_LDS;
    entry.st_value = symbol.lds->alignment;
    entry.st_size = symbol.lds->size;
  }
  return entry;
}

std::vector<uint32_t> ElfFile::addSymbolTable(const Image& image) {
  std::vector<Elf64_Sym> entries(1);
  std::vector<uint32_t> indices(image.symbols.size());
  StringTable names;
  auto addAll = [&](bool local) {
    for (size_t id = 0; id < image.symbols.size(); ++id) {
      const Image::Symbol& symbol = image.symbols[id];
      const bool wanted = symbol.placement || symbol.lds || (symbol.referenced && header_.e_type == ET_REL);
      if (!wanted || isLocal(symbol) != local)
        continue;
      indices[id] = static_cast<uint32_t>(entries.size());
      entries.push_back(makeSymbol(symbol, names.add(symbol.name)));
    }
  };
  addAll(true);
  const auto firstGlobal = static_cast<uint32_t>(entries.size());
  addAll(false);

  add(".symtab",
      {.sh_type = SHT_SYMTAB,
       .sh_link = numSections() + 1,
       .sh_info = firstGlobal,
       .sh_addralign = alignof(Elf64_Sym),
       .sh_entsize = sizeof(Elf64_Sym)},
      std::string(bytesOf(entries)));
  add(".strtab", {.sh_type = SHT_STRTAB}, names.bytes());
  return indices;
}

void ElfFile::placeInFile(Section& section) {
  section.header.sh_offset = llvm::alignTo(fileSize_, section.header.sh_addralign);
  if (section.header.sh_type != SHT_NOBITS)
    fileSize_ = section.header.sh_offset + section.header.sh_size;
}

void ElfFile::layOutSegments() {
  // The program headers themselves; read-only, executable and writable memory; the dynamic table; the note.
  constexpr unsigned kNumSegments = 6;
  constexpr uint64_t kTableBytes = kNumSegments * sizeof(Elf64_Phdr);
  auto loaded = sections_ | std::views::drop(1);
  uint64_t page = kPageBytes;
  for (const Section& section : loaded)
    page = std::max<uint64_t>(page, section.header.sh_addralign);

  segments_.push_back(segmentOver(PT_PHDR, {.sh_addr = fileSize_, .sh_offset = fileSize_, .sh_size = kTableBytes},
                                  alignof(Elf64_Phdr)));
  segments_.push_back(segmentOver(PT_LOAD, {}, page));
  fileSize_ += kTableBytes;

  // The file has no gaps between segments, but in memory each starts on a page of its own.
  uint64_t bias = 0;
  for (Section& section : loaded) {
    Elf64_Shdr& header = section.header;
    const bool startsSegment = permissionsOf(header) != segments_.back().p_flags;
    bias += startsSegment ? page : 0;
    placeInFile(section);
    header.sh_addr = header.sh_offset + bias;
    if (startsSegment)
      segments_.push_back(segmentOver(PT_LOAD, header, page));
    Elf64_Phdr& segment = segments_.back();
    segment.p_filesz = fileSize_ - segment.p_offset;
    segment.p_memsz = header.sh_addr + header.sh_size - segment.p_vaddr;
  }
  for (const Section& section : loaded)
    if (const uint32_t type = section.header.sh_type; type == SHT_DYNAMIC || type == SHT_NOTE)
      segments_.push_back(
          segmentOver(type == SHT_NOTE ? PT_NOTE : PT_DYNAMIC, section.header, section.header.sh_addralign));

  header_.e_phoff = sizeof(Elf64_Ehdr);
  header_.e_phentsize = sizeof(Elf64_Phdr);
  header_.e_phnum = static_cast<uint16_t>(segments_.size());
}

std::string ElfFile::write() && {
  header_.e_shstrndx = static_cast<uint16_t>(add(".shstrtab", {.sh_type = SHT_STRTAB}));
  sections_.back().bytes = names_.bytes();
  sections_.back().header.sh_size = names_.bytes().size();
  for (Section& section : sections_ | std::views::drop(1))
    if (section.header.sh_offset == 0)
      placeInFile(section);
  header_.e_shoff = llvm::alignTo<alignof(Elf64_Shdr)>(fileSize_);
  header_.e_shnum = static_cast<uint16_t>(sections_.size());

  std::string file;
  file.reserve(header_.e_shoff + sections_.size() * sizeof(Elf64_Shdr));
  file += bytesOf(header_);
  file += bytesOf(segments_);
  for (const Section& section : sections_) {
    if (section.bytes.empty())
      continue;
    file.resize(section.header.sh_offset);
    file += section.bytes;
  }
  file.resize(header_.e_shoff);
  for (const Section& section : sections_)
    file += bytesOf(section.header);
  return file;
}

} // namespace swell::object
