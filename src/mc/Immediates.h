// The fields inside `Modifiers::imm`. Source: "RDNA 3 Instruction Set Architecture", 16.5,
// and LLVM's "AMDGPU Instruction Modifiers".
#pragma once

#include "target/Target.h"

#include <cstdint>
#include <string_view>

namespace swell::mc {

struct ImmediateField {
  std::string_view name;
  uint8_t low;
  uint8_t width;
  uint8_t upperLow = 0, upperWidth = 0; ///< further bits, if the field has grown into a second place

  /// In a wait, this value waits for nothing.
  constexpr unsigned max() const { return (1U << (width + upperWidth)) - 1; }
  constexpr unsigned mask() const { return placed(max()); }
  constexpr unsigned in(unsigned imm) const { return (imm >> low & lowerMax()) | (imm >> upperLow << width & max()); }
  constexpr unsigned with(unsigned imm, unsigned value) const { return (imm & ~mask()) | placed(value); }

private:
  constexpr unsigned lowerMax() const { return (1U << width) - 1; }
  constexpr unsigned placed(unsigned value) const {
    return upperWidth == 0 ? value << low : (value & lowerMax()) << low | value >> width << upperLow;
  }
};

namespace waitcnt {
/// Those of gfx11.
constexpr ImmediateField kVm{"vmcnt", 10, 6}, kExp{"expcnt", 0, 3}, kLgkm{"lgkmcnt", 4, 6};
constexpr unsigned kNoWait = kVm.mask() | kExp.mask() | kLgkm.mask();

struct Counters {
  ImmediateField vm, exp, lgkm;

  constexpr unsigned noWait() const { return vm.mask() | exp.mask() | lgkm.mask(); }
};

constexpr Counters countersOf(Generation generation) {
  if (generation >= Generation::Gfx11)
    return {kVm, kExp, kLgkm};
  return {.vm = generation >= Generation::Gfx9 ? ImmediateField{kVm.name, 0, 4, 14, 2} : ImmediateField{kVm.name, 0, 4},
          .exp = {kExp.name, 4, 3},
          .lgkm = {kLgkm.name, 8, static_cast<uint8_t>(generation == Generation::Gfx10 ? 6 : 4)}};
}
} // namespace waitcnt

/// gfx12's waits take a plain count, except the two that wait for LDS as well.
namespace split_wait {
constexpr unsigned kMaxLoads = 63, kMaxStores = 63, kMaxSamples = 63, kMaxDs = 63, kMaxKm = 31, kMaxBvh = 7,
                   kMaxExports = 7;
constexpr ImmediateField kLoadsOrStores{"count", 8, 6}, kDs{"dscnt", 0, 6};
} // namespace split_wait

namespace depctr {
constexpr ImmediateField kHoldCount{"depctr_hold_cnt", 7, 1}, kSaSdst{"depctr_sa_sdst", 0, 1};
constexpr ImmediateField kVaVdst{"depctr_va_vdst", 12, 4}, kVaSdst{"depctr_va_sdst", 9, 3};
constexpr ImmediateField kVaSsrc{"depctr_va_ssrc", 8, 1}, kVaVcc{"depctr_va_vcc", 1, 1};
constexpr ImmediateField kVmVsrc{"depctr_vm_vsrc", 2, 3};
constexpr unsigned kNoWait = kHoldCount.mask() | kSaSdst.mask() | kVaVdst.mask() | kVaSdst.mask() | kVaSsrc.mask() |
                             kVaVcc.mask() | kVmVsrc.mask();
} // namespace depctr

namespace delay_alu {
constexpr ImmediateField kFirst{"instid0", 0, 4}, kSkip{"instskip", 4, 3}, kSecond{"instid1", 7, 4};
} // namespace delay_alu

namespace hwreg {
constexpr ImmediateField kId{"id", 0, 6}, kOffset{"offset", 6, 5}, kSizeMinusOne{"size", 11, 5};
constexpr unsigned kMode = 1, kStatus = 2, kTrapStatus = 3, kApertureBases = 15, kFlatScratchLo = 20,
                   kFlatScratchHi = 21;
constexpr unsigned kShaderCycles = 29, kShaderCyclesHi = 30;

constexpr unsigned bits(unsigned id, unsigned offset = 0, unsigned size = 32) {
  return kSizeMinusOne.with(kOffset.with(id, offset), size - 1);
}
} // namespace hwreg

namespace clause {
constexpr ImmediateField kLengthMinusOne{"length", 0, 6};
} // namespace clause

namespace message {
constexpr unsigned kDeallocVgprs = 3;
/// Before gfx11.
constexpr ImmediateField kId{"id", 0, 4}, kOperation{"operation", 4, 3}, kStream{"stream", 8, 2};
} // namespace message

/// With `Dpp::Sdwa`. Fields for a result or a source that the instruction lacks are ignored, and decode as in `kWhole`.
namespace sdwa {
enum Selection : uint8_t { Byte0, Byte1, Byte2, Byte3, Word0, Word1, Dword };
/// What becomes of the rest of the result.
enum Unused : uint8_t { Pad, SignExtend, Preserve };

constexpr ImmediateField kResult{"dst_sel", 0, 3}, kUnused{"dst_unused", 3, 2};
constexpr ImmediateField kSource[] = {{"src0_sel", 5, 3}, {"src1_sel", 9, 3}};
constexpr ImmediateField kSignExtend[] = {{"sext", 8, 1}, {"sext", 12, 1}};
constexpr unsigned kWhole = kResult.with(0, Dword) | kSource[0].with(0, Dword) | kSource[1].with(0, Dword);
} // namespace sdwa

/// Where gfx942 has neg in the place of blgp, which is in the f64 instructions, that is `Modifiers::neg`.
namespace mfma {
constexpr ImmediateField kCbsz{"cbsz", 0, 3}, kAbid{"abid", 3, 4}, kBlgp{"blgp", 7, 3};
} // namespace mfma

/// Of lds_param_load, and with `trait::Attribute`. The parameter is v_interp_mov_f32's: P10, P20 or P0.
namespace attribute {
constexpr ImmediateField kChannel{"channel", 0, 2}, kNumber{"attr", 2, 6}, kHigh{"high", 8, 1}, kParameter{"p", 8, 2};
constexpr unsigned kLast = 32;
} // namespace attribute

/// Values of `Modifiers::temporalHint`. An atomic's are bits, and the encoder sets the first.
namespace temporal_hint {
constexpr unsigned kRegular = 0, kNonTemporal = 1, kHighTemporal = 2, kLastUse = 3;
constexpr unsigned kAtomicReturn = 1, kAtomicNonTemporal = 2, kAtomicCascade = 4;
} // namespace temporal_hint

} // namespace swell::mc
