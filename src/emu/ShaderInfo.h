// Reading what an object for Mesa or PAL says about its shaders.
#pragma once

#include "emu/CodeObject.h"

namespace swell::emu {

/// The blocks of .AMDGPU.config, without names. They are in the order of the functions that they describe.
std::vector<Shader> readMesaConfig(std::span<const uint8_t> section, const Processor& processor);

/// The hardware stages of PAL's metadata, in version 2 or 3.
std::vector<Shader> readPalMetadata(std::string_view note);

/// Leaves the entry point unset.
Kernel describeShader(const Shader& shader, const Target& target);

} // namespace swell::emu
