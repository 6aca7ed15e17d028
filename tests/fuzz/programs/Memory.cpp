// Pointers, loads, stores and atomics.
//
// A pointer is a multiple of 16 bytes into its area: at most a quarter of the way for a lane's own memory, and half for
// the input. An access adds a variable part, and a constant.
#include "Maker.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace swell::fuzz {
namespace {

constexpr unsigned kPointerAlignment = 16;
constexpr const char* kBarrier = "fence syncscope(\"workgroup\") release;call void @llvm.amdgcn.s.barrier();"
                                 "fence syncscope(\"workgroup\") acquire";

struct Atomic {
  const char *name, *operation;
};
constexpr Atomic kAtomics[] = {{"add", "add"},   {"sub", "sub"},   {"xor", "xor"},  {"and", "and"}, {"or", "or"},
                               {"umin", "umin"}, {"umax", "umax"}, {"min", "smin"}, {"max", "smax"}};

Type storedType(Maker& maker) {
  const Type type = maker.someType();
  return type.bits % 8 != 0 || maker.random.percent(30) ? kI32 : type.integers(type.bits);
}

/// An address in `$p`, made of operands 0 and 1.
struct Access {
  Access(Maker& maker, Request request, unsigned bytes, bool isAtomic = false) : pointer(request.type) {
    Random& random = maker.random;
    alignment = isAtomic || random.percent(70) ? std::min(std::bit_ceil(bytes), random.pick({isAtomic ? 16U : 4U, 16U}))
                                               : random.pick({1, 2, 4, 4, 8});
    const unsigned reach = pointer.kind == Kind::Input && random.percent(40) ? kInputBytes / 4 : kOwnBytes / 4;
    mask = random.percent(50) ? 0 : reach / alignment - 1;
    fixed = random.below((std::max(reach, kOwnBytes / 2) - bytes) / alignment + 1) * alignment;
    operands = {maker.make(request.leaf()), mask == 0 ? constant(kI32, 0) : maker.make(request.as(kI32))};

    // A detour out of the area, which is not `inbounds`, tempts the compiler to fold an offset that it must not.
    const int detour = pointer.space != Space::Buffer && random.percent(10)
                           ? random.pick({-70'000, -4000, -64, 16, 2000, 1 << 20})
                           : 0;
    const char* step = detour == 0 ? "getelementptr inbounds " : "getelementptr ";
    const bool isWide = random.percent(40);
    if (mask == 0 && detour == 0)
      text = join("$p = ", step, "i8, #0, i32 ", fixed, ";");
    else
      text = join("$i = and #1, ", mask, ";", detour != 0 ? join("$j = add nsw i32 $i, ", detour, ";") : "",
                  isWide ? join("$k = sext i32 ", detour != 0 ? "$j" : "$i", " to i64;") : "", "$q = ", step, "[",
                  alignment, " x i8], #0, ",
                  isWide        ? "i64 $k"
                  : detour != 0 ? "i32 $j"
                                : "i32 $i",
                  ";$p = ", step, "i8, ", pointer, " $q, i32 ",
                  static_cast<int>(fixed) - detour * static_cast<int>(alignment), ";");
  }

  std::string place() const { return join(pointer, " $p"); }
  std::string aligned() const { return join(", align ", alignment); }
  auto address() const {
    return [mask = mask, scale = alignment, fixed = fixed](const Lane& lane) {
      return lane[0] + (lane[1] & mask) * scale + fixed;
    };
  }

  Type pointer;
  unsigned alignment, mask, fixed;
  std::string text;
  std::vector<Expression> operands;
};

Type someOwnPointer(Maker& maker) {
  Type type;
  while (type.kind != Kind::Own)
    type = maker.somePointer();
  return type;
}

Expression load(Maker& maker, Request pointer) {
  const Type type = storedType(maker);
  // Two neighbours, which may be merged.
  const bool isPair = type.bytes() <= 8 && std::has_single_bit(type.bytes()) && maker.random.percent(25);
  const unsigned gap = type.bytes() * maker.random.pick({1, 1, 2});
  Access access(maker, pointer, type.bytes() + (isPair ? gap : 0));
  const auto address = access.address();
  if (!isPair)
    return {type,
            join(access.text, "$r = load ", maker.random.percent(4) ? "volatile " : "", "$T, ", access.place(),
                 access.aligned()),
            std::move(access.operands), [=](const Lane& lane) { return lane.load(address(lane), type.bytes()); }};
  return {type,
          join(access.text, "$n = getelementptr inbounds i8, ", access.place(), ", i32 ", gap, ";$a = load $T, ",
               access.place(), access.aligned(), ";$b = load $T, ", access.pointer, " $n, align ",
               std::min(access.alignment, gap), ";$r = xor $T $a, $b"),
          std::move(access.operands), [=](const Lane& lane) {
            return lane.load(address(lane), type.bytes()) ^ lane.load(address(lane) + gap, type.bytes());
          }};
}

/// Operand 0 is where to, and 1 from where.
Expression copy(const char* name, Expression to, Expression from, unsigned bytes, unsigned alignment) {
  return {kVoid,
          join("call void @llvm.", name, "(", to.type, " align ", alignment, " $0, ", from.type, " align ", alignment,
               " $1, i32 ", bytes, ", i1 false)"),
          {std::move(to), std::move(from)},
          [bytes](const Lane& lane) {
            std::memmove(lane.memory + lane[0], lane.memory + lane[1], bytes);
            return 0;
          }};
}

/// The start of an area plus the bits of `offset` that a pointer may have.
Expression within(Type type, Expression offset) {
  const unsigned mask = (type.kind == Kind::Input ? kInputBytes / 2 : kOwnBytes / 2) - kPointerAlignment;
  return {type,
          join("$i = and #1, ", mask, ";$r = getelementptr inbounds i8, #0, i32 $i"),
          {startOf(type), std::move(offset)},
          [mask](const Lane& lane) { return lane[0] + (lane[1] & mask); }};
}

} // namespace

Expression startOf(Type type) {
  if (type.kind == Kind::Input)
    return {type,
            type.space == Space::Global ? "%in" : "$r = addrspacecast ptr addrspace(1) %in to $T",
            {},
            [](const Lane&) { return address::kInput; }};
  if (type.space == Space::Buffer)
    return {type,
            join(bufferAt("%out", kMaxLanes * kOwnBytes),
                 "$p = addrspacecast ptr addrspace(8) $d to $T;$r = getelementptr inbounds [", kOwnBytes,
                 " x i8], $T $p, i32 %lane"),
            {},
            [](const Lane& lane) { return lane.own(address::kGlobal); }};
  const auto [text, area] = type.space == Space::Lds       ? std::pair("%lds", address::kLds)
                            : type.space == Space::Scratch ? std::pair("%scratch", address::kScratch)
                            : type.space == Space::Global
                                ? std::pair("%global", address::kGlobal)
                                : std::pair("$r = addrspacecast ptr addrspace(1) %global to $T", address::kGlobal);
  return {type, text, {}, [area](const Lane& lane) { return lane.own(area); }};
}

std::vector<Expression> initializeMemory(Random& random) {
  std::vector<Expression> statements;
  for (const Space space : {Space::Lds, Space::Scratch}) {
    Expression offset = binary("mul", laneId(), constant(kI32, kPointerAlignment * random.below(8)));
    statements.push_back(copy("memcpy", startOf(pointer(Kind::Own, space)),
                              within(pointer(Kind::Input, Space::Global), std::move(offset)), kOwnBytes,
                              kPointerAlignment));
  }
  statements.push_back(
      {kVoid,
       join("$i = and i32 %lane, ", kCells - 1,
            ";$p = getelementptr i64, ptr addrspace(1) %in, i32 $i;"
            "$q = getelementptr i64, ptr addrspace(3) @cells, i32 $i;$v = load i64, ptr addrspace(1) $p;"
            "store atomic i64 $v, ptr addrspace(3) $q unordered, align 8;",
            kBarrier),
       {},
       [](const Lane& lane) {
         const unsigned offset = lane.index % kCells * kCellBytes;
         lane.store(address::kLdsCells + offset, kCellBytes, lane.load(address::kInput + offset, kCellBytes));
         return 0;
       }});
  for (Expression& statement : statements)
    statement.isEssential = true;
  return statements;
}

std::vector<Expression> ownContents() {
  std::vector<Expression> contents;
  for (const Space space : {Space::Lds, Space::Scratch})
    contents.push_back(
        {kI32,
         join("$a = load ", kI32.times(kOwnBytes / 4), ", #0, align 16;$r = call i32 @llvm.vector.reduce.add(",
              kI32.times(kOwnBytes / 4), " $a)"),
         {startOf(pointer(Kind::Own, space))},
         [](const Lane& lane) {
           Bits sum = 0;
           for (unsigned offset = 0; offset < kOwnBytes; offset += 4)
             sum += lane.load(lane[0] + offset, 4);
           return sum;
         }});
  return contents;
}

Expression makePointer(Maker& maker, Request request) {
  if (maker.random.percent(25))
    return makeSelection(maker, request);
  if (request.type.space != Space::Flat)
    return within(request.type, maker.make(request.as(kI32)));
  const Type from = pointer(Kind::Own, maker.random.pick({Space::Global, Space::Lds, Space::Scratch}));
  return {request.type, "$r = addrspacecast #0 to $T", {maker.make(request.as(from))}, [](const Lane& lane) {
            return lane[0];
          }};
}

Expression makeInputLoad(Maker& maker, Request request) {
  return load(maker, request.as(pointer(Kind::Input, maker.random.percent(75) ? Space::Global : Space::Constant)));
}

Expression stridedLoad(Maker& maker, Expression counter) {
  const Type type = storedType(maker), base = pointer(Kind::Input, maker.random.pick({Space::Global, Space::Constant}));
  const int stride = maker.random.pick({-64, -16, -4, 4, 8, 12, 48, 64});
  const unsigned bits = counter.type.bits;
  constexpr int kMiddle = kInputBytes / 4;
  return {type,
          join("$i = mul nsw #1, ", stride, ";$j = add nsw ", counter.type, " $i, ", kMiddle,
               ";$p = getelementptr inbounds i8, #0, ", counter.type, " $j;$r = load $T, ", base, " $p, align 4"),
          {maker.make({base, maker.random.percent(50), 1}), std::move(counter)},
          [=](const Lane& lane) {
            const SignedBits offset = signedOf(lane[1], bits) * stride;
            if (offset < -kMiddle || offset > kMiddle - 16)
              throw HasNoResult();
            return lane.load(lane[0] + kMiddle + offset, type.bytes());
          }};
}

Expression makeOwnLoad(Maker& maker, Request request) {
  return request.isUniform ? makeInputLoad(maker, request)
                           : load(maker, {someOwnPointer(maker), maker.random.percent(40), request.depth});
}

Expression makeOwnAtomic(Maker& maker, Request request) {
  if (request.isUniform)
    return makeInputLoad(maker, request);
  const Type type = maker.random.pick({kI32, kI32, kI32, kI32, kI64, kI64, kI16, kI8});
  Access access(maker, request.as(someOwnPointer(maker)), type.bytes(), /*isAtomic=*/true);
  const std::string order = join(" syncscope(\"", maker.random.pick({"agent", "workgroup", ""}), "\") ",
                                 maker.random.pick({"monotonic", "monotonic", "seq_cst"}));
  const Atomic& atomic = maker.random.pick(kAtomics);
  const bool swaps = maker.random.percent(15);
  access.operands.push_back(maker.make(request.as(type)));
  // The old value is expected in half of the lanes.
  const std::string text =
      swaps ? join("$o = load $T, ", access.place(), ";$e = or $T $o, 1;$c = cmpxchg ", access.place(), ", $T $e, #2",
                   order, " monotonic;$r = extractvalue {$T, i1} $c, 0")
            : join("$r = atomicrmw ", atomic.name, " ", access.place(), ", #2", order);
  return {type, access.text + text, std::move(access.operands), [=, address = access.address()](const Lane& lane) {
            const Bits old = lane.load(address(lane), type.bytes());
            lane.store(address(lane), type.bytes(),
                       !swaps         ? applyBinary(atomic.operation, type.bits, old, lane[2])
                       : old % 2 != 0 ? lane[2]
                                      : old);
            return old;
          }};
}

/// Reads another lane's memory, between barriers.
Expression makeExchange(Maker& maker, Request request) {
  if (!maker.isConverged)
    return makeOwnLoad(maker, request);
  const bool isGlobal = maker.random.percent(60);
  const Type type = maker.random.pick({kI32, kI64, kI32.times(4)}),
             space = pointer(Kind::Own, isGlobal ? Space::Global : Space::Lds);
  const unsigned fixed =
      maker.random.below(maker.program.lanes - 31) * kOwnBytes + maker.random.below(kOwnBytes / 16) * 16;
  return {type,
          join(kBarrier, ";$i = and #0, 31;$q = getelementptr inbounds [", kOwnBytes, " x i8], ", space,
               isGlobal ? " %out" : " @lds", ", i32 $i;$p = getelementptr inbounds i8, ", space, " $q, i32 ", fixed,
               ";$r = load $T, ", space, " $p, align 16;", kBarrier),
          {maker.make(request.as(kI32))},
          [=](const Lane& lane) {
            return lane.load((isGlobal ? address::kGlobal : address::kLds) + lane[0] % 32 * kOwnBytes + fixed,
                             type.bytes());
          }};
}

Expression makeStore(Maker& maker) {
  Type type = storedType(maker);
  if (maker.random.percent(15))
    type = maker.random.pick({kHalf, kFloat, kDouble, kHalf.times(2), kFloat.times(3)});
  const unsigned count =
      std::has_single_bit(type.bytes()) && maker.random.percent(25) ? std::clamp(16 / type.bytes(), 2U, 4U) : 1;
  Access access(maker, {someOwnPointer(maker), maker.random.percent(40), 1}, count * type.bytes());
  std::string text = access.text;
  for (unsigned i = 0; i < count; ++i) {
    Expression value = maker.make({type, maker.random.percent(20), count == 1 ? 2 : 1});
    access.operands.push_back(type.kind == Kind::Float ? withoutNans(std::move(value)) : std::move(value));
    const std::string name{'$', static_cast<char>('a' + i)};
    text += join(name, " = getelementptr inbounds i8, ", access.place(), ", i32 ", i * type.bytes(), ";store #", 2 + i,
                 ", ", access.pointer, " ", name, ", align ",
                 1U << std::countr_zero(access.alignment | i * type.bytes()), ";");
  }
  text.pop_back();
  return {kVoid, text, std::move(access.operands), [=, address = access.address()](const Lane& lane) {
            for (unsigned i = 0; i < count; ++i)
              lane.store(address(lane) + i * type.bytes(), type.bytes(), lane[2 + i]);
            return 0;
          }};
}

Expression makeBlockCopy(Maker& maker) {
  const Type from = maker.somePointer();
  return copy(from.kind == Kind::Input ? "memcpy" : "memmove", maker.make({someOwnPointer(maker), false, 1}),
              maker.make({from, false, 1}), maker.random.between(1, 40), maker.random.pick({1, 4, 16}));
}

/// All lanes update one cell, always with the same operation, so its last value does not depend on their order. What
/// each gets back does, but the sum of f(new) - f(old) over all updates is f(last) - f(first).
Expression makeSharedAtomic(Maker& maker) {
  const unsigned cell = maker.random.below(kCells);
  const Type type = cell < std::size(kAtomics) ? kI32 : kI64;
  const Atomic& atomic = kAtomics[cell % std::size(kAtomics)];
  // The sum needs every update of a cell, so a program uses all of its results or none.
  const bool isGlobal = maker.random.percent(50), usesResult = !isGlobal || (cell + maker.program.lanes / 10) % 3 != 0;
  const Type space = pointer(Kind::Own, isGlobal ? Space::Global : Space::Lds);
  const unsigned offset = cell * kCellBytes;
  const std::string order = " syncscope(\"agent\") monotonic";
  std::string text = join("$p = getelementptr inbounds i8, ", space, isGlobal ? " %out" : " @cells", ", i32 ",
                          (isGlobal ? address::kGlobalCells : 0) + offset, ";$o = atomicrmw ", atomic.name, " ", space,
                          " $p, #0", order);
  const unsigned witness = address::kWitness + (type == kI32 ? 0 : kCellBytes);
  if (usesResult)
    text +=
        join(";$n = ",
             cell % std::size(kAtomics) < 5 ? join(atomic.operation, " ", type, " $o, $0")
                                            : join("call ", type, " @llvm.", atomic.operation, "(", type, " $o, #0)"),
             ";$a = mul ", type, " $n, $n;$b = mul ", type, " $o, $o;$d = sub ", type,
             " $a, $b;$w = getelementptr inbounds i8, ptr addrspace(1) %out, i32 ", witness,
             ";atomicrmw add ptr addrspace(1) $w, ", type, " $d", order);
  return {kVoid, text, {maker.make({type, maker.random.percent(40), 1})}, [=](const Lane& lane) {
            const unsigned place = (isGlobal ? address::kGlobalCells : address::kLdsCells) + offset;
            const Bits old = lane.load(place, type.bytes()),
                       updated = applyBinary(atomic.operation, type.bits, old, lane[0]);
            lane.store(place, type.bytes(), updated);
            if (usesResult)
              lane.store(witness, type.bytes(), lane.load(witness, type.bytes()) + updated * updated - old * old);
            return 0;
          }};
}

} // namespace swell::fuzz
