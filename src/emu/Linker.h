// Linking a relocatable object in memory, as a graphics driver does.
#pragma once

#include "emu/ElfFile.h"
#include "emu/Memory.h"

namespace swell::emu {

struct LinkedImage {
  uint64_t base = 0;                      ///< where the code starts
  std::vector<Region*> segments;          ///< the code, then the constants and the variables if there are any
  std::vector<uint64_t> sectionAddresses; ///< by section number
};

/// Maps the allocated sections and applies the relocations. LDS symbols are placed in the order of their names, so that
/// two compilers' objects get one layout. Fails on an undefined symbol.
LinkedImage link(const ElfFile& file, Memory& memory);

} // namespace swell::emu
