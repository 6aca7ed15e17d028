// What a kernel's signature, attributes and metadata say about launching it.
#pragma once

#include "ir/Module.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace swell {

/// Offsets in the block after a kernel's explicit arguments.
namespace hidden_argument {
constexpr uint32_t kPrivateBase = 192, kSharedBase = 196, kQueuePointer = 200;
} // namespace hidden_argument

/// Where a kernel finds its arguments, in bytes from the kernarg pointer.
struct KernargLayout {
  struct Slot {
    uint32_t offset;
    uint32_t size; ///< of the value, or of the pointee of a `byref` argument, with padding
  };

  std::vector<Slot> arguments; ///< by argument number
  uint32_t explicitBytes = 0;
  uint32_t alignment = 4;    ///< the largest of any argument. The pointer itself is aligned to at least 16.
  uint32_t hiddenOffset = 0; ///< what llvm.amdgcn.implicitarg.ptr points to

  static KernargLayout of(const llvm::Function& kernel, ir::Abi abi);
};

/// Asking for metadata by a new name writes to the LLVM context. After this, threads may call `describeKernel`.
void registerKernelMetadataKinds(const llvm::Module& module);

/// `inputs` is what the kernel and its callees read. ImplicitArgPtr among them implies KernargPtr, which the caller
/// must have added. `usesDynamicLds` says whether any of them uses an LDS variable of unknown size.
ir::Kernel describeKernel(const llvm::Function& function, const Target& target, const KernargLayout& layout,
                          ir::HiddenInputs inputs, bool usesDynamicLds, unsigned codeObjectVersion);

/// What the attributes of a kernel, or of any other function, promise and ask for. Values that contradict each other
/// or the hardware are ignored, as llc ignores them.
struct LaunchBounds {
  unsigned minGroupLanes = 1;
  unsigned maxGroupLanes = 1024;
  std::optional<ir::Extent> requiredGroupSize;
  unsigned minWaves = 0; ///< per SIMD, from "amdgpu-waves-per-eu"; this and the rest are 0 if not asked for
  unsigned maxWaves = 0;
  unsigned maxVgprs = 0; ///< from "amdgpu-num-vgpr"
  unsigned maxSgprs = 0;

  static LaunchBounds of(const llvm::Function& function, const Target& target);

  /// The highest value of a work-item id.
  unsigned maxItemId(unsigned dimension) const {
    return (requiredGroupSize ? (*requiredGroupSize)[dimension] : maxGroupLanes) - 1;
  }
};

} // namespace swell
