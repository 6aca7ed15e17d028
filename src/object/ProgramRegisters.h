// The registers through which Mesa and PAL launch an entry point, which has no descriptor there.
// Source: AMDGPUUsage, "AMDPAL"; Mesa's register descriptions and ac_binary.c.
#pragma once

#include "ir/Module.h"

#include <vector>

namespace swell::object {

struct ProgramRegister {
  uint32_t address; ///< in bytes
  uint32_t value;
};

/// A kernel or a callable function runs in the compute stage.
inline ir::ShaderStage stageOf(const ir::MachineFunction& function) {
  return function.shader ? function.shader->stage : ir::ShaderStage::Cs;
}

/// In the units of a pixel shader's EXTRA_LDS_SIZE.
unsigned extraLdsBlocks(const ir::MachineFunction& function);

/// An entry point's part of the section .AMDGPU.config.
std::vector<ProgramRegister> mesaRegisters(const ir::MachineFunction& function);

/// The bits that a function adds to the `.registers` of PAL's metadata.
std::vector<ProgramRegister> palRegisters(const ir::MachineFunction& function);

/// The amd_kernel_code_t that comes before a kernel's code for Mesa. It is empty for any other function or loader.
std::vector<uint32_t> kernelHeader(const ir::Module& module, const ir::MachineFunction& function);

} // namespace swell::object
