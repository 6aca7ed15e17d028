// A position in a line of assembly, and the words and numbers that start there. All errors are thrown as ParseError.
#pragma once

#include "mc/Parse.h"

namespace swell::mc {

class Scanner {
public:
  /// Leaves out a comment at the end.
  explicit Scanner(std::string_view line);

  /// The next character that is no blank, or 0 at the end.
  char peek();
  bool atEnd() { return peek() == 0 && at_ == line_.size(); }
  unsigned column() { return peek(), at_ + 1; }

  bool accept(std::string_view punctuation);
  void expect(std::string_view punctuation);

  /// A run of letters, digits and "_.$", which may be empty.
  std::string_view word();
  std::string_view peekWord() const { return Scanner(*this).word(); }
  /// Takes a word and an opening parenthesis, if both are there.
  bool acceptCall(std::string_view name);

  /// A number with a point or an exponent, if one is next.
  std::optional<double> acceptFloat();
  /// Of integers, with the operators and precedence of GNU as.
  int64_t expression() { return binary(0, 0); }
  int64_t expression(int64_t min, int64_t max);
  /// An expression with no binary operator outside parentheses.
  int64_t term() { return unary(0); }

  [[noreturn]] void fail(std::string message) { throw ParseError{column(), std::move(message)}; }

private:
  int64_t binary(unsigned precedence, unsigned depth);
  int64_t unary(unsigned depth);
  int64_t integer();

  std::string_view line_;
  size_t at_ = 0;
};

constexpr bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
/// The decimal number that is all of the text.
std::optional<unsigned> numberIn(std::string_view text);

} // namespace swell::mc
