// The types of random programs. Every value is a pattern of at most 128 bits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace swell::fuzz {

using Bits = unsigned __int128;
using SignedBits = __int128;

constexpr Bits lowBits(unsigned count) { return count >= 128 ? ~Bits{0} : (Bits{1} << count) - 1; }
constexpr SignedBits signedOf(Bits bits, unsigned width) {
  return static_cast<SignedBits>(bits << (128 - width)) >> (128 - width);
}

/// `Own` points to a lane's own memory, and `Input` to memory that nothing writes.
enum class Kind : uint8_t { Void, Integer, Float, Own, Input };
enum class Space : uint8_t { Flat = 0, Global = 1, Lds = 3, Constant = 4, Scratch = 5, Buffer = 7 };

struct Type {
  Kind kind = Kind::Void;
  unsigned bits = 0; ///< of one element
  unsigned count = 1;
  Space space = Space::Flat;

  constexpr unsigned width() const { return bits * count; }
  constexpr unsigned bytes() const { return width() / 8; }
  constexpr bool isPointer() const { return kind == Kind::Own || kind == Kind::Input; }
  constexpr Type times(unsigned elements) const { return {kind, bits, elements}; }
  /// As many integers, of this width.
  constexpr Type integers(unsigned width) const { return {Kind::Integer, width, count}; }
  constexpr Bits element(Bits whole, unsigned index) const { return whole >> bits * index & lowBits(bits); }
  constexpr bool operator==(const Type&) const = default;
};

constexpr Type integer(unsigned bits) { return {Kind::Integer, bits}; }
constexpr Type pointer(Kind kind, Space space) { return {kind, 32, 1, space}; }

constexpr Type kVoid, kBool = integer(1), kI8 = integer(8), kI16 = integer(16), kI32 = integer(32), kI64 = integer(64),
                      kI128 = integer(128);
constexpr Type kHalf{Kind::Float, 16}, kFloat{Kind::Float, 32}, kDouble{Kind::Float, 64};

/// The number that the bits of a float stand for, and the bits of the nearest float.
double numberOf(Bits bits, unsigned width);
Bits bitsOf(long double number, unsigned width);

/// As LLVM IR spells it.
std::string constantText(Type type, Bits bits);

/// One piece of what `join` puts together.
struct Piece {
  Piece(const char* text) : text(text) {}
  Piece(std::string text) : text(std::move(text)) {}
  Piece(std::integral auto number) : text(std::to_string(number)) {}
  Piece(Type type);
  std::string text;
};

std::string joinPieces(std::initializer_list<Piece> pieces);
template <class... Pieces>
std::string join(const Pieces&... pieces) {
  return joinPieces({Piece(pieces)...});
}

} // namespace swell::fuzz
