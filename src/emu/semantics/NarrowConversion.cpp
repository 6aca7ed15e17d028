// Conversions to and from fp8, fp6 and fp4, and those with stochastic rounding. The mnemonic says it all:
// v_cvt[_scalef32][_sr][_pk|_pk32|_2xpk16]_TO_FROM. The sources are the values, the noise and the scale.
// Source: "CDNA 4 Instruction Set Architecture", 7.3, and RDNA 4's, 7.6.

#include "emu/Wave.h"
#include "emu/semantics/SmallFloat.h"

namespace swell::emu {
namespace {

using enum MatrixElement;

struct ElementName {
  std::string_view name;
  MatrixElement element;
  Type single = Type::B32; ///< of a source that holds one
  Type pair = Type::B32;
};

constexpr ElementName kElements[] = {
    {"_f32", F32, Type::F32, Type::F32},
    {"_f16", F16, Type::F16, Type::PairF16},
    {"_bf16", Bf16, Type::Bf16, Type::PairBf16},
    {"_fp8", Fp8},
    {"_bf8", Bf8},
    {"_fp6", Fp6},
    {"_bf6", Bf6},
    {"_fp4", Fp4},
};

const ElementName* consumeElement(std::string_view& name) {
  const ElementName* found =
      std::ranges::find_if(kElements, [&](const ElementName& element) { return name.ends_with(element.name); });
  if (found == std::end(kElements))
    return nullptr;
  name.remove_suffix(found->name.size());
  return found;
}

struct Conversion {
  static std::optional<Conversion> parse(std::string_view name) {
    const ElementName *from = name.starts_with("v_cvt_") ? consumeElement(name) : nullptr,
                      *to = from ? consumeElement(name) : nullptr;
    const auto has = [&](std::string_view word) { return name.find(word) != std::string_view::npos; };
    if (!to || (bitsOf(from->element) > 8 && bitsOf(to->element) > 8 && !has("_sr")))
      return std::nullopt;
    const unsigned count = has("pk32") || has("2xpk16") ? 32 : has("_pk") ? 2 : 1;
    const bool interleaves = from->element == F32 && count > 1 && !has("_sr");
    return Conversion{from, to, count, interleaves ? 2u : 1u, has("_sr"), has("_scalef32")};
  }

  const ElementName* from;
  const ElementName* to;
  unsigned count;
  unsigned valueSources;
  bool isStochastic;
  bool isScaled;
};

class Converter {
public:
  Converter(Wave& wave, const Instruction& instruction)
      : wave_(wave), instruction_(instruction), conversion_(*Conversion::parse(instruction.info->name)),
        from_(SmallFloat::of(conversion_.from->element, wave.target.has(Feature::OcpFp8))),
        to_(SmallFloat::of(conversion_.to->element, wave.target.has(Feature::OcpFp8))) {}

  void run(unsigned lane) const {
    const double scale =
        conversion_.isScaled
            ? blockScale(word(conversion_.valueSources + conversion_.isStochastic, 0, lane) >> 23 & 0xff)
            : 1;
    SmallFloat::Rounding rounding{.saturates = wave_.mode.saturatesHalf() && to_.bits() < 32};
    if (conversion_.isStochastic)
      rounding.noise = word(1, 0, lane);

    std::array<u32, 33> result{};
    const unsigned first = resultOffset();
    if (conversion_.count * to_.bits() < 32)
      result[0] =
          wave_.lanes(instruction_.def(0).code)[lane] & ~(((1u << conversion_.count * to_.bits()) - 1) << first);
    for (unsigned i = 0; i < conversion_.count; ++i) {
      const double value = from_.decode(code(i, lane));
      const unsigned offset = first + i * to_.bits();
      const u64 bits = u64{to_.encode(to_.bits() < from_.bits() ? value / scale : value * scale, rounding)}
                       << offset % 32;
      result[offset / 32] |= static_cast<u32>(bits);
      result[offset / 32 + 1] |= static_cast<u32>(bits >> 32);
      if (rounding.noise)
        rounding.noise = nextRandom(*rounding.noise);
    }
    for (unsigned i = 0; i < instruction_.def(0).dwords; ++i)
      wave_.lanes(instruction_.def(0).code + i)[lane] = result[i];
  }

private:
  u32 word(unsigned index, unsigned dword, unsigned lane) const {
    const Source& source = instruction_.sources[index];
    const u32 bits = source.kind == Source::Kind::Vgpr ? wave_.lanes(source.reg + dword)[lane]
                                                       : wave_.read(source) >> 32 * (dword % 2);
    return source.type == Type::B32 ? source.field(bits) : (bits & source.keep) ^ source.flip;
  }

  u32 code(unsigned element, unsigned lane) const {
    const unsigned index = element % conversion_.valueSources;
    const unsigned offset = sourceOffset() + element / conversion_.valueSources * from_.bits();
    const u64 next = offset % 32 + from_.bits() > 32 ? word(index, offset / 32 + 1, lane) : 0;
    const auto bits = static_cast<u32>((next << 32 | word(index, offset / 32, lane)) >> offset % 32);
    return from_.bits() == 32 && !wave_.mode.keepsInputDenormals(true) ? toBits(flushed(fromBits<float>(bits))) : bits;
  }

  /// op_sel chooses a byte or a half of a narrow source. For a byte, gfx12 has the two bits the other way round.
  unsigned sourceOffset() const {
    const unsigned width = conversion_.count * from_.bits(), opSel = instruction_.mods().opSel;
    if (from_.bits() > 8 || width > 16)
      return 0;
    return width == 16 ? 16 * (opSel & 1)
                       : 8 * (wave_.target.isIn(isa::Gfx12) ? (opSel & 1) << 1 | (opSel >> 1 & 1) : opSel & 3);
  }

  unsigned resultOffset() const {
    const unsigned width = conversion_.count * to_.bits(), opSel = instruction_.mods().opSel;
    return width == 8 ? 8 * (opSel >> 2) : width == 16 ? 16 * (opSel >> 3) : 0;
  }

  Wave& wave_;
  const Instruction& instruction_;
  Conversion conversion_;
  SmallFloat from_;
  SmallFloat to_;
};

void convert(Wave& wave, const Instruction& instruction) {
  const Converter converter(wave, instruction);
  if (instruction.mods().dpp == mc::Dpp::Row16 || instruction.mods().dpp == mc::Dpp::Lanes8 ||
      instruction.mods().omod || instruction.mods().clamp)
    fault("unsupported", "DPP, omod and clamp on a conversion of narrow floats are not emulated");
  forEachLane(wave.exec(), [&](unsigned lane) { converter.run(lane); });
}

} // namespace

std::optional<Semantics> narrowConversionSemantics(Opcode opcode) {
  const std::optional<Conversion> conversion = Conversion::parse(infoOf(opcode).name);
  if (!conversion)
    return std::nullopt;
  Semantics semantics{.opcode = opcode, .execute = convert};
  semantics.sources.fill(Type::B32);
  std::fill_n(semantics.sources.begin(), conversion->valueSources,
              conversion->count == 1 ? conversion->from->single : conversion->from->pair);
  if (conversion->isScaled)
    semantics.sources[conversion->valueSources + conversion->isStochastic] = Type::F32;
  return semantics;
}

} // namespace swell::emu
