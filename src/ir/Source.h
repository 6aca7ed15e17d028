// Where instructions come from. An instruction's `location` is a number in its function's SourceMap, and 0 is none.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace swell::ir {

struct SourceFile {
  std::string directory;
  std::string name; ///< may be absolute

  bool operator==(const SourceFile&) const = default;
};

struct SourceLocation {
  uint32_t file = 0;
  uint32_t line = 0; ///< 0 if unknown
  uint32_t column = 0;

  bool operator==(const SourceLocation&) const = default;
};

/// Empty unless the function has debug information, or names were asked for.
struct SourceMap {
  std::vector<SourceFile> files;
  std::vector<SourceLocation> locations; ///< the first is where the function opens
  std::vector<std::string> valueNames;   ///< by ValueId, as the input spells them; may end early

  /// Returns its number.
  uint32_t add(SourceLocation location) {
    locations.push_back(location);
    return static_cast<uint32_t>(locations.size());
  }
  SourceLocation operator[](uint32_t location) const {
    return location != 0 ? locations[location - 1] : SourceLocation();
  }
  /// "name:line:column", or nothing.
  std::string describe(uint32_t location) const;
  /// The message after its location, if that is known.
  std::string cite(uint32_t location, const std::string& message) const;
};

} // namespace swell::ir
