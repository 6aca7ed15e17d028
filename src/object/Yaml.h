// Metadata as text.
#pragma once

#include <string>
#include <string_view>

namespace swell::object {

/// What llvm::msgpack::Document::toYAML prints, at a tenth of its cost. The document is a map whose keys are sorted and
/// need no quotes, and its scalars are strings, booleans and unsigned numbers.
std::string toYaml(std::string_view msgpack);

} // namespace swell::object
