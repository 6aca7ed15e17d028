#include "Type.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace swell::fuzz {
namespace {

std::string elementText(Type type, Bits bits) {
  const auto low = static_cast<uint64_t>(bits);
  if (type.kind == Kind::Float)
    return type.bits == 16 ? "0xH" + llvm::utohexstr(low, false, 4)
                           : "0x" + llvm::utohexstr(std::bit_cast<uint64_t>(numberOf(bits, type.bits)), false, 16);
  if (type.bits > 64)
    return "u0x" + llvm::utohexstr(static_cast<uint64_t>(bits >> 64)) + llvm::utohexstr(low, false, 16);
  return std::to_string(static_cast<int64_t>(signedOf(bits, type.bits)));
}

} // namespace

double numberOf(Bits bits, unsigned width) {
  return width == 16   ? static_cast<double>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)))
         : width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                       : std::bit_cast<double>(static_cast<uint64_t>(bits));
}

Bits bitsOf(long double number, unsigned width) {
  return width == 16   ? std::bit_cast<uint16_t>(static_cast<_Float16>(number))
         : width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                       : std::bit_cast<uint64_t>(static_cast<double>(number));
}

std::string constantText(Type type, Bits bits) {
  if (type.count == 1)
    return elementText(type, bits);
  std::string text;
  for (unsigned i = 0; i < type.count; ++i)
    text += join(i == 0 ? "<" : ", ", type.times(1), " ", elementText(type, type.element(bits, i)));
  return text + ">";
}

Piece::Piece(Type type) {
  if (type.count > 1)
    text = join("<", type.count, " x ", type.times(1), ">");
  else if (type.isPointer())
    text = join("ptr addrspace(", static_cast<int>(type.space), ")");
  else if (type.kind == Kind::Float)
    text = type.bits == 16 ? "half" : type.bits == 32 ? "float" : "double";
  else
    text = type == kVoid ? "void" : "i" + std::to_string(type.bits);
}

std::string joinPieces(std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces)
    text += piece.text;
  return text;
}

} // namespace swell::fuzz
