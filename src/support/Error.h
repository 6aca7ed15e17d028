// How Swell reports input that it cannot handle.
#pragma once

#include <stdexcept>
#include <string>

namespace swell {

/// A fault in the input or the run. Whoever catches it adds the file and the function, and exits with status 1.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void fail(const std::string& message);

/// Valid input that Swell does not handle. `construct` is a noun phrase, such as "an indirect call".
[[noreturn]] void unsupported(const std::string& construct);

/// A broken invariant of Swell's own, found by a check that stays on in release builds.
[[noreturn]] void internalError(const std::string& message);

} // namespace swell
