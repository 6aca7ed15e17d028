// What every vector ALU instruction does around its function.
// Source: "RDNA 3 Instruction Set Architecture", 7.2 and 7.7.

#include "emu/semantics/Valu.h"

#include "emu/Fault.h"
#include "emu/Wave.h"

#include <cfenv>

namespace swell::emu {
namespace {

/// The host vectorizes loops of a fixed length best, so a wave64 is two of them.
constexpr unsigned kPassLanes = 32;

constexpr std::array<u32, kPassLanes> kLaneBits = [] {
  std::array<u32, kPassLanes> bits;
  for (unsigned lane = 0; lane < kPassLanes; ++lane)
    bits[lane] = 1u << lane;
  return bits;
}();

template <class Visit>
void forAllLanes(const Wave& wave, Visit visit) {
  const size_t size = wave.size;
  for (size_t first = 0; first < size; first += kPassLanes)
    for (size_t i = 0; i < kPassLanes; ++i)
      visit(first + i);
}

/// `from` and `to` may be the same.
template <class Function>
const u32* transform(const Wave& wave, const u32* from, LaneArray& to, Function function) {
  forAllLanes(wave, [&, from, function](size_t lane) { to[lane] = function(from[lane]); });
  return to.data();
}

class HostRounding {
public:
  explicit HostRounding(unsigned mode) : mode_(mode) { set(mode); }
  HostRounding(const HostRounding&) = delete;
  HostRounding& operator=(const HostRounding&) = delete;
  ~HostRounding() { set(0); }

private:
  void set(unsigned mode) const {
    constexpr int kDirections[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    if (mode_ != 0)
      std::fesetround(kDirections[mode]);
  }

  unsigned mode_;
};

unsigned roundingOf(const Semantics& semantics, Mode mode) {
  if (semantics.has(quirk::RoundsToZero | quirk::RoundsToNearest))
    return semantics.has(quirk::RoundsToZero) ? 3 : 0;
  return mode.rounding(semantics.result == Type::F32 && semantics.sources[0] != Type::F64);
}

constexpr bool followsDenormalMode(Type type) {
  return type == Type::F16 || type == Type::PairF16 || type == Type::F32 || type == Type::F64;
}

/// Rewrites a vector of floats, whichever their type, with a generic function.
template <class Function>
void transformFloats(const Wave& wave, Type type, const u32* low, const u32* high, LaneArray& toLow, LaneArray& toHigh,
                     Function function) {
  if (type == Type::F32) {
    transform(wave, low, toLow, [=](u32 x) { return toBits(function(fromBits<float>(x))); });
  } else if (type == Type::F64) {
    forAllLanes(wave, [&](size_t lane) {
      const u64 bits = toBits(function(fromBits<double>(low[lane] | u64{high[lane]} << 32)));
      toLow[lane] = static_cast<u32>(bits);
      toHigh[lane] = static_cast<u32>(bits >> 32);
    });
  } else {
    transform(wave, low, toLow, [=](u32 x) {
      return toBits(Pair<Half>{function(fromBits<Half>(x)), function(fromBits<Half>(x >> 16))});
    });
  }
}

/// The lane that supplies source 0, unless it would be outside the row.
std::optional<unsigned> dppSourceLane(const mc::Modifiers& mods, unsigned lane) {
  const auto control = static_cast<unsigned>(mods.imm);
  if (mods.dpp == mc::Dpp::Lanes8)
    return (lane & ~7u) | (control >> 3 * (lane % 8) & 7);
  if (control <= 0xff)
    return (lane & ~3u) | (control >> 2 * (lane % 4) & 3);

  const unsigned row = lane & ~15u, column = lane % 16, amount = control % 16;
  const auto inRow = [&](unsigned source) { return source < 16 ? std::optional(row + source) : std::nullopt; };
  enum : unsigned { ShiftLeft = 0x10, ShiftRight, RotateRight, Mirror = 0x14, Share, Xor };
  switch (control / 16) {
  case ShiftLeft: return inRow(column + amount);
  case ShiftRight: return inRow(column - amount);
  case RotateRight: return inRow((column - amount) % 16);
  case Mirror: return lane ^ (amount == 0 ? 15 : 7);
  case Share: return inRow(amount);
  case Xor: return lane ^ amount;
  default: fault("illegal-instruction", "DPP control " + hex(control) + " is reserved");
  }
}

/// One execution of one instruction. Nothing is written before `commit`, so sources and results may overlap.
class Operation {
public:
  Operation(Wave& wave, const Instruction& instruction)
      : wave_(wave), instruction_(instruction), semantics_(*instruction.semantics), mask_(wave.exec()) {
    if (mask_ == 0)
      return;
    for (unsigned i = 0; i < kMaxSources && semantics_.sources[i] != Type::None; ++i)
      fetch(i);
    const mc::Modifiers& mods = instruction.mods();
    inputs_.lane = {0, wave.mode.isIeee(), mods.clamp != 0, static_cast<u8>(mods.neg), semantics_.condition};

    const HostRounding rounding(roundingOf(semantics_, wave.mode));
    for (size_t first = 0; first < wave.size; first += kPassLanes)
      semantics_.lanes(inputs_, results_, first);
    if (followsDenormalMode(semantics_.result))
      finishFloats();
  }

