// The two tables by which a loader finds a dynamic symbol from its name.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace swell::object {

/// The bucket of .gnu.hash that a name falls in. The symbol table must be sorted by it.
uint32_t gnuHashBucket(std::string_view name, size_t numNames);

/// `names` are those of the symbols from index 1.
std::string makeGnuHashTable(std::span<const std::string_view> names);
std::string makeSysVHashTable(std::span<const std::string_view> names);

} // namespace swell::object
