// The generic intrinsics that rearrange the elements of vectors, or make and read their masks.
#pragma once

#include "import/Context.h"

namespace llvm {
class CallInst;
} // namespace llvm

namespace swell::import {

/// False if the call is to none of them.
bool lowerVectorIntrinsic(Context& cx, const llvm::CallInst& call);

} // namespace swell::import
