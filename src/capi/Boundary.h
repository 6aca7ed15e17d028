// What every function of the C API does on the way in and out: no exception leaves it, and none of the caller's state
// changes its result.
#pragma once

#include "swell/swell.h"

#include <cfenv>
#include <memory>
#include <string>
#include <string_view>

namespace swell::capi {

/// Constant folding and the emulator compute with the host's floating point, which the caller may have set to flush
/// denormals, round another way or trap.
class DefaultFloatingPoint {
public:
  DefaultFloatingPoint() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&callers_); }

private:
  std::fenv_t callers_;
};

/// Makes LLVM throw where it would end the process. The library has an LLVM of its own, so no other is affected.
void throwOnFatalErrors();

/// Fails unless the caller's structure is the one that this library knows.
void checkSize(size_t given, size_t known, std::string_view structure);

inline std::string_view orEmpty(const char* text) { return text != nullptr ? text : ""; }

/// The base of what a function returns: the structure that the caller sees, and what that points to.
template <class Public>
class Result : public Public {
public:
  /// Builds a `Derived` by calling its `make`.
  template <class Derived, class... Arguments>
  static const Public* of(Arguments... arguments) noexcept {
    try {
      const DefaultFloatingPoint floatingPoint;
      throwOnFatalErrors();
      auto result = std::make_unique<Derived>();
      try {
        result->make(arguments...);
      } catch (const std::bad_alloc&) {
        throw;
      } catch (const std::exception& error) {
        static_cast<Public&>(*result) = {.status = result->blame_};
        result->report("error", error.what());
      }
      result->diagnostics = result->lines_.c_str();
      return result.release();
    } catch (const std::bad_alloc&) {
      return &kOutOfMemory;
    }
  }

  template <class Derived>
  static void free(const Public* result) {
    if (result != &kOutOfMemory)
      delete static_cast<const Derived*>(result);
  }

protected:
  Result() : Public{} {}

  /// Sets the status of any failure from here on.
  void blame(swell_status failure) { blame_ = failure; }
  void report(std::string_view severity, std::string_view message) {
    lines_.append(severity).append(": ").append(message).push_back('\n');
  }

private:
  static constexpr Public kOutOfMemory{.status = SWELL_OUT_OF_MEMORY, .diagnostics = "error: out of memory\n"};

  swell_status blame_ = SWELL_BAD_ARGUMENT;
  std::string lines_;
};

} // namespace swell::capi
