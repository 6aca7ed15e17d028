// A module as bytes, symbols and relocations, before anything has an address.
#pragma once

#include "ir/Module.h"
#include "object/Conventions.h"

#include <optional>
#include <ranges>
#include <string>
#include <vector>

namespace swell::object {

struct Relocation {
  uint64_t offset; ///< in its section
  uint32_t type;   ///< R_AMDGPU_*
  ir::SymbolId symbol;
  int64_t addend;
  ir::SymbolId user; ///< the function or variable that it is in
};

struct Image {
  struct Section : SectionKind {
    std::string bytes; ///< none in SectionId::Zeros
    uint64_t size = 0;
    uint64_t alignment = 0; ///< 0 if nothing is in it
    std::vector<Relocation> relocations;
  };

  struct Placement {
    SectionId section;
    uint64_t offset;
    uint64_t size;
  };

  struct Symbol : ir::Symbol {
    std::optional<Placement> placement;
    std::optional<ir::LdsObject> lds;
    bool referenced = false;
    bool isSection = false; ///< it stands for the start of one
  };

  /// What the ELF header says of the runtime and the processor.
  struct Identity {
    uint8_t osAbi;
    uint8_t abiVersion;
    uint32_t flags;
  };

  Identity identity;
  std::vector<Section> sections;  ///< by SectionId
  std::vector<Symbol> symbols;    ///< the module's, and then those of descriptors and sections
  std::string note;               ///< empty if the loader reads none
  std::string config;             ///< likewise
  bool hasAddendsInPlace = false; ///< in the bytes that are patched, and not in the relocations

  Section& operator[](SectionId id) { return sections[static_cast<size_t>(id)]; }
  /// Each SectionId.
  auto sectionIds() const {
    return std::views::iota(size_t{0}, sections.size()) |
           std::views::transform([](size_t id) { return static_cast<SectionId>(id); });
  }
};

Image buildImage(const ir::Module& module, unsigned threads);

} // namespace swell::object
