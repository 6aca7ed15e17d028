// The last operand of the intrinsics that access buffers and images. Source: LLVM's IntrinsicsAMDGPU.td.
#pragma once

#include "mc/Inst.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {

struct CachePolicy {
  mc::Modifiers mods; ///< as the target encodes them
  bool isSwizzled = false;
  bool isVolatile = false;

  static CachePolicy of(const Target& target, const llvm::CallInst& call) {
    constexpr uint32_t kGlc = 1, kSlc = 2, kDlc = 4, kSwizzled = 8, kSc1 = 16, kVolatile = 1U << 31;
    constexpr uint32_t kHintMask = 7, kScopeShift = 3, kScopeMask = 3, kSwizzledAfterScope = 64;
    const uint64_t bits = llvm::cast<llvm::ConstantInt>(call.getArgOperand(call.arg_size() - 1))->getZExtValue();
    const bool hasHints = target.has(Feature::TemporalHints);
    CachePolicy policy{.isSwizzled = (bits & (hasHints ? kSwizzledAfterScope : kSwizzled)) != 0,
                       .isVolatile = (bits & kVolatile) != 0};
    if (hasHints) {
      // A load's last hint is reserved.
      const bool isReserved = (bits & kHintMask) == kHintMask && call.onlyReadsMemory();
      policy.mods.setTemporalHint(isReserved ? 0 : bits & kHintMask);
      policy.mods.setScope(static_cast<mc::CacheScope>(bits >> kScopeShift & kScopeMask));
    } else {
      // The third bit is sc1 or scc on CDNA, and dlc on RDNA.
      const uint32_t third = target.has(Feature::UnifiedVgprFile) ? kSc1 : target.has(Feature::Wave32) ? kDlc : 0;
      policy.mods = {.glc = (bits & kGlc) != 0, .slc = (bits & kSlc) != 0, .dlc = (bits & third) != 0};
    }
    return policy;
  }
};

} // namespace swell::import
