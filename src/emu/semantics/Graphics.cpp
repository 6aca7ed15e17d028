// Exports and pixel interpolation.
// Source: "RDNA 3 Instruction Set Architecture", 12.2 to 12.4 and chapter 14; RDNA 2's VINTRP for older processors.

#include "emu/semantics/Graphics.h"

#include "emu/Wave.h"
#include "emu/semantics/Valu.h"

namespace swell::emu {
namespace {

using enum Opcode;

Pipeline& pipelineOf(const Wave& wave) {
  if (!wave.stage.pipeline)
    fault("unsupported", "a kernel has no exports or attributes");
  return *wave.stage.pipeline;
}

/// Each of the first three is finished by an export with `done`.
enum ExportClass : u8 { Pixels, Positions, Primitives, Parameters };
constexpr std::string_view kExportClasses[] = {"pixel", "position", "primitive"};

ExportClass classOf(unsigned target) {
  constexpr unsigned kFirstPosition = 12, kPrimitive = 20, kFirstParameter = 32;
  if (target >= kFirstParameter)
    return Parameters;
  return target == kPrimitive ? Primitives : target >= kFirstPosition && target < kPrimitive ? Positions : Pixels;
}

void trackExport(Wave& wave, const mc::Modifiers& mods) {
  StageState& stage = wave.stage;
  const ExportClass kind = classOf(mods.imm);
  if ((kind == Pixels) != (stage.stage == Stage::Pixel))
    fault("export", "this stage cannot export to target " + std::to_string(mods.imm));
  if (kind == Parameters)
    return;
  // A mesh shader exports row after row.
  if ((stage.done >> kind & 1) && !mods.rowEnable)
    fault("export", "a " + std::string(kExportClasses[kind]) + " export follows the one with 'done'");
  stage.started |= 1 << kind;
  stage.done |= mods.done << kind;
  if (kind != Pixels)
    return;
  if (wave.target.generation() >= Generation::Gfx11 ? mods.done : mods.validMask()) {
    stage.pipeline->receivePixelMask(stage.wave, wave.exec());
    stage.sentPixelMask = true;
  }
  if (mods.done && !stage.sentPixelMask)
    fault("export", "no pixel export has 'vm'");
}

void exportData(Wave& wave, const Instruction& instruction) {
  Pipeline& pipeline = pipelineOf(wave);
  const mc::Modifiers& mods = instruction.mods();
  const unsigned channels =
      mods.compressed() ? unsigned{(mods.dmask & 3) != 0} | unsigned{mods.dmask >> 2 != 0} << 1 : mods.dmask;
  forEachLane(channels ? wave.allLanes() : 0, [&](unsigned lane) {
    if (!(wave.exec() >> pixelOfExport(mods.imm, lane) & 1))
      return;
    Export data{static_cast<u32>(mods.imm), channels, {}};
    for (unsigned channel = 0; channel < data.data.size(); ++channel)
      if ((channels >> channel & 1) && instruction.source(channel).present())
        data.data[channel] = wave.lanes(instruction.source(channel).code)[lane];
    pipeline.receiveExport(wave.stage.wave, lane, data);
  });
  trackExport(wave, mods);
}

enum Term : u32 { P0, P10, P20 };

/// M0 has the attributes' place in LDS, and above it a bit for each quad after the first that starts a primitive.
u32 attributeOf(Wave& wave, const Instruction& instruction, unsigned lane, u32 term) {
  const u32 m0 = wave.sgprs[reg::kM0], selector = instruction.mods().imm;
  const u32 primitive = std::popcount(extractField(m0, 16, lane / 4));
  return pipelineOf(wave).attribute({(m0 & 0xffff) << 4 | primitive, selector >> 2 & 63, selector & 3, term});
}

u64 wholeQuads(u64 mask) {
  constexpr u64 kFirstLanes = 0x1111'1111'1111'1111;
  return ((mask | mask >> 1 | mask >> 2 | mask >> 3) & kFirstLanes) * 0xf;
}

/// The first three lanes of each quad get the three terms.
void loadParameter(Wave& wave, const Instruction& instruction) {
  forEachLane(wholeQuads(wave.exec()), [&](unsigned lane) {
    wave.lanes(instruction.def(0).code)[lane] = lane % 4 <= P20 ? attributeOf(wave, instruction, lane, lane % 4) : 0;
  });
}

void loadDirect(Wave& wave, const Instruction& instruction) {
  const u32 m0 = wave.sgprs[reg::kM0], address = m0 & 0xffff, bytes = 1 << std::min(m0 >> 16 & 3, 2u);
  if (address + bytes > wave.ldsBytes)
    fault("out-of-range", "a direct load is at offset " + std::to_string(address) + " of LDS");
  u32 value = 0;
  std::memcpy(&value, wave.lds + address, bytes);
  if (m0 >> 18 & 1)
    value = extractField(static_cast<i32>(value), 0, 8 * bytes);
  forEachLane(wholeQuads(wave.exec()), [&](unsigned lane) { wave.lanes(instruction.def(0).code)[lane] = value; });
}

/// From gfx11 the terms are read from the other lanes of the quad, active or not. The first step adds P0, and the
/// second the result of the first.
template <Term Slope, class Parameter, class Addend, class Result>
void interpolateQuads(const LaneInputs& inputs, LaneResults& results, size_t firstLane) {
  for (size_t lane = firstLane; lane < firstLane + 32; ++lane) {
    const size_t quad = lane & ~size_t{3};
    const auto slope = static_cast<float>(fromBits<Parameter>(inputs.low[0][quad + Slope]));
    const auto addend = static_cast<float>(fromBits<Addend>(inputs.low[2][Slope == P10 ? quad + P0 : lane]));
    results.low[lane] = toBits(static_cast<Result>(std::fma(slope, fromBits<float>(inputs.low[1][lane]), addend)));
  }
}

template <Term Slope, class Parameter>
constexpr Semantics quadRow(Opcode opcode, u32 quirks = 0) {
  using Addend = std::conditional_t<Slope == P10, Parameter, float>;
  using Result = std::conditional_t<Slope == P10, float, Parameter>;
  return {.opcode = opcode,
          .execute = executeValu,
          .quirks = quirks,
          .result = kTypeOf<Result>,
          .sources = {kTypeOf<Parameter>, Type::F32, kTypeOf<Addend>},
          .lanes = interpolateQuads<Slope, Parameter, Addend, Result>};
}

/// Before gfx11 an instruction reads its attribute itself.
class DirectLane {
public:
  DirectLane(Wave& wave, const Instruction& instruction, unsigned lane)
      : wave_(wave), instruction_(instruction), lane_(lane) {}

