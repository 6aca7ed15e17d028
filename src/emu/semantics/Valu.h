// Rows for vector ALU instructions, made from a function of one lane.
//
// The function's parameters are the instruction's sources, and their types say how each is read; a bool is the lane's
// bit of a mask. An optional first parameter is the Lane. Modifiers, denormal and rounding modes, DPP and EXEC are
// applied around the function, in Valu.cpp.
#pragma once

#include "emu/semantics/Values.h"

#include <utility>

namespace swell::emu {

constexpr unsigned kMaxLanes = 64;
using LaneArray = std::array<u32, kMaxLanes>;

/// What a function may need beside its sources.
struct Lane {
  u32 index;
  bool isIeee;
  bool clamp;
  u8 neg; ///< the integer dot products read it as which sources are signed
  u8 condition;
  u8 truthTable;
  const Target* target;

  /// An integer result, which saturates if the instruction has its clamp bit set.
  template <class T>
  T fit(i64 exact) const {
    return clamp ? saturate<T>(exact) : static_cast<T>(exact);
  }
};

/// A result, and the lane's bit of a mask. A comparison returns only the bit, as a bool.
template <class T>
struct Flagged {
  T value;
  bool flag;
};

struct LaneInputs {
  std::array<const u32*, kMaxSources> low;
  std::array<const u32*, kMaxSources> high;
  Lane lane;
};

struct LaneResults {
  alignas(64) LaneArray low;
  LaneArray high;
  LaneArray flags;
};

void executeValu(Wave& wave, const Instruction& instruction);
/// The result goes to an SGPR, or the flag to SCC.
void executeOnScalars(Wave& wave, const Instruction& instruction);
void executeTwoPasses(Wave& wave, const Instruction& instruction);

namespace detail {

template <class T>
T readLane(const LaneInputs& inputs, size_t source, size_t lane) {
  if constexpr (std::is_same_v<T, bool>)
    return inputs.low[source][lane] != 0;
  else if constexpr (sizeof(T) == 8)
    return fromBits<T>(inputs.low[source][lane] | u64{inputs.high[source][lane]} << 32);
  else
    return fromBits<T>(inputs.low[source][lane]);
}

template <class T>
struct Result {
  static constexpr Type kType = kTypeOf<T>;
  static constexpr bool kHasFlag = false;
  static void write(LaneResults& results, size_t lane, T value) {
    results.low[lane] = static_cast<u32>(toBits(value));
    if constexpr (sizeof(T) == 8)
      results.high[lane] = static_cast<u32>(toBits(value) >> 32);
  }
};

template <>
struct Result<bool> {
  static constexpr Type kType = Type::None;
  static constexpr bool kHasFlag = true;
  static void write(LaneResults& results, size_t lane, bool flag) { results.flags[lane] = flag; }
};

template <class T>
struct Result<Flagged<T>> {
  static constexpr Type kType = kTypeOf<T>;
  static constexpr bool kHasFlag = true;
  static void write(LaneResults& results, size_t lane, Flagged<T> result) {
    Result<T>::write(results, lane, result.value);
    results.flags[lane] = result.flag;
  }
};

/// F, called with a Lane whether or not it takes one.
template <class F, class... Sources>
auto call(Lane lane, Sources... sources) {
  if constexpr (std::is_invocable_v<F, Lane, Sources...>)
    return F{}(lane, sources...);
  else
    return F{}(sources...);
}

template <class F, class R, class... Sources>
struct Lanewise {
  template <size_t... Index>
  static void compute(const LaneInputs& shared, LaneResults& __restrict results, size_t firstLane) {
    LaneInputs inputs = shared;
    for (size_t i = 0; i < 32; ++i) {
      const size_t lane = firstLane + i;
      inputs.lane.index = static_cast<u32>(lane);
      Result<R>::write(results, lane, call<F>(inputs.lane, readLane<Sources>(inputs, Index, lane)...));
    }
  }

  static constexpr Semantics row(Opcode opcode, u32 quirks) {
    const auto function = []<size_t... Index>(std::index_sequence<Index...>) { return &compute<Index...>; };
    return {.opcode = opcode,
            .execute = executeValu,
            .quirks = quirks,
            .result = Result<R>::kType,
            .sources = {kTypeOf<Sources>...},
            .hasFlag = Result<R>::kHasFlag,
            .lanes = function(std::index_sequence_for<Sources...>{})};
  }

  static constexpr auto onPairs() {
    return [](Lane lane, Pair<Sources>... sources) {
      return Pair<R>{call<F>(lane, sources.low...), call<F>(lane, sources.high...)};
    };
  }
};

template <class F, class R, class... Sources>
Lanewise<F, R, Sources...> deduce(R (F::*)(Sources...) const);
template <class F, class R, class... Sources>
Lanewise<F, R, Sources...> deduce(R (F::*)(Lane, Sources...) const);

} // namespace detail

template <class F>
constexpr Semantics valu(Opcode opcode, F, u32 quirks = 0) {
  return decltype(detail::deduce(&F::operator()))::row(opcode, quirks);
}

/// A 16-bit function, applied to each half.
template <class F>
constexpr Semantics packed(Opcode opcode, F, u32 quirks = 0) {
  return valu(opcode, decltype(detail::deduce(&F::operator()))::onPairs(), quirks);
}

/// A 32-bit function, applied to each dword of pairs.
template <class F>
constexpr Semantics twoPasses(Opcode opcode, F function) {
  Semantics semantics = valu(opcode, function, quirk::TwoPasses | quirk::OwnModifiers);
  semantics.execute = executeTwoPasses;
  return semantics;
}

} // namespace swell::emu
