// A line of assembly under construction.
#pragma once

#include "target/Instructions.h"

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace swell::mc {

struct Hex {
  int64_t value;
};

/// Gathers short pieces in a buffer of its own, which is much quicker than appending each to a string.
class Line {
public:
  explicit Line(std::string& text) : text_(text) {}
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;

  Line& operator<<(std::string_view piece) {
    std::memcpy(end_, piece.data(), piece.size());
    end_ += piece.size();
    return *this;
  }
  Line& operator<<(char letter) {
    *end_++ = letter;
    return *this;
  }
  Line& operator<<(int value) { return number(value, 10); }
  Line& operator<<(unsigned value) { return number(value, 10); }
  Line& operator<<(Hex hex) {
    return (*this << (hex.value < 0 ? "-0x" : "0x")).number(hex.value < 0 ? -hex.value : hex.value, 16);
  }

  /// Appends text of any length.
  void appendName(std::string_view name) {
    flush();
    text_ += name;
  }
  void flush() {
    text_.append(buffer_, end_ - buffer_);
    end_ = buffer_;
  }

private:
  Line& number(int64_t value, int base) {
    end_ = std::to_chars(end_, std::end(buffer_), value, base).ptr;
    return *this;
  }

  std::string& text_;
  char buffer_[1024]; ///< twice the longest instruction, even with every operand and modifier at its widest
  char* end_ = buffer_;
};

/// Prints the immediate of a scalar instruction, symbolically where llvm-mc reads that back to the same bits.
void printScalarImmediate(Line& line, const Target& target, Opcode opcode, uint16_t imm);

} // namespace swell::mc
