// Source of the rules for float atomics: "RDNA 3 Instruction Set Architecture", chapter 13.

#include "emu/semantics/MemoryOperation.h"

#include "emu/Wave.h"
#include "emu/semantics/Values.h"

namespace swell::emu {
namespace {

using In = const AtomicInputs&;

template <class T>
T asInput(u64 bits, Mode mode) {
  return mode.keepsInputDenormals(sizeof(T) == 4) ? fromBits<T>(bits) : flushed(fromBits<T>(bits));
}

/// Only the comparison flushes; the result is a copy of one side.
template <class T, bool Larger>
u64 floatExtremum(In in) {
  const T old = asInput<T>(in.old, in.mode);
  const T chosen = extremum<Larger>(old, asInput<T>(in.data, in.mode), /*isIeee=*/true);
  return isNan(chosen) ? toBits(chosen) : toBits(chosen) == toBits(old) ? in.old : in.data;
}

template <class T, bool Larger>
u64 integerExtremum(In in) {
  return (static_cast<T>(in.data) > static_cast<T>(in.old)) == Larger ? in.data : in.old;
}

template <class T>
u64 floatCompareSwap(In in) {
  const bool isEqual = asInput<T>(in.old, in.mode) == asInput<T>(in.extra, in.mode);
  return toBits(asInput<T>(isEqual ? in.data : in.old, in.mode));
}

u64 addFloatInLds(In in) {
  const float sum = asInput<float>(in.old, in.mode) + asInput<float>(in.data, in.mode);
  return toBits(in.mode.keepsOutputDenormals(/*isSingle=*/true) ? sum : flushed(sum));
}

u64 addFloatInCache(In in) {
  const auto a = fromBits<float>(in.old), b = fromBits<float>(in.data);
  return toBits(in.cacheKeepsDenormals ? a + b : flushed(a) + flushed(b));
}

template <class T>
u64 addPairs(In in) {
  const auto a = fromBits<Pair<T>>(in.old), b = fromBits<Pair<T>>(in.data);
  return toBits(Pair<T>{T(a.low + b.low), T(a.high + b.high)});
}

u64 subtractToZero(In in) { return in.old - std::min(in.old, in.data); }

/// ds_cmpst has the value to compare first.
template <u64 (*Combine)(In)>
u64 reversed(In in) {
  return Combine({in.old, in.extra, in.data, in.mode});
}

/// In each dword of the data, the top bit says whether to store the others.
u64 exchangeFlaggedHalves(In in) {
  const u64 chosen = (in.data >> 31 & 0x1'0000'0001) * 0xffff'ffff;
  return (in.old & ~chosen) | (in.data & chosen & 0x7fff'ffff'7fff'ffff);
}

u64 exchange(In in) { return in.data; }
u64 compareSwap(In in) { return in.old == in.extra ? in.data : in.old; }

struct AtomicRule {
  std::string_view verb;
  std::string_view type; ///< a prefix of it
  u64 (*combine)(In);
  std::string_view family = {}; ///< a prefix of the mnemonic
};

/// The first row that matches wins. Inputs are zero-extended, and results truncated.
constexpr AtomicRule kAtomics[] = {
    {"add", "f32", addFloatInLds, "ds"},
    {"add", "f32", addFloatInCache},
    {"add", "f64", [](In in) { return toBits(fromBits<double>(in.old) + fromBits<double>(in.data)); }},
    {"pk", "f16", addPairs<Half>},
    {"pk", "bf16", addPairs<Bfloat>},
    {"cond", "u", [](In in) { return in.old >= in.data ? in.old - in.data : in.old; }},
    {"sub", "u", subtractToZero, "ds_sub_clamp"},
    {"add", "u", [](In in) { return in.old + in.data; }},
    {"sub", "u", [](In in) { return in.old - in.data; }},
    {"rsub", "u", [](In in) { return in.data - in.old; }},
    {"csub", "u", subtractToZero},
    {"inc", "u", [](In in) { return in.old >= in.data ? 0 : in.old + 1; }},
    {"dec", "u", [](In in) { return in.old == 0 || in.old > in.data ? in.data : in.old - 1; }},
    {"wrap", "b", [](In in) { return in.old >= in.data ? in.old - in.data : in.old + in.extra; }},
    {"and", "b", [](In in) { return in.old & in.data; }},
    {"or", "b", [](In in) { return in.old | in.data; }},
    {"xor", "b", [](In in) { return in.old ^ in.data; }},
    {"mskor", "b", [](In in) { return (in.old & ~in.data) | in.extra; }},
    {"min", "u", integerExtremum<u64, false>},
    {"min", "i32", integerExtremum<i32, false>},
    {"min", "i64", integerExtremum<i64, false>},
    {"min", "f32", floatExtremum<float, false>},
    {"min", "f64", floatExtremum<double, false>},
    {"max", "u", integerExtremum<u64, true>},
    {"max", "i32", integerExtremum<i32, true>},
    {"max", "i64", integerExtremum<i64, true>},
    {"max", "f32", floatExtremum<float, true>},
    {"max", "f64", floatExtremum<double, true>},
    {"swap", "b", exchange},
    {"storexchg", "b", exchange},
    {"store", "b", exchange, "ds_store_src2"},
    {"condxchg32", "b64", exchangeFlaggedHalves},
    {"cmpswap", "b", compareSwap},
    {"cmpswap", "f32", floatCompareSwap<float>},
    {"cmpswap", "f64", floatCompareSwap<double>},
    {"cmpst", "b", reversed<compareSwap>},
    {"cmpst", "f32", reversed<floatCompareSwap<float>>},
    {"cmpst", "f64", reversed<floatCompareSwap<double>>},
    {"cmpstore", "b", compareSwap},
    {"cmpstore", "f32", floatCompareSwap<float>},
    {"cmpstore", "f64", floatCompareSwap<double>},
};

/// A mnemonic's words: a family, a verb, a type, and qualifiers such as "d16" in any place.
struct Words {
  explicit Words(std::string_view mnemonic) {
    for (size_t end = 0; end != std::string_view::npos; mnemonic.remove_prefix(end + 1)) {
      end = mnemonic.find('_');
      if (mnemonic.substr(0, end) != "atomic")
        all.push_back(mnemonic.substr(0, end));
    }
  }

  bool has(std::string_view word) const { return std::ranges::find(all, word) != all.end(); }
  std::string_view verb() const { return all[1]; }

  /// Such as "u8" or "b128".
  std::string_view type() const {
    for (std::string_view word : all)
      if (word == "bf16" || (word.size() > 1 && std::string_view("biuf").find(word[0]) != std::string_view::npos &&
                             word[1] >= '1' && word[1] <= '9'))
        return word;
    return {};
  }

  std::vector<std::string_view> all;
};

unsigned bitsOf(std::string_view type) { return std::stoi(std::string(type.substr(1))); }

} // namespace

std::optional<MemoryOperation> parseMemoryOperation(std::string_view mnemonic) {
  const Words words(mnemonic);
  const std::string_view type = words.type();
  MemoryOperation operation;
  if (words.has("format"))
    operation.components = static_cast<u8>(words.all.back().size());
  else if (words.has("block") || words.verb() == "pk")
    operation.bytes = 4;
  else if (type.empty())
    return std::nullopt;
  else
    operation.bytes = static_cast<u8>(bitsOf(type) / 8);
  operation.isSigned = type.starts_with('i');
  operation.addsLane = words.has("addtid");
  operation.isBlock = words.has("block");
  operation.readsSecondPlace = words.has("src2");
  // A global load transposes eight elements, and an LDS load names their width.
  if (words.has("tr"))
    operation.transposedBits = words.all[0] == "ds" ? bitsOf(words.all.back()) : operation.bytes;
  if (words.has("d16"))
    operation.half = words.has("hi") ? MemoryOperation::Half::High : MemoryOperation::Half::Low;
  if (words.has("2addr"))
    operation.pairStride = operation.bytes * (words.has("stride64") ? 64 : 1);

  if (words.verb() == "load" || (words.verb() == "store" && !operation.readsSecondPlace)) {
    operation.access = words.verb() == "load" ? Access::Load : Access::Store;
    return operation;
  }
  for (const AtomicRule& rule : kAtomics) {
    if (rule.verb == words.verb() && type.starts_with(rule.type) && mnemonic.starts_with(rule.family)) {
      operation.access = Access::Atomic;
      operation.combine = rule.combine;
      return operation;
    }
  }
  return std::nullopt;
}

} // namespace swell::emu
