// The directives of assembly text that only say which lines there are: .rept, .if and its kin, and .set.
#pragma once

#include "mc/Parse.h"

#include <vector>

namespace swell::mc {

struct SourceLine {
  int number;
  std::string text; ///< with the values of symbols in their places, and without comments
};

/// Leaves out blank lines, and requests for alignment, which change nothing that a program can see. Other directives
/// stay. `subject` names the text in errors, and `firstNumber` is that of its first line.
std::vector<SourceLine> expandDirectives(std::string_view text, std::string_view subject, int firstNumber = 1);

/// The dwords of a line with .long, .int or .fill, or nothing for any other line. Throws ParseError.
std::optional<std::vector<uint32_t>> dwordsIn(std::string_view line);

[[noreturn]] void reject(std::string_view subject, const SourceLine& line, const ParseError& error);

} // namespace swell::mc
