// The container: an ELF file's headers, sections, segments and symbol tables.
#pragma once

#include "object/Image.h"

#include <llvm/BinaryFormat/ELF.h>

#include <bit>
#include <string>
#include <string_view>
#include <vector>

namespace swell::object {

static_assert(std::endian::native == std::endian::little, "structures are written as they lie in memory");

template <typename T>
  requires std::is_trivially_copyable_v<T>
std::string_view bytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T>
std::string_view bytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string makeNote(std::string_view owner, uint32_t type, std::string_view contents);

class StringTable {
public:
  uint32_t add(std::string_view text);
  const std::string& bytes() const { return bytes_; }

private:
  std::string bytes_ = std::string(1, '\0');
};

class ElfFile {
public:
  struct Section {
    llvm::ELF::Elf64_Shdr header;
    std::string bytes;
  };

  /// `type` is ET_REL or ET_DYN.
  ElfFile(uint16_t type, Image::Identity identity);

  /// Returns the section's index. Its size is that of `bytes`, unless `header` gives one. Sections that are loaded
  /// come before all others, and those that a segment shares are adjacent.
  unsigned add(std::string_view name, llvm::ELF::Elf64_Shdr header, std::string bytes = {});
  void addNote(std::string note);
  /// Takes the bytes of a section of the image, unless nothing is in it.
  void addContents(Image& image, SectionId id);
  /// Adds .symtab and .strtab, and returns the index in them of each of the image's symbols.
  std::vector<uint32_t> addSymbolTable(const Image& image);

  /// Gives addresses to the sections added so far, and so ends those that are loaded. Only for ET_DYN.
  void layOutSegments();

  Section& operator[](unsigned index) { return sections_[index]; }
  unsigned indexOf(SectionId id) const { return indices_[static_cast<size_t>(id)]; }
  unsigned numSections() const { return static_cast<unsigned>(sections_.size()); }
  /// An offset in its section until segments are laid out.
  uint64_t addressOf(const Image::Placement& placement) const;
  llvm::ELF::Elf64_Sym makeSymbol(const Image::Symbol& symbol, uint32_t name) const;

  std::string write() &&;

private:
  bool isLocal(const Image::Symbol& symbol) const;
  void placeInFile(Section& section);

  llvm::ELF::Elf64_Ehdr header_{};
  std::vector<Section> sections_;
  std::vector<llvm::ELF::Elf64_Phdr> segments_;
  std::vector<unsigned> indices_; ///< by SectionId
  StringTable names_;
  uint64_t fileSize_ = sizeof header_;
};

} // namespace swell::object