  void commit() {
    if (semantics_.hasFlag)
      wave_.write(instruction_.inst.defs().back(), mask_ ? packFlags() & mask_ : 0);
    if (semantics_.result == Type::None || mask_ == 0)
      return;
    u32* lanes = wave_.lanes(instruction_.def(0).code);
    if (isHalf(semantics_.result))
      mergeHalf(lanes);
    writeActive(lanes, results_.low);
    if (isWide(semantics_.result))
      writeActive(lanes + wave_.size, results_.high);
  }

private:
  void fetch(unsigned index) {
    const Source& source = instruction_.sources[index];
    if (source.kind == Source::Kind::Vgpr)
      fetchVector(index);
    else if (source.type == Type::Mask)
      fetchMask(index);
    else
      fetchScalar(index);

    if (followsDenormalMode(source.type) && flushesInputs(source.type))
      transformSource(index, [](auto x) { return flushed(x); });
    if (source.type != semantics_.sources[index])
      inputs_.low[index] = transform(wave_, inputs_.low[index], low_[index],
                                     [](u32 x) { return toBits(static_cast<float>(fromBits<Half>(x))); });
  }

  bool flushesInputs(Type type) const {
    return semantics_.has(quirk::FlushesDenormals) ||
           (!semantics_.has(quirk::KeepsInputDenormals) && !wave_.mode.keepsInputDenormals(type == Type::F32));
  }

  template <class Function>
  void transformSource(unsigned index, Function function) {
    transformFloats(wave_, instruction_.sources[index].type, inputs_.low[index], inputs_.high[index], low_[index],
                    high_[index], function);
    inputs_.low[index] = low_[index].data();
    inputs_.high[index] = high_[index].data();
  }

  void fetchVector(unsigned index) {
    const Source source = instruction_.sources[index];
    const u32*& low = inputs_.low[index] = wave_.lanes(source.reg);
    const u32*& high = inputs_.high[index] = low + wave_.size;
    if (index == 0 && instruction_.mods().dpp != mc::Dpp::None)
      low = shuffle(low);
    if (!source.isModified())
      return;
    const auto modify = [source](u32 x) { return source.modify(x); };
    if (isWide(source.type))
      high = transform(wave_, high, high_[index], modify);
    else
      low = transform(wave_, low, low_[index], modify);
  }

  void fetchScalar(unsigned index) {
    const Source& source = instruction_.sources[index];
    const u64 value = wave_.read(source);
    const auto broadcast = [&](LaneArray& lanes, u32 bits) {
      forAllLanes(wave_, [&](size_t lane) { lanes[lane] = bits; });
      return lanes.data();
    };
    const auto low = static_cast<u32>(value);
    inputs_.low[index] = broadcast(low_[index], isWide(source.type) ? low : source.modify(low));
    inputs_.high[index] = isWide(source.type) ? broadcast(high_[index], source.modify(value >> 32)) : nullptr;
  }

  void fetchMask(unsigned index) {
    const u64 mask = wave_.read(instruction_.sources[index]);
    for (size_t first = 0; first < wave_.size; first += kPassLanes)
      for (size_t i = 0; i < kPassLanes; ++i)
        low_[index][first + i] = static_cast<u32>(mask >> first) & kLaneBits[i];
    inputs_.low[index] = low_[index].data();
  }

