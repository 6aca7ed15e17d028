#include "capi/Boundary.h"

#include "support/Error.h"

#include <llvm/Support/ErrorHandling.h>

#include <mutex>

namespace swell::capi {

void throwOnFatalErrors() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_fatal_error_handler([](void*, const char* reason, bool) { fail(reason); });
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  });
}

void checkSize(size_t given, size_t known, std::string_view structure) {
  if (given != known)
    fail("struct_size is " + std::to_string(given) + ", and " + std::string(structure) + " has " +
         std::to_string(known) + " bytes in Swell " SWELL_VERSION);
}

} // namespace swell::capi

const char* swell_version(void) { return SWELL_VERSION; }
