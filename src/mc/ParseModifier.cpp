// The named modifiers of vector and memory instructions. Whether the instruction takes one is left to the encoder.
#include "mc/Arguments.h"
#include "mc/Operands.h"
#include "mc/Syntax.h"

#include <algorithm>

namespace swell::mc {
namespace {

using Formats = uint32_t;
constexpr Formats of(auto... formats) { return ((1U << static_cast<unsigned>(formats)) | ...); }

using enum Format;
constexpr Formats kValu = of(Vop1, Vop2, Vopc, Vop3, Vop3p, Vinterp), kBuffers = of(Mubuf, Mtbuf);
constexpr Formats kCached = kBuffers | of(Smem, Mimg, Flat, Global, Scratch);

/// A flag, or a number if it has a `max`. Formats keep apart those that share their bits.
struct Plain {
  std::string_view name;
  Formats formats;
  void (*set)(Modifiers&, unsigned);
  unsigned max = 0;
};

#define SWELL_SETS(field) [](Modifiers& mods, unsigned value) { mods.field = value; }
constexpr Plain kPlain[] = {
    // clang-format off
    {"clamp",        kValu,               SWELL_SETS(clamp)},
    {"gds",          of(Ds),              SWELL_SETS(gds)},
    {"offen",        kBuffers,            SWELL_SETS(offen)},
    {"idxen",        kBuffers,            SWELL_SETS(idxen)},
    {"addr64",       kBuffers,            [](Modifiers& mods, unsigned) { mods.setAddr64(true); }},
    {"tfe",          kBuffers | of(Mimg), SWELL_SETS(tfe)},
    {"format",       of(Mtbuf),           SWELL_SETS(format), 127},
    {"dmask",        of(Mimg),            SWELL_SETS(dmask), 15},
    {"unorm",        of(Mimg),            SWELL_SETS(unorm)},
    {"r128",         of(Mimg),            SWELL_SETS(r128)},
    {"a16",          of(Mimg),            SWELL_SETS(a16)},
    {"d16",          of(Mimg),            SWELL_SETS(d16)},
    {"lwe",          of(Mimg),            SWELL_SETS(lwe)},
    {"done",         of(Exp),             SWELL_SETS(done)},
    {"row_en",       of(Exp),             SWELL_SETS(rowEnable)},
    {"compr",        of(Exp),             [](Modifiers& mods, unsigned) { mods.setCompressed(true); }},
    {"vm",           of(Exp),             [](Modifiers& mods, unsigned) { mods.setValidMask(true); }},
    {"wait_exp",     of(Vinterp),         SWELL_SETS(wait), 7},
    {"wait_vdst",    of(LdsDir),          SWELL_SETS(wait), 15},
    {"wait_va_vdst", of(LdsDir),          SWELL_SETS(wait), 15},
    {"wait_vm_vsrc", of(LdsDir),          [](Modifiers& mods, unsigned value) { mods.setSkipsVmemWait(value); }, 1},
    {"row_mask",     kValu,               SWELL_SETS(rowMask), 15},
    {"bank_mask",    kValu,               SWELL_SETS(bankMask), 15},
    {"index_key",    of(Vop3p),           SWELL_SETS(opSel), 3},
    // clang-format on
};
#undef SWELL_SETS

class ModifierReader {
public:
  ModifierReader(const Target& target, Opcode opcode, const Scanner& in, Arguments& arguments)
      : target_(target), opcode_(opcode), info_(infoOf(target, opcode)), in_(in), column_(in_.column()),
        name_(in_.word()), arguments_(arguments), mods_(arguments.mods) {}

  /// Where the modifier ends, if it is one.
  std::optional<Scanner> run() {
    if (name_.empty())
      return std::nullopt;
    const bool known = readPlain() || (info_.isValu() ? readPacked() || readDpp() || readSdwa() || readValu()
                                                      : readPolicy() || readOffset() || readMemory());
    if (!known && in_.peek() == ':' && !Scanner(in_).accept("::"))
      throw ParseError{column_, "the instruction has no modifier '" + std::string(name_) + "'"};
    return known ? std::optional(in_) : std::nullopt;
  }

private:
  /// Whether the modifier has this name, in which case a value must follow.
  bool is(std::string_view name) {
    if (name_ == name)
      in_.expect(":");
    return name_ == name;
  }

