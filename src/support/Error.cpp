#include "support/Error.h"

namespace swell {

void fail(const std::string& message) { throw Error(message); }

void unsupported(const std::string& construct) { fail(construct + " is not supported"); }

void internalError(const std::string& message) { fail("internal error: " + message); }

} // namespace swell
