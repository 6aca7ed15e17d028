// The symbolic forms of 16-bit immediates.
#include "mc/Arguments.h"
#include "mc/Syntax.h"

#include <algorithm>

namespace swell::mc {
namespace {

/// The messages that take an operation, and those operations.
constexpr NamedRange kGeometryMessages[] = {named(2, "MSG_GS", isa::Before11), named(3, "MSG_GS_DONE", isa::Before11)};
constexpr std::string_view kGeometryOperations[] = {"GS_OP_NOP", "GS_OP_CUT", "GS_OP_EMIT", "GS_OP_EMIT_CUT"};
constexpr std::string_view kIndexedOperands[] = {"SRC0", "SRC1", "SRC2", "DST"};

std::optional<unsigned> acceptName(const Target& target, Scanner& in, std::span<const NamedRange> names) {
  for (const std::string_view word = in.peekWord(); const NamedRange& name : names)
    if (name.prefix == word && target.isIn(name.sets))
      return in.word(), name.first;
  return std::nullopt;
}

/// Calls such as "vmcnt(0)", with or without '&', '|' or ',' between them. Fields not named keep `rest`.
std::optional<unsigned> acceptFields(Scanner& in, std::span<const ImmediateField> fields, unsigned rest,
                                     auto readValue) {
  std::optional<unsigned> imm;
  for (;;) {
    const auto field =
        std::ranges::find_if(fields, [&](const ImmediateField& each) { return in.acceptCall(each.name); });
    if (field == fields.end())
      return imm;
    imm = field->with(imm.value_or(rest), readValue(*field));
    in.expect(")");
    if (!in.accept("&") && !in.accept("|"))
      in.accept(",");
  }
}

std::optional<unsigned> acceptCounters(Scanner& in, std::span<const ImmediateField> counters) {
  unsigned noWait = 0;
  for (const ImmediateField& counter : counters)
    noWait |= counter.mask();
  return acceptFields(in, counters, noWait, [&](const ImmediateField& field) { return in.expression(0, field.max()); });
}

std::optional<unsigned> acceptDelays(Scanner& in) {
  using namespace delay_alu;
  return acceptFields(in, std::array{kFirst, kSkip, kSecond}, 0, [&](const ImmediateField& field) {
    return field.name == kSkip.name ? expectOneOf(in, kSkips) : expectOneOf(in, kDelays);
  });
}

unsigned readHardwareRegister(const Target& target, Scanner& in) {
  const std::optional<unsigned> name = acceptName(target, in, kHardwareRegisters);
  const unsigned id = name ? *name : in.expression(0, hwreg::kId.max());
  if (!in.accept(","))
    return hwreg::bits(id);
  const unsigned offset = in.expression(0, hwreg::kOffset.max());
  in.expect(",");
  return hwreg::bits(id, offset, in.expression(1, hwreg::kSizeMinusOne.max() + 1));
}

unsigned readMessage(const Target& target, Scanner& in) {
  using namespace message;
  if (const std::optional<unsigned> plain = acceptName(target, in, kMessages))
    return *plain;
  const std::optional<unsigned> name = acceptName(target, in, kGeometryMessages);
  unsigned imm = name ? *name : in.expression(0, target.isIn(isa::Before11) ? kId.max() : UINT8_MAX);
  if (in.accept(","))
    imm |= kOperation.with(0, isDigit(in.peek()) ? in.expression(0, kOperation.max())
                                                 : expectOneOf(in, kGeometryOperations));
  return in.accept(",") ? kStream.with(imm, in.expression(0, kStream.max())) : imm;
}

unsigned readIndexMode(Scanner& in) {
  unsigned imm = 0;
  if (in.peek() != ')')
    do
      imm |= 1U << expectOneOf(in, kIndexedOperands);
    while (in.accept(","));
  return imm;
}

/// A swizzle reads lane (own & and | or) ^ xor of each 32, unless it permutes quads.
constexpr ImmediateField kAnd{"and", 0, 5}, kOr{"or", 5, 5}, kXor{"xor", 10, 5};
constexpr unsigned kPermutesQuads = 0x8000;

unsigned readQuadPermutation(Scanner& in) {
  unsigned imm = kPermutesQuads;
  for (unsigned lane = 0; lane < 4; ++lane) {
    if (lane != 0)
      in.expect(",");
    imm |= in.expression(0, 3) << 2 * lane;
  }
  return imm;
}

/// A letter for each bit of the lane's number, from the top: 0, 1, p to preserve it or i to invert it.
unsigned readBitPattern(Scanner& in) {
  in.expect("\"");
  const std::string_view letters = in.peekWord();
  if (letters.size() != kAnd.width || letters.find_first_not_of("01pi") != std::string_view::npos)
    in.fail("expected five of the letters 0, 1, p and i");
  unsigned imm = 0;
  for (const char letter : in.word())
    imm = imm << 1 | kAnd.with(0, letter == 'p' || letter == 'i') | kOr.with(0, letter == '1') |
          kXor.with(0, letter == 'i');
  in.expect("\"");
  return imm;
}

unsigned readGroupSize(Scanner& in, unsigned least, unsigned most) {
  const unsigned column = in.column(), size = in.expression(least, most);
  if (!std::has_single_bit(size))
    throw ParseError{column, "the size must be a power of two"};
  return size;
}

unsigned readSwizzle(Scanner& in) {
  enum { QuadPerm, BitmaskPerm, Swap, Reverse };
  constexpr std::string_view kModes[] = {"QUAD_PERM", "BITMASK_PERM", "SWAP", "REVERSE", "BROADCAST"};
  const unsigned mode = expectOneOf(in, kModes);
  in.expect(",");
  switch (mode) {
  case QuadPerm: return readQuadPermutation(in);
  case BitmaskPerm: return readBitPattern(in);
  case Swap: return kXor.with(kAnd.mask(), readGroupSize(in, 1, 16));
  case Reverse: return kXor.with(kAnd.mask(), readGroupSize(in, 2, 32) - 1);
  default:
    const unsigned size = readGroupSize(in, 2, 32);
    in.expect(",");
    return kOr.with(kAnd.mask() & ~(size - 1), in.expression(0, size - 1));
  }
}

unsigned closing(Scanner& in, unsigned value) { return in.expect(")"), value; }

} // namespace

std::optional<unsigned> acceptSymbolicImmediate(const Target& target, Scanner& in) {
  if (in.acceptCall("hwreg"))
    return closing(in, readHardwareRegister(target, in));
  if (in.acceptCall("sendmsg"))
    return closing(in, readMessage(target, in));
  if (in.acceptCall("gpr_idx"))
    return closing(in, readIndexMode(in));
  const waitcnt::Counters counters = waitcnt::countersOf(target.generation());
  if (const std::optional<unsigned> imm = acceptCounters(in, std::array{counters.vm, counters.exp, counters.lgkm}))
    return imm;
  if (const std::optional<unsigned> imm = acceptCounters(in, dependencyCountersOf(target)))
    return imm;
  return acceptDelays(in);
}

std::optional<unsigned> acceptSwizzle(Scanner& in) {
  return in.acceptCall("swizzle") ? std::optional(closing(in, readSwizzle(in))) : std::nullopt;
}

} // namespace swell::mc
