#include "Maker.h"

#include <algorithm>

namespace swell::fuzz {
namespace {

Expression makeConversion(Maker& maker, Request request) { return maker.make(request.as(maker.someType())); }

Expression makeFromFloat(Maker& maker, Request request) {
  const Type type = maker.random.pick({kHalf, kFloat, kFloat, kDouble, kHalf.times(2), kFloat.times(2)});
  return maker.random.percent(50) ? makeFloat(maker, request.as(type)) : makeFloatToInteger(maker, request.as(type));
}

struct WeightedKind {
  unsigned weight;
  Expression (*make)(Maker&, Request); ///< is asked for integers, and may give any type but a pointer
};

constexpr WeightedKind kKinds[] = {
    {20, makeArithmetic},   {6, makeShift},       {5, makeBitIdiom},  {2, makeDivision},  {3, makeNarrowArithmetic},
    {6, makeConversion},    {6, makeSelection},   {3, makeFromFloat}, {1, makeReduction}, {2, makeShuffle},
    {2, makeElementAccess}, {1, makeArrayAccess}, {4, makeInputLoad}, {4, makeOwnLoad},   {2, makeOwnAtomic},
    {1, makeExchange},      {2, makeBufferLoad},  {2, makeImageLoad}, {5, makeCrossLane}, {1, makeAssembly},
    {3, makeCall}};

// clang-format off
constexpr std::pair<unsigned, Type> kTypes[] = {
    {24, kI32}, {8, kBool}, {8, kI64}, {5, kI16}, {4, kI8}, {1, integer(7)}, {1, integer(24)}, {1, integer(48)},
    {1, integer(65)}, {1, kI128}, {3, kI16.times(2)}, {1, kI16.times(3)}, {1, kI8.times(4)}, {1, kI8.times(7)},
    {1, kI32.times(2)}, {1, kI32.times(3)}, {1, kI32.times(4)}, {1, kI64.times(2)},
    {6, kFloat}, {2, kHalf}, {2, kDouble}, {2, kHalf.times(2)}, {1, kHalf.times(3)}, {1, kFloat.times(2)},
    {1, kFloat.times(4)}};
// clang-format on

Expression makeCondition(Maker& maker, Request request) {
  const unsigned choice = maker.random.below(20);
  if (choice < 4)
    return binary(maker.random.pick({"and", "or", "xor"}), maker.make(request), maker.make(request));
  if (choice < 6)
    return makeSelection(maker, request);
  if (choice < 8)
    return makeVote(maker, request);
  const Type type = maker.someType().times(1);
  return (type.kind == Kind::Float ? makeFloatTest : makeIntegerTest)(maker, request.as(type == kBool ? kI32 : type));
}

} // namespace

Maker::Maker(Random& random, const Dialect& dialect, const Program& program, Function& function)
    : random(random), dialect(dialect), program(program), function(function), kinds_{makeArithmetic},
      types_{kI32, kBool} {
  for (const auto& [weight, make] : kKinds)
    kinds_.insert(kinds_.end(), weight * random.pick({0, 1, 1, 1, 3}), make);
  for (const auto& [weight, type] : kTypes)
    types_.insert(types_.end(), weight * random.pick({0, 1, 1, 1, 4}), type);
}

Type Maker::someType() { return random.pick(types_); }

Type Maker::someInteger() {
  const Type type = someType();
  return type == kBool ? kI32 : integer(type.bits);
}

Type Maker::somePointer() {
  if (random.percent(30))
    return pointer(Kind::Input, random.percent(70) ? Space::Global : Space::Constant);
  if (random.percent(10))
    return pointer(Kind::Own, Space::Buffer);
  const bool isFlat = dialect.generation > 6 && random.percent(15);
  return pointer(Kind::Own, isFlat ? Space::Flat : random.pick({Space::Global, Space::Lds, Space::Scratch}));
}

Expression Maker::make(Request request) {
  if (request.depth <= 0 || random.percent(15))
    return leaf(request);
  --request.depth;
  request.isUniform |= random.percent(10);
  if (request.type.isPointer())
    return makePointer(*this, request);
  if (request.type == kBool)
    return makeCondition(*this, request);
  if (request.type.kind == Kind::Float && random.percent(85))
    return random.percent(90) ? makeFloat(*this, request) : makeSelection(*this, request);
  return convert(random.pick(kinds_)(*this, request.as(request.type.integers(request.type.bits))), request.type,
                 random.percent(50));
}

std::vector<Expression> Maker::make(Request request, unsigned count) {
  std::vector<Expression> expressions;
  while (count-- != 0)
    expressions.push_back(make(request));
  return expressions;
}

Expression Maker::statement() {
  return random.pick({makeStore, makeStore, makeStore, makeStore, makeStore, makeBlockCopy, makeSharedAtomic,
                      makeBufferStore, makeImageStore})(*this);
}

Expression Maker::number(Type type) {
  if (type.isPointer())
    return startOf(type);
  if (type.kind == Kind::Float)
    return floatNumber(random, type);
  auto element = [&] {
    const Bits power = Bits{1} << random.below(type.bits);
    return lowBits(type.bits) &
           random.pick<Bits>({Bits{random.below(24)} - 4, Bits{random.below(90)} - 20, random.below(256), power,
                              power - 1, -power, Bits{random.pick({0xFFU, 0xFFFFU})} << 8 * random.below(4),
                              Bits{random.next()} << 64 | random.next()});
  };
  if (random.percent(50))
    return splat(type, element());
  Bits bits = 0;
  for (unsigned i = 0; i < type.count; ++i)
    bits |= element() << i * type.bits;
  return constant(type, bits);
}

Expression Maker::leaf(Request request) {
  if (random.percent(15))
    return number(request.type);
  std::vector<unsigned> usable, sameType;
  for (const unsigned index : visible) {
    const Variable& variable = function.variables[index];
    if (variable.isUniform != request.isUniform && !(variable.isUniform && random.percent(30)))
      continue;
    if (variable.first.type == request.type)
      sameType.push_back(index);
    if (!variable.first.type.isPointer() && !request.type.isPointer())
      usable.push_back(index);
  }
  if (!sameType.empty() && (usable.empty() || random.percent(80)))
    usable = sameType;
  if (usable.empty())
    return request.isUniform || request.type.isPointer() ? number(request.type) : convert(laneId(), request.type);
  // Mostly a recent one, so that values build on each other.
  const size_t age = random.below(std::min<size_t>(usable.size(), random.pick({2, 6, 100})));
  return convert(read(usable[usable.size() - 1 - age]), request.type, random.percent(50));
}

Expression Maker::read(unsigned variable) const {
  return {function.variables[variable].first.type,
          join("$r = load $T, ptr addrspace(5) %v", variable),
          {},
          [variable](const Lane& lane) { return lane.variables[variable][lane.index]; }};
}

Expression Maker::assign(unsigned variable, Expression value) const {
  return {kVoid, join("store #0, ptr addrspace(5) %v", variable), {std::move(value)}, [variable](const Lane& lane) {
            return lane.variables[variable][lane.index] = lane[0];
          }};
}

} // namespace swell::fuzz