  /// Applies DPP, and disables the lanes that it leaves unwritten.
  const u32* shuffle(const u32* lanes) {
    const mc::Modifiers& mods = instruction_.mods();
    const bool isRow16 = mods.dpp == mc::Dpp::Row16;
    const u64 readable = mods.fetchInactive ? wave_.allLanes() : mask_;
    for (unsigned lane = 0; lane < wave_.size; ++lane) {
      const std::optional<unsigned> from = dppSourceLane(mods, lane);
      const bool isValid = from && (readable >> *from & 1);
      low_[0][lane] = isValid ? lanes[*from] : 0;
      const bool isEnabled = (mods.rowMask >> lane / 16 & 1) && (mods.bankMask >> lane / 4 % 4 & 1);
      if (isRow16 && !(isEnabled && (isValid || mods.boundCtrl)))
        mask_ &= ~(u64{1} << lane);
    }
    return low_[0].data();
  }

  template <class Function>
  void transformResult(Function function) {
    transformFloats(wave_, semantics_.result, results_.low.data(), results_.high.data(), results_.low, results_.high,
                    function);
  }

  void finishFloats() {
    const Mode mode = wave_.mode;
    const mc::Modifiers& mods = instruction_.mods();
    const bool flushes =
        semantics_.has(quirk::FlushesDenormals) || !mode.keepsOutputDenormals(semantics_.result == Type::F32);
    // The output modifier is silently ignored in the other modes.
    if (mods.omod != 0 && flushes && !mode.isIeee() && semantics_.result != Type::PairF16) {
      constexpr double kFactors[] = {1, 2, 4, 0.5};
      transformResult([factor = kFactors[mods.omod]]<class T>(T x) {
        const T scaled = flushed(static_cast<T>(x * factor));
        return scaled == 0 ? T{} : scaled;
      });
    }
    if (flushes && !semantics_.has(quirk::KeepsOutputDenormals))
      transformResult([](auto x) { return flushed(x); });
    if (mods.clamp)
      transformResult([mode]<class T>(T x) {
        if (isNan(x))
          return mode.clampsNanToZero() ? T{} : x;
        return isNegative(x) ? T{} : x > 1 ? T(1) : x;
      });
    if (mode.saturatesHalf() && (semantics_.result == Type::F16 || semantics_.result == Type::PairF16))
      fault("unsupported", "half-precision arithmetic with FP16_OVFL set is not emulated");
  }

  u64 packFlags() const {
    u64 flags = 0;
    for (size_t first = 0; first < wave_.size; first += kPassLanes) {
      u32 pass = 0;
      for (size_t i = 0; i < kPassLanes; ++i)
        pass |= -results_.flags[first + i] & kLaneBits[i];
      flags |= u64{pass} << first;
    }
    return flags;
  }

  void mergeHalf(const u32* old) {
    const bool isHigh = semantics_.has(quirk::HighResult) || instruction_.mods().opSel >> 3;
    const unsigned shift = isHigh ? 16 : 0;
    forAllLanes(wave_, [&](size_t lane) {
      results_.low[lane] = (results_.low[lane] & 0xffff) << shift | (old[lane] & 0xffff'0000 >> shift);
    });
  }

  void writeActive(u32* __restrict lanes, const LaneArray& values) const {
    const size_t size = wave_.size;
    for (size_t first = 0; first < size; first += kPassLanes) {
      const auto active = static_cast<u32>(mask_ >> first);
      if (active == ~0u) {
        std::memcpy(lanes + first, &values[first], kPassLanes * sizeof(u32));
        continue;
      }
      for (size_t i = 0; i < kPassLanes; ++i) {
        const u32 chosen = active & kLaneBits[i] ? ~0u : 0;
        lanes[first + i] = (values[first + i] & chosen) | (lanes[first + i] & ~chosen);
      }
    }
  }

  LaneResults results_;
  std::array<LaneArray, kMaxSources> low_; ///< sources that are not just a VGPR
  std::array<LaneArray, kMaxSources> high_;
  LaneInputs inputs_;
  Wave& wave_;
  const Instruction& instruction_;
  const Semantics& semantics_;
  u64 mask_;
};

} // namespace

void executeValu(Wave& wave, const Instruction& instruction) { Operation(wave, instruction).commit(); }

void executeDual(Wave& wave, const Instruction& instruction) {
  Operation x(wave, instruction);
  Operation y(wave, *instruction.partner);
  x.commit();
  y.commit();
}

} // namespace swell::emu
