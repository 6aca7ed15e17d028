#include "ir/Source.h"

namespace swell::ir {

std::string SourceMap::describe(uint32_t location) const {
  const auto [file, line, column] = (*this)[location];
  if (line == 0)
    return {};
  return files[file].name + ":" + std::to_string(line) + (column != 0 ? ":" + std::to_string(column) : "");
}

std::string SourceMap::cite(uint32_t location, const std::string& message) const {
  const std::string place = describe(location);
  return place.empty() ? message : place + ": " + message;
}

} // namespace swell::ir
