// The 64 bytes from which the hardware launches a kernel. Source: AMDGPUUsage, "Kernel Descriptor".
#pragma once

#include "ir/Module.h"

#include <llvm/Support/AMDHSAKernelDescriptor.h>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace swell::object {

/// The distance to the code is left 0, for a relocation.
llvm::amdhsa::kernel_descriptor_t encodeDescriptor(const ir::MachineFunction& function, uint64_t codeBytes);

/// The lines between .amdhsa_kernel and .end_amdhsa_kernel.
void printDescriptor(const ir::Module& module, const ir::MachineFunction& function, uint64_t codeBytes,
                     llvm::raw_ostream& out);

} // namespace swell::object
