// LLVM's readers trust their input: damaged bitcode can crash them, and deeply nested text overflows their stack.
#pragma once

#include <string_view>

namespace swell {

/// While it lives, a crash or one of LLVM's fatal errors ends the process with a message about the file, and status 1.
/// It covers only reading, so that a fault of Swell's own still shows as what it is.
class ReaderGuard {
public:
  explicit ReaderGuard(std::string_view file);
  ReaderGuard(const ReaderGuard&) = delete;
  ReaderGuard& operator=(const ReaderGuard&) = delete;
  ~ReaderGuard();
};

} // namespace swell