  /// "[a,b,...]" of at least `least` and at most `most` values of `width` bits.
  unsigned list(unsigned least, unsigned most, unsigned width = 1) {
    in_.expect("[");
    unsigned bits = 0, count = 0;
    do
      bits |= in_.expression(0, (1 << width) - 1) << width * count++;
    while (count < most && in_.accept(","));
    if (count < least)
      in_.expect(",");
    in_.expect("]");
    return bits;
  }

  bool readField(const ImmediateField& field) {
    if (is(field.name))
      mods_.imm = field.with(mods_.imm, in_.expression(0, field.max()));
    return name_ == field.name;
  }

  bool readPlain() {
    const Plain* plain = std::ranges::find(kPlain, name_, &Plain::name);
    if (plain == std::end(kPlain) || !(plain->formats & of(info_.format)))
      return false;
    plain->set(mods_, plain->max != 0 && is(plain->name) ? in_.expression(0, plain->max) : 1);
    return true;
  }

  bool readPacked() {
    constexpr unsigned kThirdHighHalf = 4;
    if (info_.format != Vop3p)
      return false;
    if (is("op_sel"))
      mods_.opSel = list(1, 3);
    else if (is("op_sel_hi"))
      mods_.opSelHi = list(1, 3) | (info_.numSources == 2 ? kThirdHighHalf : 0);
    else if (is(info_.isMfma() ? "neg" : "neg_lo"))
      mods_.neg = list(1, 3);
    else if (is("neg_hi"))
      mods_.abs = list(1, 3);
    else
      return info_.isMfma() && (readField(mfma::kCbsz) || readField(mfma::kAbid) || readField(mfma::kBlgp));
    return true;
  }

  void setDppControl(Dpp kind, unsigned control) {
    constexpr unsigned kAllRowsOrBanks = 0xf;
    if (mods_.dpp != Dpp::None || mods_.rowMask != 0 || mods_.bankMask != 0)
      throw ParseError{column_, "a DPP control must come first, and only once"};
    mods_.dpp = kind;
    mods_.imm = control;
    mods_.rowMask = mods_.bankMask = kind == Dpp::Row16 ? kAllRowsOrBanks : 0;
  }

  bool readRowControl() {
    const auto hasName = [&](const NamedRange& range) {
      return range.prefix.substr(0, range.prefix.find(':')) == name_ && target_.isIn(range.sets);
    };
    if (std::ranges::none_of(kDppControls, hasName))
      return false;
    const bool hasValue = in_.accept(":");
    const int64_t value = hasValue ? in_.expression(0, 31) : 0;
    const std::string whole = std::string(name_) + (hasValue ? ":" + std::to_string(value) : "");
    for (const NamedRange& range : kDppControls) {
      const bool isRun = range.first != range.last && hasValue;
      if (hasName(range) &&
          (isRun ? range.base + value >= range.first && range.base + value <= range.last : range.prefix == whole))
        return setDppControl(Dpp::Row16, isRun ? range.base + value : range.first), true;
    }
    throw ParseError{column_, "there is no DPP control '" + whole + "'"};
  }

  bool readDpp() {
    if (isPermlaneSwap(opcode_) && (is("fi") || is("bound_ctrl")))
      mods_.opSel |= name_ == "fi" ? in_.expression(0, 1) : (in_.expression(0, 1), 2);
    else if (is("quad_perm"))
      setDppControl(Dpp::Row16, list(4, 4, 2));
    else if (is("dpp8"))
      setDppControl(Dpp::Lanes8, list(8, 8, 3));
    else if (is("bound_ctrl")) // before gfx11, 0 means the same as 1
      mods_.boundCtrl = in_.expression(0, 1) != 0 || target_.isIn(isa::Before11);
    else if (is("fi"))
      mods_.fetchInactive = in_.expression(0, 1);
    else
      return name_.size() > 4 && readRowControl();
    return true;
  }

  bool readSdwa() {
    using namespace sdwa;
    for (const ImmediateField* field : {&kResult, &kUnused, &kSource[0], &kSource[1]}) {
      if (!(field->mask() & sdwaMaskOf(info_)) || !is(field->name))
        continue;
      startSdwa(target_, opcode_, mods_);
      mods_.imm =
          field->with(mods_.imm, field == &kUnused ? expectOneOf(in_, kSdwaUnused) : expectOneOf(in_, kSdwaSelections));
      return true;
    }
    return false;
  }

