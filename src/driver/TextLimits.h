// Finds text on which LLVM's parser would overflow the stack or fill the memory, before it runs.
//
// Cost: one vectorized sweep over the text. Only text that might break a limit is read token by token.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace swell {

struct Excess {
  size_t offset;
  std::string what; ///< a noun phrase
};

std::optional<Excess> findExcess(std::string_view text);

} // namespace swell
