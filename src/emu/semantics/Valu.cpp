// What every vector ALU instruction does around its function.
// Source: "RDNA 3 Instruction Set Architecture", 7.2 and 7.7.

#include "emu/semantics/Valu.h"

#include "emu/Fault.h"
#include "emu/Wave.h"
#include "mc/Immediates.h"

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

/// The controls of GCN that cross rows.
std::optional<unsigned> acrossRows(unsigned control, unsigned lane) {
  enum : unsigned {
    ShiftLeft = 0x130,
    RotateLeft = 0x134,
    ShiftRight = 0x138,
    RotateRight = 0x13c,
    Last15 = 0x142,
    Last31
  };
  const auto inWave = [](unsigned source) { return source < 64 ? std::optional(source) : std::nullopt; };
  switch (control) {
  case ShiftLeft: return inWave(lane + 1);
  case RotateLeft: return (lane + 1) % 64;
  case ShiftRight: return inWave(lane - 1);
  case RotateRight: return (lane - 1) % 64;
  case Last15: return inWave((lane & ~15u) - 1);
  case Last31: return inWave((lane & ~31u) - 1);
  default: fault("illegal-instruction", "DPP control " + hex(control) + " is reserved");
  }
}

/// The lane that supplies source 0, unless it would be outside the row.
std::optional<unsigned> dppSourceLane(const Target& target, const mc::Modifiers& mods, unsigned lane) {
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
  case Mirror:
    if (amount < 2)
      return lane ^ (amount == 0 ? 15 : 7);
    break;
  case Share:
    if (target.has(Feature::DppRowShare) || target.has(Feature::DppRowBroadcast))
      return inRow(amount);
    break;
  case Xor:
    if (target.has(Feature::DppRowShare))
      return lane ^ amount;
    break;
  default: break;
  }
  if (!target.has(Feature::DppWaveShifts))
    fault("illegal-instruction", "DPP control " + hex(control) + " is reserved");
  return acrossRows(control, lane);
}

using Sources = std::array<Source, kMaxSources>;

/// One execution of one instruction. Nothing is written before `commit`, so sources and results may overlap.
/// What few instructions need is kept out of line, so that the others run straight through.
class Operation {
public:
  Operation(Wave& wave, const Instruction& instruction)
      : Operation(wave, instruction, instruction.sources, wave.exec()) {}

  Operation(Wave& wave, const Instruction& instruction, const Sources& sources, u64 mask)
      : wave_(wave), instruction_(instruction), semantics_(*instruction.semantics), sources_(sources), mask_(mask) {
    if (mask_ == 0)
      return;
    for (unsigned i = 0; i < kMaxSources && semantics_.sources[i] != Type::None; ++i)
      fetch(i);
    const mc::Modifiers& mods = instruction.mods();
    inputs_.lane = {0,
                    wave.mode.isIeee(),
                    mods.clamp != 0,
                    static_cast<u8>(mods.neg),
                    semantics_.condition,
                    static_cast<u8>(mods.imm),
                    &wave.target};

    const HostRounding rounding(roundingOf(semantics_, wave.mode));
    compute(results_);
    if (followsDenormalMode(semantics_.result) && (flushesOutputs() || mods.clamp || wave.mode.saturatesHalf()))
      finishFloats();
  }

  /// `dword` is the register of the result that is written.
  void commit(unsigned dword = 0) {
    if (semantics_.hasFlag)
      commitFlags(mask_ ? packFlags() & mask_ : 0);
    if (semantics_.result == Type::None || mask_ == 0)
      return;
    u32* lanes = wave_.lanes(instruction_.def(0).code + dword);
    if (instruction_.mods().dpp == mc::Dpp::Sdwa)
      placeField(lanes);
    else if (isHalf(semantics_.result))
      mergeHalf(lanes);
    writeActive(lanes, results_.low);
    if (isWide(semantics_.result))
      writeActive(lanes + wave_.size, results_.high);
  }

  void commitFirstLane() {
    if (semantics_.hasFlag)
      wave_.scc = results_.flags[0];
    else
      wave_.write(instruction_.def(0), results_.low[0] & (isHalf(semantics_.result) ? 0xffff : ~0u));
  }

private:
  void compute(LaneResults& results) const {
    for (size_t first = 0; first < wave_.size; first += kPassLanes)
      semantics_.lanes(inputs_, results, first);
  }

  void commitFlags(u64 flags) {
    if (semantics_.opcode == Opcode::v_div_scale_f64 && wave_.target.has(Feature::DivScaleConditionBug))
      flags = ~flags & mask_;
    wave_.write(instruction_.inst.defs().back(), flags);
    if (instruction_.info->has(trait::WritesExec))
      wave_.write(mc::Operand::of(reg::kExec, wave_.size / 32), flags);
  }

