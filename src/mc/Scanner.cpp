#include "mc/Scanner.h"

#include <algorithm>
#include <charconv>

namespace swell::mc {
namespace {

constexpr unsigned kMaxNesting = 32;

struct Operator {
  std::string_view text;
  unsigned precedence;
  uint64_t (*apply)(uint64_t, uint64_t);
};

constexpr int64_t asSigned(uint64_t value) { return static_cast<int64_t>(value); }

// Arithmetic wraps, and dividing by -1 is kept apart because the lowest number would trap. A comparison gives -1 or 0.
constexpr Operator kOperators[] = {
    // clang-format off
    {"+",  2, [](uint64_t a, uint64_t b) { return a + b; }},
    {"-",  2, [](uint64_t a, uint64_t b) { return a - b; }},
    {"|",  3, [](uint64_t a, uint64_t b) { return a | b; }},
    {"&",  3, [](uint64_t a, uint64_t b) { return a & b; }},
    {"^",  3, [](uint64_t a, uint64_t b) { return a ^ b; }},
    {"*",  4, [](uint64_t a, uint64_t b) { return a * b; }},
    {"/",  4, [](uint64_t a, uint64_t b) -> uint64_t { return asSigned(b) == -1 ? -a : asSigned(a) / asSigned(b); }},
    {"%",  4, [](uint64_t a, uint64_t b) -> uint64_t { return asSigned(b) == -1 ? 0 : asSigned(a) % asSigned(b); }},
    {"<<", 4, [](uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; }},
    {">>", 4, [](uint64_t a, uint64_t b) { return b < 64 ? a >> b : 0; }},
    {"==", 1, [](uint64_t a, uint64_t b) { return -uint64_t{a == b}; }},
    {"!=", 1, [](uint64_t a, uint64_t b) { return -uint64_t{a != b}; }},
    {"<=", 1, [](uint64_t a, uint64_t b) { return -uint64_t{asSigned(a) <= asSigned(b)}; }},
    {">=", 1, [](uint64_t a, uint64_t b) { return -uint64_t{asSigned(a) >= asSigned(b)}; }},
    {"<",  1, [](uint64_t a, uint64_t b) { return -uint64_t{asSigned(a) < asSigned(b)}; }},
    {">",  1, [](uint64_t a, uint64_t b) { return -uint64_t{asSigned(a) > asSigned(b)}; }},
    // clang-format on
};

constexpr bool isWordLetter(char letter) {
  return isDigit(letter) || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z') || letter == '_' || letter == '.' ||
         letter == '$';
}

template <class Number>
std::optional<Number> wholeNumber(std::string_view text, auto... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

} // namespace

std::optional<unsigned> numberIn(std::string_view text) { return wholeNumber<unsigned>(text); }

Scanner::Scanner(std::string_view line) : line_(line.substr(0, std::min(line.find(';'), line.find("//")))) {}

char Scanner::peek() {
  while (at_ < line_.size() && (line_[at_] == ' ' || line_[at_] == '\t' || line_[at_] == '\r'))
    ++at_;
  return at_ < line_.size() ? line_[at_] : 0;
}

bool Scanner::accept(std::string_view punctuation) {
  if (peek() != punctuation[0] || !line_.substr(at_).starts_with(punctuation))
    return false;
  at_ += punctuation.size();
  return true;
}

void Scanner::expect(std::string_view punctuation) {
  if (!accept(punctuation))
    fail("expected '" + std::string(punctuation) + "'");
}

std::string_view Scanner::word() {
  peek();
  const size_t start = at_;
  while (at_ < line_.size() && isWordLetter(line_[at_]))
    ++at_;
  return line_.substr(start, at_ - start);
}

bool Scanner::acceptCall(std::string_view name) {
  Scanner ahead = *this;
  if (peek() != name[0] || ahead.word() != name || !ahead.accept("("))
    return false;
  *this = ahead;
  return true;
}

std::optional<double> Scanner::acceptFloat() {
  Scanner ahead = *this;
  const bool negative = ahead.accept("-");
  if (!isDigit(ahead.peek()))
    return std::nullopt;
  const char* start = line_.data() + ahead.at_;
  double value = 0;
  const auto [end, error] = std::from_chars(start, line_.data() + line_.size(), value);
  if (std::all_of(start, end, isDigit))
    return std::nullopt;
  if (error != std::errc{})
    fail("the number is out of range");
  at_ = end - line_.data();
  return negative ? -value : value;
}

int64_t Scanner::expression(int64_t min, int64_t max) {
  const unsigned start = column();
  const int64_t value = expression();
  if (value < min || value > max)
    throw ParseError{start, "expected a value from " + std::to_string(min) + " to " + std::to_string(max)};
  return value;
}

int64_t Scanner::binary(unsigned precedence, unsigned depth) {
  int64_t value = unary(depth);
  for (;;) {
    const Operator* next = std::ranges::find_if(
        kOperators, [&](const Operator& each) { return each.precedence > precedence && accept(each.text); });
    if (next == std::end(kOperators))
      return value;
    const unsigned start = column();
    const int64_t right = binary(next->precedence, depth + 1);
    if (right == 0 && (next->text == "/" || next->text == "%"))
      throw ParseError{start, "division by zero"};
    value = asSigned(next->apply(value, right));
  }
}

int64_t Scanner::unary(unsigned depth) {
  if (depth > kMaxNesting)
    fail("the expression is nested too deeply");
  if (accept("-"))
    return asSigned(-static_cast<uint64_t>(unary(depth + 1)));
  if (accept("~"))
    return ~unary(depth + 1);
  if (accept("!"))
    return unary(depth + 1) == 0;
  if (accept("+"))
    return unary(depth + 1);
  if (!accept("("))
    return integer();
  const int64_t value = binary(0, depth + 1);
  expect(")");
  return value;
}

int64_t Scanner::integer() {
  const unsigned start = column();
  const std::string_view text = word();
  const char marker = text.size() > 1 && text[0] == '0' ? text[1] | ' ' : 0;
  const std::optional<uint64_t> value = marker == 'x'   ? wholeNumber<uint64_t>(text.substr(2), 16)
                                        : marker == 'b' ? wholeNumber<uint64_t>(text.substr(2), 2)
                                                        : wholeNumber<uint64_t>(text, marker != 0 ? 8 : 10);
  if (!value)
    throw ParseError{start, "expected an integer of at most 64 bits"};
  return asSigned(*value);
}

} // namespace swell::mc
