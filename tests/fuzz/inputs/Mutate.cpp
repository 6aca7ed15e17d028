#include "Mutate.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cstring>

namespace swell::fuzz {
namespace {

uint64_t extremeNumber(Random& random) {
  const uint64_t power = uint64_t{1} << random.pick({random.below(9), random.below(64), 8U, 16U, 31U, 32U});
  return random.pick({uint64_t{random.below(9)}, power, power, power - 1, power + 1, -power});
}

bool isInWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

/// Words, and single other characters.
std::vector<std::string> tokensOf(std::string_view text) {
  std::vector<std::string> tokens;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == 0 || !isInWord(text[i]) || !isInWord(text[i - 1]))
      tokens.emplace_back();
    tokens.back() += text[i];
  }
  return tokens;
}

/// The place of a token that is most likely a word.
size_t someWord(Random& random, const std::vector<std::string>& tokens) {
  size_t index = 0;
  for (int attempt = 0; attempt < 6 && (attempt == 0 || !isInWord(tokens[index][0])); ++attempt)
    index = random.below(tokens.size());
  return index;
}

/// With another number at its end, as in "i32" or "v7", or else a word of the others.
std::string variantOf(Random& random, const std::string& word, const std::vector<std::string>& others) {
  const size_t digits = word.find_last_not_of("0123456789") + 1;
  if (digits == word.size() || random.percent(20))
    return others[someWord(random, others)];
  const uint64_t number = extremeNumber(random);
  return word.substr(0, digits) + (digits == 0 ? std::to_string(static_cast<int64_t>(number)) : std::to_string(number));
}

void damageTokens(Random& random, std::vector<std::string>& tokens, const std::vector<std::string>& others) {
  const auto place = tokens.begin() + someWord(random, tokens);
  const auto lineEnd = std::find(place, tokens.end(), "\n");
  const auto lineStart = std::find(std::make_reverse_iterator(place), tokens.rend(), "\n").base();
  const std::string variant = variantOf(random, *place, others);
  switch (random.below(12)) {
  case 0: tokens[random.below(tokens.size())] = " "; break;
  case 1: tokens.insert(place, random.pick(others)); break;
  case 2:
    tokens.insert(place, std::string(random.pick({1, 1, 1, 5000}), static_cast<char>(random.between(1, 127))));
    break;
  case 3: std::fill(lineStart, lineEnd, " "); break;
  case 4: tokens.insert(lineStart, llvm::join(lineStart, lineEnd, "") + "\n"); break;
  // The same change everywhere tends to keep the text valid.
  case 5:
  case 6:
  case 7: std::ranges::replace(tokens, std::string(*place), variant); break;
  default: *place = variant;
  }
}

} // namespace

std::string damageBytes(Random& random, std::string bytes) {
  for (unsigned count = random.pick({1, 1, 2, 8}); count != 0 && !bytes.empty(); --count) {
    const size_t unit = size_t{1} << random.below(4), at = random.below(bytes.size()) & -unit;
    const size_t size = std::min(unit, bytes.size() - at);
    const uint64_t number = extremeNumber(random);
    if (random.percent(2))
      bytes.resize(at);
    else if (random.percent(40))
      bytes[random.below(bytes.size())] ^= static_cast<char>(1 << random.below(8));
    else if (random.percent(70))
      std::memcpy(&bytes[at], &number, size);
    else
      std::memmove(&bytes[at], &bytes[random.below(bytes.size() - size + 1)], size);
  }
  return bytes;
}

std::string damageText(Random& random, std::string_view text, std::string_view other) {
  std::vector<std::string> tokens = tokensOf(text);
  const std::vector<std::string> others = tokensOf(random.percent(50) ? text : other);
  for (unsigned count = random.pick({1, 1, 1, 2, 4}); count != 0 && !tokens.empty() && !others.empty(); --count)
    damageTokens(random, tokens, others);
  return llvm::join(tokens, "");
}

} // namespace swell::fuzz
