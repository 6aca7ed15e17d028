#include "Arguments.h"

#include "emu/semantics/Values.h"
#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>

namespace swell::run {
namespace {

struct ScalarType {
  llvm::StringLiteral name;
  uint8_t bytes;
};

constexpr ScalarType kScalarTypes[] = {{"i8", 1},  {"u8", 1},  {"i16", 2}, {"u16", 2}, {"i32", 4}, {"u32", 4},
                                       {"i64", 8}, {"u64", 8}, {"f16", 2}, {"f32", 4}, {"f64", 8}};

emu::ValueArgument littleEndian(uint64_t value, unsigned size) {
  emu::ValueArgument bytes;
  for (unsigned i = 0; i < size; ++i)
    bytes.push_back(static_cast<uint8_t>(value >> 8 * i));
  return bytes;
}

uint64_t floatBits(const ScalarType& type, const std::string& text) {
  char* end = nullptr;
  const double value = type.bytes == 4 ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0')
    throw UsageError("'" + text + "' is not a floating-point number");
  return type.bytes == 2   ? emu::toBits(emu::Half(value))
         : type.bytes == 4 ? emu::toBits(static_cast<float>(value))
                           : emu::toBits(value);
}

/// A signed value may also be written as its bits, such as i8:0xff.
uint64_t integerBits(const ScalarType& type, llvm::StringRef text) {
  const uint64_t greatest = ~uint64_t{0} >> (64 - 8 * type.bytes);
  if (type.name.starts_with("i") && text.consume_front("-"))
    return -parseNumber(text, 0, greatest / 2 + 1, "the magnitude of a negative " + type.name.str());
  return parseNumber(text, 0, greatest, type.name);
}

emu::ValueArgument hexBytes(llvm::StringRef text) {
  std::string bytes;
  if (text.size() % 2 != 0 || !llvm::tryGetFromHex(text, bytes))
    throw UsageError("'" + text.str() + "' is not pairs of hexadecimal digits");
  return {bytes.begin(), bytes.end()};
}

} // namespace

ArgumentSpec parseArgument(std::string_view text) {
  const auto [kind, rest] = llvm::StringRef(text).split(':');
  if (text == "null")
    return emu::NullArgument{};
  if (const std::optional<DescriptorSpec> descriptor = parseDescriptor(text))
    return DescriptorArray{*descriptor};
  if (kind == "hex")
    return hexBytes(rest);
  if (kind == "local")
    return emu::LocalArgument{static_cast<uint32_t>(parseNumber(rest, 0, UINT32_MAX, "local"))};
  if (kind == "in" && !rest.empty())
    return BufferSpec{.input = rest.str()};
  if (const auto [file, last] = rest.rsplit(':'); !file.empty() && !last.empty()) {
    if (kind == "out")
      return BufferSpec{.output = file.str(), .bytes = parseNumber(last, 0, kMaxBufferBytes, "out")};
    if (kind == "inout")
      return BufferSpec{.input = file.str(), .output = last.str()};
  }
  for (const ScalarType& type : kScalarTypes)
    if (kind == type.name)
      return littleEndian(kind.starts_with("f") ? floatBits(type, rest.str()) : integerBits(type, rest), type.bytes);
  throw UsageError("'" + std::string(text) + "' is not an argument specification");
}

} // namespace swell::run