  void fetch(unsigned index) {
    const Source& source = sources_[index];
    if (source.kind == Source::Kind::Vgpr)
      fetchVector(index);
    else if (source.type == Type::Mask)
      fetchMask(index);
    else
      fetchScalar(index);

    if (followsDenormalMode(source.type) && flushesInputs(source.type))
      transformSource(index, [](auto x) { return flushed(x); });
    if (source.type != semantics_.sources[index])
      widenHalves(index);
  }

  [[gnu::noinline]] void widenHalves(unsigned index) {
    inputs_.low[index] = transform(wave_, inputs_.low[index], low_[index],
                                   [](u32 x) { return toBits(static_cast<float>(fromBits<Half>(x))); });
  }

  bool flushesOutputs() const {
    return semantics_.has(quirk::FlushesDenormals) || !wave_.mode.keepsOutputDenormals(semantics_.result == Type::F32);
  }

  bool flushesInputs(Type type) const {
    return semantics_.has(quirk::FlushesDenormals) ||
           (!semantics_.has(quirk::KeepsInputDenormals) && !wave_.mode.keepsInputDenormals(type == Type::F32));
  }

  template <class Function>
  [[gnu::noinline]] void transformSource(unsigned index, Function function) {
    transformFloats(wave_, sources_[index].type, inputs_.low[index], inputs_.high[index], low_[index], high_[index],
                    function);
    inputs_.low[index] = low_[index].data();
    inputs_.high[index] = high_[index].data();
  }

  void fetchVector(unsigned index) {
    const Source& source = sources_[index];
    inputs_.low[index] = wave_.lanes(source.reg);
    inputs_.high[index] = inputs_.low[index] + wave_.size;
    if (source.isModified() || instruction_.mods().dpp != mc::Dpp::None)
      adjustVector(index);
  }

  [[gnu::noinline]] void adjustVector(unsigned index) {
    const Source source = sources_[index];
    const u32 *&low = inputs_.low[index], *&high = inputs_.high[index];
    if (source.isField()) {
      low = transform(wave_, low, low_[index], [source](u32 x) { return source.field(x); });
    } else if (const mc::Dpp dpp = instruction_.mods().dpp;
               index == 0 && dpp != mc::Dpp::None && dpp != mc::Dpp::Sdwa) {
      if (isWide(source.type))
        high = shuffle(high, high_[0]);
      low = shuffle(low, low_[0]);
    }
    if (!source.isModified())
      return;
    const auto modify = [source](u32 x) { return source.modify(x); };
    if (isWide(source.type))
      high = transform(wave_, high, high_[index], modify);
    else
      low = transform(wave_, low, low_[index], modify);
  }

  [[gnu::noinline]] void fetchScalar(unsigned index) {
    const Source& source = sources_[index];
    const u64 value = wave_.read(source);
    const auto broadcast = [&](LaneArray& lanes, u32 bits) {
      forAllLanes(wave_, [&](size_t lane) { lanes[lane] = bits; });
      return lanes.data();
    };
    const auto low = static_cast<u32>(value);
    inputs_.low[index] = broadcast(low_[index], isWide(source.type) ? low : source.modify(source.field(low)));
    inputs_.high[index] = isWide(source.type) ? broadcast(high_[index], source.modify(value >> 32)) : nullptr;
  }

  [[gnu::noinline]] void fetchMask(unsigned index) {
    const u64 mask = wave_.read(sources_[index]);
    for (size_t first = 0; first < wave_.size; first += kPassLanes)
      for (size_t i = 0; i < kPassLanes; ++i)
        low_[index][first + i] = static_cast<u32>(mask >> first) & kLaneBits[i];
    inputs_.low[index] = low_[index].data();
  }

  /// Applies DPP, and disables the lanes that it leaves unwritten.
  const u32* shuffle(const u32* lanes, LaneArray& to) {
    const mc::Modifiers& mods = instruction_.mods();
    const bool isRow16 = mods.dpp == mc::Dpp::Row16;
    const u64 readable = mods.fetchInactive ? wave_.allLanes() : wave_.exec();
    for (unsigned lane = 0; lane < wave_.size; ++lane) {
      const std::optional<unsigned> from = dppSourceLane(wave_.target, mods, lane);
      const bool isValid = from && (readable >> *from & 1);
      to[lane] = isValid ? lanes[*from] : 0;
      const bool isEnabled = (mods.rowMask >> lane / 16 & 1) && (mods.bankMask >> lane / 4 % 4 & 1);
      if (isRow16 && !(isEnabled && (isValid || mods.boundCtrl)))
        mask_ &= ~(u64{1} << lane);
    }
    return to.data();
  }

