// The 64 bytes from which the hardware launches a kernel. Source: AMDGPUUsage, "Kernel Descriptor".
#pragma once

#include "ir/Module.h"

#include <llvm/Support/AMDHSAKernelDescriptor.h>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace swell::object {

/// The registers that a wave of this kernel must have: those that its code uses and those that the hardware fills.
struct RegisterCounts {
  unsigned vgprs;
  unsigned sgprs; ///< without VCC

  static RegisterCounts of(const ir::MachineFunction& function);
};

/// The hardware has no limit on waves other than their registers, so a kernel that wants few claims more than it uses.
unsigned allocatedVgprs(const ir::MachineFunction& function);

/// The distance to the code is left 0, for a relocation.
llvm::amdhsa::kernel_descriptor_t encodeDescriptor(const ir::MachineFunction& function, uint64_t codeBytes);

/// The lines between .amdhsa_kernel and .end_amdhsa_kernel.
void printDescriptor(const ir::MachineFunction& function, uint64_t codeBytes, llvm::raw_ostream& out);

} // namespace swell::object
