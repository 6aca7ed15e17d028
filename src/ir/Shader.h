// What a graphics driver must know to launch a shader. Source: AMDGPUUsage, "Calling Conventions" and "AMDPAL".
#pragma once

#include <cstdint>

namespace swell::ir {

/// The hardware's stages, in the order of the pipeline.
enum class ShaderStage : uint8_t { Ls, Hs, Es, Gs, Vs, Ps, Cs };

struct Shader {
  ShaderStage stage = ShaderStage::Cs;
  uint16_t sgprs = 0;     ///< that the hardware fills, whether or not the code reads them
  uint16_t vgprs = 0;     ///< likewise
  uint8_t userSgprs = 0;  ///< those of `sgprs` that come before the arguments
  bool hasEpilog = false; ///< it returns values, and so runs on into the code that the driver puts after it
  uint32_t maxGroupLanes = 64;

  // Of compute shaders that hand the wave on to each other.
  bool isChained = false;          ///< another shader jumps to it, and the hardware does not start it
  bool chains = false;             ///< it may jump to another
  bool keepsInactiveLanes = false; ///< the next shader may read lanes that were off when this one began

  // Of a pixel shader. Bit i of a mask is about its i-th argument in VGPRs.
  uint16_t addressedInputs = 0; ///< SPI_PS_INPUT_ADDR: those that have registers
  uint16_t enabledInputs = 0;   ///< SPI_PS_INPUT_ENA: those that the hardware computes
  bool exportsColor = true;
  bool exportsDepth = false;
};

} // namespace swell::ir
