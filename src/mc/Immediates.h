// The fields inside the 16-bit immediates of scalar instructions. Source: "RDNA 3 Instruction Set Architecture", 16.5,
// and LLVM's "AMDGPU Instruction Modifiers".
#pragma once

#include <cstdint>
#include <string_view>

namespace swell::mc {

struct ImmediateField {
  std::string_view name;
  uint8_t low;
  uint8_t width;

  /// In a wait, this value waits for nothing.
  constexpr unsigned max() const { return (1U << width) - 1; }
  constexpr unsigned mask() const { return max() << low; }
  constexpr unsigned in(unsigned imm) const { return imm >> low & max(); }
  constexpr unsigned with(unsigned imm, unsigned value) const { return (imm & ~mask()) | value << low; }
};

namespace waitcnt {
constexpr ImmediateField kVm{"vmcnt", 10, 6}, kExp{"expcnt", 0, 3}, kLgkm{"lgkmcnt", 4, 6};
constexpr unsigned kNoWait = kVm.mask() | kExp.mask() | kLgkm.mask();
} // namespace waitcnt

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
} // namespace hwreg

namespace clause {
constexpr ImmediateField kLengthMinusOne{"length", 0, 6};
} // namespace clause

namespace message {
constexpr unsigned kDeallocVgprs = 3;
} // namespace message

} // namespace swell::mc
