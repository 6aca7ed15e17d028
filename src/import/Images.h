// The llvm.amdgcn.image.* intrinsics, as machine instructions.
//
// An intrinsic's name is its instruction's, then its dimension. The instruction table tells which operands follow.
#pragma once

#include "import/Context.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is not of an image intrinsic.
bool lowerImageIntrinsic(Context& cx, const llvm::CallInst& call);

} // namespace swell::import
