// Whether an LDS access is known to be apart from all that its function loads straight into LDS.
//
// LDS has no cache to bypass, so there `MemoryAccess::nontemporal` says this instead.
#pragma once

#include "ir/Memory.h"

namespace swell::ir {

inline void setApartFromCopies(MemoryAccess& lds, bool isApart) { lds.nontemporal = isApart; }
inline bool isApartFromCopies(MemoryAccess access) { return access.space == Space::Lds && access.nontemporal; }

} // namespace swell::ir