  /// The selector of v_interp_mov_f32 counts P10, P20, P0.
  u32 selected() const { return attributeOf(wave_, instruction_, lane_, ((instruction_.mods().imm >> 8 & 3) + 1) % 3); }
  float term(Term term) const { return settle(fromBits<float>(attributeOf(wave_, instruction_, lane_, term))); }
  float halfTerm(Term term) const { return halfOf(attributeOf(wave_, instruction_, lane_, term)); }
  float source(unsigned index) const {
    return settle(fromBits<float>(instruction_.sources[index].modify(bits(index))));
  }
  float halfSource(unsigned index) const { return halfOf(bits(index)); }

  u32 result(float value) const { return toBits(settle(clamped(value))); }
  u32 halfResult(float value) const { return toBits(Half(clamped(value))); }

private:
  u32 bits(unsigned index) const {
    const Source& source = instruction_.sources[index];
    return source.kind == Source::Kind::Vgpr ? wave_.lanes(source.reg)[lane_] : static_cast<u32>(wave_.read(source));
  }
  float halfOf(u32 pair) const {
    return static_cast<float>(fromBits<Half>(pair >> 16 * (instruction_.mods().imm >> 8 & 1)));
  }
  float settle(float value) const { return wave_.mode.keepsOutputDenormals(true) ? value : flushed(value); }
  float clamped(float value) const {
    return !instruction_.mods().clamp ? value : value > 0 ? std::min(value, 1.0f) : 0;
  }

  Wave& wave_;
  const Instruction& instruction_;
  unsigned lane_;
};

template <class F>
constexpr Semantics directRow(Opcode opcode, F) {
  return {opcode, [](Wave& wave, const Instruction& instruction) {
            forEachLane(wave.exec(), [&](unsigned lane) {
              wave.lanes(instruction.def(0).code)[lane] = F{}(DirectLane(wave, instruction, lane));
            });
          }};
}

constexpr auto kHalfStepTwo = [](DirectLane l) {
  return l.halfResult(std::fma(l.halfTerm(P20), l.source(0), l.source(1)));
};

constexpr Semantics kRows[] = {
    {Opcode::exp, exportData},
    {lds_param_load, loadParameter},
    {lds_direct_load, loadDirect},

    quadRow<P10, float>(v_interp_p10_f32),
    quadRow<P20, float>(v_interp_p2_f32),
    quadRow<P10, Half>(v_interp_p10_f16_f32),
    quadRow<P20, Half>(v_interp_p2_f16_f32),
    quadRow<P10, Half>(v_interp_p10_rtz_f16_f32, quirk::RoundsToZero),
    quadRow<P20, Half>(v_interp_p2_rtz_f16_f32, quirk::RoundsToZero),

    directRow(v_interp_mov_f32, [](DirectLane l) { return l.selected(); }),
    directRow(v_interp_p1_f32, [](DirectLane l) { return l.result(std::fma(l.term(P10), l.source(0), l.term(P0))); }),
    directRow(v_interp_p2_attr_f32,
              [](DirectLane l) { return l.result(std::fma(l.term(P20), l.source(0), l.source(1))); }),
    directRow(v_interp_p1ll_f16,
              [](DirectLane l) { return l.result(std::fma(l.halfTerm(P10), l.source(0), l.halfTerm(P0))); }),
    directRow(v_interp_p1lv_f16,
              [](DirectLane l) { return l.result(std::fma(l.halfTerm(P10), l.source(0), l.halfSource(1))); }),
    directRow(v_interp_p2_f16, kHalfStepTwo),
    directRow(v_interp_p2_legacy_f16, kHalfStepTwo),
};

} // namespace

void checkExportsDone(const Wave& wave) {
  if (const unsigned open = wave.stage.started & ~wave.stage.done)
    fault("export",
          "the wave ends, and no " + std::string(kExportClasses[std::countr_zero(open)]) + " export has had 'done'");
}

std::optional<Semantics> graphicsSemantics(Opcode opcode) { return findRow(kRows, opcode); }

} // namespace swell::emu
