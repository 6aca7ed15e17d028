// Writes a compiled module as a file for the HSA runtimes, in code object version 5 or 6.
//
// Needs:      finalized functions, with every branch in range; each kernel's resources include its callees'.
// Guarantees: the three kinds of file hold the same code, descriptors and metadata. A code object is what
//             `ld.lld -shared --no-undefined` makes of the object, and an undefined symbol in it is an error.
// Cost:       one sweep over the code.
#pragma once

#include "ir/Module.h"

#include <string>

namespace swell {

enum class FileType : uint8_t { Assembly, Object, CodeObject };

/// The bytes of the file. So many threads share the encoding of the functions.
std::string writeModule(const ir::Module& module, FileType type, unsigned threads = 1);

} // namespace swell
