// Reading the input and writing the output. "-" is the standard stream.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class MemoryBuffer;
} // namespace llvm

namespace swell {

/// Makes a closed pipe, or a file over the limit of size, an error of the write and not the silent end of the process.
void reportFailedWrites();

std::unique_ptr<llvm::MemoryBuffer> readInput(const std::string& path);

/// A regular file is replaced whole or not at all.
void writeFile(const std::string& path, std::string_view bytes);

/// Whether writing `output` would destroy `input`.
bool isSameFile(const std::string& input, const std::string& output);

} // namespace swell
