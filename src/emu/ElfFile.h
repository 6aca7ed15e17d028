// What the loader and the linker share.
#pragma once

#include "support/Error.h"

#include <llvm/Object/ELF.h>

namespace swell::emu {

namespace elf = llvm::ELF;
using ElfFile = llvm::object::ELF64LEFile;

constexpr uint64_t kMaxImageBytes = uint64_t{1} << 31;
constexpr uint64_t kImageAlignment = 1 << 16;
constexpr llvm::StringLiteral kDescriptorSuffix = ".kd";

inline void require(llvm::Error error) {
  if (error)
    fail("malformed ELF file: " + llvm::toString(std::move(error)));
}

template <class T>
T require(llvm::Expected<T> value) {
  require(value.takeError());
  return std::move(*value);
}

} // namespace swell::emu
