// LLVM's readers trust their input: damaged bitcode can crash them or keep them busy without end.
#pragma once

#include <string_view>

namespace swell {

/// While it lives, a crash, a hang or a fatal error in LLVM ends the process with a message about the file, and
/// status 1. It covers only reading, so that a fault of Swell's own still shows as what it is.
class ReaderGuard {
public:
  ReaderGuard(std::string_view file, size_t bytes);
  ReaderGuard(const ReaderGuard&) = delete;
  ReaderGuard& operator=(const ReaderGuard&) = delete;
  ~ReaderGuard();
};

} // namespace swell
