// Reading the input and writing the output. "-" is the standard stream.
#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>
#include <string_view>

namespace swell {

std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string& path);

/// A regular file is replaced whole or not at all.
void writeFile(const std::string& path, std::string_view bytes);

/// Whether writing `output` would destroy `input`.
bool isSameFile(const std::string& input, const std::string& output);

} // namespace swell
