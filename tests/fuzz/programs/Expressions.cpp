// Expressions that move bits about, whatever they stand for: conversions, selections, vectors and calls.
#include "Maker.h"

#include <algorithm>
#include <bit>

namespace swell::fuzz {
namespace {

Expression bitcast(Expression value, Type type) {
  if (value.type == type)
    return value;
  return {type, "$r = bitcast #0 to $T", {std::move(value)}, [](const Lane& lane) { return lane[0]; }};
}

Expression resize(Expression value, unsigned bits, bool isSigned) {
  if (value.type.bits == bits)
    return value;
  const Type type = value.type.integers(bits);
  const char* name = value.type.bits > bits ? "trunc" : isSigned ? "sext" : "zext";
  return elementwise(type, join("$r = ", name, " #0 to $T"), {std::move(value)},
                     [isSigned](unsigned n, Bits a, Bits, Bits) -> Bits { return isSigned ? signedOf(a, n) : a; });
}

/// Clears the lowest bit of the exponent.
Expression finiteFloat(Expression bits, Type type) {
  const Bits kept = ~(Bits{1} << (type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52));
  const Type integers = bits.type;
  return elementwise(type, join("$a = and #0, $1;$r = bitcast ", integers, " $a to $T"),
                     {std::move(bits), splat(integers, kept)}, [](unsigned, Bits a, Bits b, Bits) { return a & b; });
}

Type someVector(Maker& maker, Type wanted) {
  return wanted.count > 1 ? wanted
                          : maker.random.pick({kI16.times(2), kI16.times(4), kI8.times(4), kI8.times(8), kI32.times(2),
                                               kI32.times(4), kI64.times(2), kHalf.times(2), kFloat.times(4)});
}

Bits withElement(Type type, Bits whole, unsigned index, Bits element) {
  return whole ^ (type.element(whole, index) ^ element) << type.bits * index;
}

bool haveOneSignature(const Function& a, const Function& b) {
  auto typeOf = [](const Variable& variable) { return variable.first.type; };
  return a.convention == b.convention && typeOf(a.variables[*a.result]) == typeOf(b.variables[*b.result]) &&
         std::ranges::equal(std::span(a.variables).first(a.parameters), std::span(b.variables).first(b.parameters), {},
                            typeOf, typeOf);
}

} // namespace

Expression constant(Type type, Bits bits) {
  bits &= lowBits(type.width());
  return {type, constantText(type, bits), {}, [bits](const Lane&) { return bits; }};
}

Expression splat(Type type, Bits element) {
  Bits bits = 0;
  for (unsigned i = 0; i < type.count; ++i)
    bits |= (element & lowBits(type.bits)) << i * type.bits;
  return constant(type, bits);
}

Expression laneId() {
  return {kI32, "%lane", {}, [](const Lane& lane) { return lane.index; }};
}

unsigned operandsIn(std::string_view text) {
  auto names = [&](char digit) {
    return text.find(std::string{'#', digit}) != text.npos || text.find(std::string{'$', digit}) != text.npos;
  };
  return names('2') ? 3 : names('1') ? 2 : 1;
}

Expression convert(Expression value, Type type, bool isSigned) {
  if (value.type == type)
    return value;
  if (const Type from = value.type; from.kind == Kind::Float)
    value = bitcast(withoutNans(std::move(value)), from.integers(from.bits));
  const Type integers = type.integers(type.bits);
  if (const Type from = value.type; from.count == type.count)
    value = resize(std::move(value), type.bits, isSigned);
  else
    value = bitcast(resize(bitcast(std::move(value), integer(from.width())), type.width(), isSigned), integers);
  return type.kind == Kind::Float ? finiteFloat(std::move(value), type) : std::move(value);
}

Expression elementwise(Type type, std::string text, std::vector<Expression> operands,
                       std::function<Bits(unsigned, Bits, Bits, Bits)> meaning) {
  std::array<Type, 3> types{};
  std::ranges::transform(operands, types.begin(), &Expression::type);
  return {type, std::move(text), std::move(operands), [type, types, meaning = std::move(meaning)](const Lane& lane) {
            Bits result = 0;
            for (unsigned i = 0; i < type.count; ++i) {
              auto operand = [&](unsigned which) {
                return types[which] == kVoid ? 0 : types[which].element(lane[which], i);
              };
              result |= (meaning(types[0].bits, operand(0), operand(1), operand(2)) & lowBits(type.bits))
                        << i * type.bits;
            }
            return result;
          }};
}

Expression select(Expression condition, Expression ifTrue, Expression ifFalse) {
  const Type type = ifTrue.type;
  return elementwise(type, "$r = select #0, #1, #2", {std::move(condition), std::move(ifTrue), std::move(ifFalse)},
                     [](unsigned, Bits a, Bits b, Bits c) { return a != 0 ? b : c; });
}

Expression makeSelection(Maker& maker, Request request) {
  const auto test = request.type.kind == Kind::Float ? makeFloatTest : makeIntegerTest;
  if (request.type.count > 1 && maker.random.percent(60))
    return select(test(maker, request), maker.make(request), maker.make(request));
  return {request.type,
          "$r = select #0, #1, #2",
          {maker.make(request.as(kBool)), maker.make(request), maker.make(request)},
          [](const Lane& lane) { return lane[lane[0] != 0 ? 1 : 2]; }};
}

Expression makeShuffle(Maker& maker, Request request) {
  const Type from = someVector(maker, request.type);
  const Type type = from.times(maker.random.percent(70) ? from.count : maker.random.between(2, 128 / from.bits));
  std::vector<unsigned> picks;
  std::string text = join("$r = shufflevector #0, #1, ", type.integers(32));
  for (unsigned i = 0; i < type.count; ++i)
    text += join(i == 0 ? " <" : ", ", "i32 ", picks.emplace_back(maker.random.below(2 * from.count)));
  return {type, text + ">", maker.make(request.as(from), 2), [from, picks](const Lane& lane) {
            Bits result = 0;
            for (unsigned i = 0; i < picks.size(); ++i)
              result |= from.element(lane[picks[i] / from.count], picks[i] % from.count) << i * from.bits;
            return result;
          }};
}

Expression makeElementAccess(Maker& maker, Request request) {
  const Type vector = someVector(maker, request.type);
  const bool isFixed = maker.random.percent(60);
  const unsigned fixed = maker.random.below(vector.count), mask = std::bit_floor(vector.count) - 1;
  const std::string head = join("$i = and #1, ", mask, ";$r = "), index = isFixed ? join(fixed) : "$i";
  auto indexOf = [=](const Lane& lane) { return isFixed ? fixed : static_cast<unsigned>(lane[1]) & mask; };
  std::vector operands{maker.make(request.as(vector)), maker.make(request.as(kI32).leaf())};
  if (maker.random.percent(50))
    return {vector.times(1), head + "extractelement #0, i32 " + index, std::move(operands),
            [=](const Lane& lane) { return vector.element(lane[0], indexOf(lane)); }};
  operands.push_back(maker.make(request.as(vector.times(1))));
  return {vector, head + "insertelement #0, #2, i32 " + index, std::move(operands),
          [=](const Lane& lane) { return withElement(vector, lane[0], indexOf(lane), lane[2]); }};
}

/// Writes one element of a vector that is too long for a variable, and reads one.
Expression makeArrayAccess(Maker& maker, Request request) {
  const unsigned count = maker.random.pick({8, 8, 16});
  const Type element = maker.random.pick({kI32, kI32, kI16}), vector = element.times(count);
  std::vector<Expression> operands = maker.make(request.as(element).leaf(), count + 1);
  for (int i = 0; i < 2; ++i)
    operands.push_back(maker.make({kI32, request.isUniform || maker.random.percent(50), 0}));
  std::string text, last = "poison";
  for (unsigned i = 0; i < count; ++i) {
    const std::string name{'$', static_cast<char>('a' + i)};
    text += join(name, " = insertelement ", vector, " ", std::exchange(last, name), ", #", i, ", i32 ", i, ";");
  }
  text +=
      join("$w = and #", count + 1, ", ", count - 1, ";$x = and #", count + 2, ", ", count - 1, ";$y = insertelement ",
           vector, " ", last, ", #", count, ", i32 $w;$r = extractelement ", vector, " $y, i32 $x");
  return {element, text, std::move(operands), [count](const Lane& lane) {
            const auto index = static_cast<unsigned>(lane[count + 2] % count);
            return lane[lane[count + 1] % count == index ? count : index];
          }};
}

/// It does nothing, but ties its result to its operand and may clobber other registers.
Expression makeAssembly(Maker& maker, Request request) {
  const Type type = maker.random.pick({kI32, kI64, kI32.times(4)});
  const std::string clobbers = maker.random.percent(50) ? join(",~{v", maker.random.below(8), "},~{vcc}") : "";
  return {type,
          join("$r = call $T asm \"\", \"=v,0", clobbers, "\"(#0)"),
          {maker.make(request.as(type))},
          [](const Lane& lane) { return lane[0]; }};
}

Expression callOf(Maker& maker, const Function& callee, Expression depth) {
  const Function* other = &callee;
  for (const Function& function : maker.program.functions)
    if (&function != &maker.function && haveOneSignature(function, callee) && maker.random.percent(50))
      other = &function;
  std::vector operands{other == &callee ? constant(kBool, 1) : maker.make({kBool, maker.random.percent(30), 1}),
                       std::move(depth)};
  std::string text = other == &callee ? "" : join("$f = select #0, ptr @", callee.name, ", ptr @", other->name, ";");
  // Only the kernel has an alloca that a callee can see.
  text += join("$r = ", maker.function.result ? "tail " : "", "call ",
               callee.convention.ends_with("fastcc") ? "fastcc " : "", "$T ",
               other == &callee ? "@" + callee.name : "$f", "(", kContext, ", #1");
  for (unsigned i = 1; i < callee.parameters; ++i) {
    operands.push_back(maker.make({callee.variables[i].first.type, maker.random.percent(20), 0}));
    text += join(", #", i + 1);
  }
  return {callee.variables[*callee.result].first.type,
          text + ") convergent",
          std::move(operands),
          nullptr,
          {&callee, other}};
}

Expression makeCall(Maker& maker, Request request) {
  const size_t earlier = maker.program.functions.size() - 1;
  if (request.isUniform || earlier == 0)
    return makeArithmetic(maker, request);
  return callOf(maker, maker.program.functions[maker.random.below(earlier)], maker.make(request.as(kI32).leaf()));
}

} // namespace swell::fuzz
