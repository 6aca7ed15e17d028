#include "driver/TextLimits.h"

#include <charconv>
#include <cstdint>

namespace swell {
namespace {

constexpr int kDeepestNesting = 1000;
/// The parser spells out every element of a `splat` or a shuffle's mask.
constexpr uint64_t kLongestVector = 999'999;
constexpr size_t kDigitsOfTooLong = 7;

constexpr bool opens(char c) { return (c == '(') | (c == '[') | (c == '{') | (c == '<'); }
constexpr bool closes(char c) { return (c == ')') | (c == ']') | (c == '}') | (c == '>'); }
constexpr bool isDigit(char c) { return static_cast<uint8_t>(c - '0') < 10; }

/// Takes no notice of strings and comments, and so can count without branches.
bool mayExceed(std::string_view rest) {
  constexpr size_t kChunk = 128;
  std::string padded;
  for (int depth = 0; !rest.empty(); rest.remove_prefix(std::min(kChunk, rest.size()))) {
    const char* text = rest.data();
    if (rest.size() < kChunk + kDigitsOfTooLong)
      text = padded.assign(rest).append(kChunk + kDigitsOfTooLong, ' ').data();
    uint8_t opened = 0, closed = 0, longVectors = 0;
    for (size_t i = 0; i < kChunk; ++i) {
      opened += opens(text[i]);
      closed += closes(text[i]);
      longVectors +=
          int{text[i] == '<'} & isDigit(text[i + 3]) & isDigit(text[i + 5]) & isDigit(text[i + kDigitsOfTooLong]);
    }
    depth = std::max(depth + opened - closed, 0);
    if (depth > kDeepestNesting / 2 || longVectors != 0)
      return true;
  }
  return false;
}

} // namespace

std::optional<Excess> findExcess(std::string_view text) {
  if (!mayExceed(text))
    return std::nullopt;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == ';')
      at = std::min(text.find(c == '"' ? '"' : '\n', at + 1), text.size());
    depth += int{opens(c)} - int{closes(c)};
    if (depth > kDeepestNesting)
      return Excess{at, "nesting more than " + std::to_string(kDeepestNesting) + " deep"};
    uint64_t length = 0;
    if (c == '<')
      std::from_chars(text.data() + at + 1, text.data() + text.size(), length);
    if (length > kLongestVector)
      return Excess{at, "a vector of " + std::to_string(length) + " elements"};
  }
  return std::nullopt;
}

} // namespace swell