  bool readValu() {
    if (is("op_sel")) {
      const unsigned bits = list(1, 4), place = std::min(resultPlaceInOpSel(info_), 3U);
      const bool isRaw = info_.selectors != 0 && info_.has(trait::CrossLane);
      mods_.opSel |= isRaw ? bits : (bits & ((1U << place) - 1)) | (bits >> place & 1) * kResultOpSel;
    } else if (is("mul") || is("div")) {
      const int64_t factor = in_.expression(1, name_ == "mul" ? 4 : 2);
      if (factor == 3)
        throw ParseError{column_, "the factor must be 1, 2 or 4"};
      mods_.omod = name_ == "mul" ? factor / 2 : factor / 2 * 3;
    } else if (hasByteSelect(target_, info_) && is("byte_sel")) {
      mods_.opSel = opSelForByte(info_, in_.expression(0, 3));
    } else if (info_.has(trait::Immediate) && is("bitop3")) {
      mods_.imm = in_.expression(0, UINT8_MAX);
    } else if (info_.has(trait::Attribute) && info_.format == Vop3 && name_ == attribute::kHigh.name) {
      mods_.imm |= attribute::kHigh.mask();
    } else {
      return false;
    }
    return true;
  }

  bool readPolicy() {
    if (!(kCached & of(info_.format)))
      return false;
    if (!target_.has(Feature::TemporalHints)) {
      const std::array<std::string_view, 3> names = cacheBitNames(target_, info_);
      const auto found = std::ranges::find(names, name_);
      if (found != names.end())
        mods_.setTemporalHint(mods_.temporalHint() | 1 << (found - names.begin()));
      return found != names.end();
    }
    if (is("scope"))
      mods_.setScope(static_cast<CacheScope>(expectOneOf(in_, kScopes)));
    else if (!is("th"))
      return false;
    else if (const std::string_view hint = in_.peekWord(); hint == bypassHintOf(info_) || hint == "TH_DEFAULT")
      mods_.setTemporalHint(in_.word() == "TH_DEFAULT" ? temporal_hint::kRegular : temporal_hint::kLastUse);
    else
      mods_.setTemporalHint(expectOneOf(in_, temporalHintsOf(info_)));
    return true;
  }

  bool readOffset() {
    if (info_.has(trait::TwoOffsets))
      return readField({"offset0", 0, 8}) || readField({"offset1", 8, 8});
    if (info_.format == Exp || info_.format == LdsDir || !is("offset"))
      return false;
    const std::optional<unsigned> swizzle = opcode_ == Opcode::ds_swizzle_b32 ? acceptSwizzle(in_) : std::nullopt;
    const ImmediateRange range = offsetRangeOf(target_, opcode_);
    mods_.imm = swizzle ? *swizzle : in_.expression(range.min, range.max);
    return true;
  }

  bool readMemory() {
    constexpr std::string_view kDimensionPrefix = "SQ_RSRC_IMG_";
    constexpr unsigned kArrayOf1d = 4;
    if (name_ == "lds") {
      arguments_.toLds = true;
    } else if (info_.format == Mimg && target_.isIn(isa::Gcn) && name_ == "da") {
      mods_.dim = kArrayOf1d;
    } else if (info_.format == Mimg && target_.isIn(isa::Rdna) && is("dim")) {
      in_.accept(kDimensionPrefix);
      mods_.dim = expectOneOf(in_, kDimensions);
    } else {
      return false;
    }
    return true;
  }

  const Target& target_;
  const Opcode opcode_;
  const InstructionInfo& info_;
  Scanner in_;
  const unsigned column_;
  const std::string_view name_;
  Arguments& arguments_;
  Modifiers& mods_;
};

} // namespace

void startSdwa(const Target& target, Opcode opcode, Modifiers& mods) {
  if (mods.dpp == Dpp::Sdwa)
    return;
  const bool hasResult = infoOf(target, opcode).format != Vopc && !isFp8Source(opcode);
  mods.dpp = Dpp::Sdwa;
  mods.imm = sdwa::kUnused.with(sdwa::kWhole, hasResult ? sdwa::Preserve : sdwa::Pad);
}

bool acceptModifier(const Target& target, Opcode opcode, Scanner& in, Arguments& arguments) {
  const std::optional<Scanner> after = ModifierReader(target, opcode, in, arguments).run();
  in = after.value_or(in);
  return after.has_value();
}

} // namespace swell::mc