  template <class Function>
  void transformResult(Function function) {
    transformFloats(wave_, semantics_.result, results_.low.data(), results_.high.data(), results_.low, results_.high,
                    function);
  }

  /// FP16_OVFL turns an overflow into the largest number, as rounding toward zero does, and keeps true infinities.
  void saturateHalves() {
    LaneResults truncated;
    const int rounding = std::fegetround();
    std::fesetround(FE_TOWARDZERO);
    compute(truncated);
    std::fesetround(rounding);
    forAllLanes(wave_, [&](size_t lane) {
      for (const unsigned shift : {0, 16})
        if (isInfinite(fromBits<Half>(results_.low[lane] >> shift)))
          results_.low[lane] ^= (results_.low[lane] ^ truncated.low[lane]) & 0xffffu << shift;
    });
  }

  [[gnu::noinline]] void finishFloats() {
    const Mode mode = wave_.mode;
    const mc::Modifiers& mods = instruction_.mods();
    const bool flushes = flushesOutputs();
    if (mode.saturatesHalf() && (semantics_.result == Type::F16 || semantics_.result == Type::PairF16))
      saturateHalves();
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
      transformResult([clampsNan = mode.clampsNanToZero() || !wave_.target.has(Feature::IeeeMode)]<class T>(T x) {
        if (isNan(x))
          return clampsNan ? T{} : x;
        return isNegative(x) ? T{} : x > 1 ? T(1) : x;
      });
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

  [[gnu::noinline]] void mergeHalf(const u32* old) {
    const bool isHigh = semantics_.has(quirk::HighResult) || instruction_.mods().opSel >> 3;
    const unsigned shift = isHigh ? 16 : 0;
    const u32 kept = !isHigh && semantics_.has(quirk::ClearsHighHalf) ? 0 : 0xffff'0000 >> shift;
    forAllLanes(wave_,
                [&](size_t lane) { results_.low[lane] = (results_.low[lane] & 0xffff) << shift | (old[lane] & kept); });
  }

  [[gnu::noinline]] void placeField(const u32* old) {
    const unsigned unused = mc::sdwa::kUnused.in(instruction_.mods().imm);
    const SdwaField field = sdwaField(mc::sdwa::kResult.in(instruction_.mods().imm));
    const u32 computed = isHalf(semantics_.result) ? 0xffff : ~0u;
    const u32 kept = unused == mc::sdwa::Preserve ? ~(~0u >> (32 - field.width) << field.offset) : 0;
    forAllLanes(wave_, [&](size_t lane) {
      const u32 value = results_.low[lane] & computed;
      const u32 extended = unused == mc::sdwa::SignExtend ? extractField(static_cast<i32>(value), 0, field.width)
                                                          : extractField(value, 0, field.width);
      results_.low[lane] = extended << field.offset | (old[lane] & kept);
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
  const Sources& sources_;
  u64 mask_;
};

/// The dwords that op_sel chooses for one pass. A constant is the low dword of a pair whose high dword is 0.
Sources sourcesOfPass(const Instruction& instruction, unsigned highDwords, unsigned negated) {
  Sources sources = instruction.sources;
  for (unsigned i = 0; i < 3; ++i) {
    if (highDwords >> i & 1) {
      ++sources[i].reg;
      sources[i].constant = 0;
    }
    sources[i].type = sources[0].type;
    sources[i].flip = (negated >> i & 1) << 31;
  }
  return sources;
}

} // namespace

void executeValu(Wave& wave, const Instruction& instruction) { Operation(wave, instruction).commit(); }

void executeOnScalars(Wave& wave, const Instruction& instruction) {
  Operation(wave, instruction, instruction.sources, 1).commitFirstLane();
}

void executeTwoPasses(Wave& wave, const Instruction& instruction) {
  const mc::Modifiers& mods = instruction.mods();
  const Sources first = sourcesOfPass(instruction, mods.opSel, mods.neg);
  // A move takes its first dword from one source and its second from the other, and both by op_sel.
  const Sources second = instruction.opcode() == Opcode::v_pk_mov_b32
                             ? Sources{first[1]}
                             : sourcesOfPass(instruction, mods.opSelHi, mods.abs);
  Operation low(wave, instruction, first, wave.exec());
  Operation high(wave, instruction, second, wave.exec());
  low.commit(0);
  high.commit(1);
}

void executeDual(Wave& wave, const Instruction& instruction) {
  Operation x(wave, instruction);
  Operation y(wave, *instruction.partner);
  x.commit();
  y.commit();
}

} // namespace swell::emu
