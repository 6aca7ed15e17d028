#include "object/ProgramRegisters.h"

#include "object/Descriptor.h"
#include "object/RegisterCounts.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/TargetParser/TargetParser.h>

#include <algorithm>

namespace swell::object {
namespace {

using ir::ShaderStage;

constexpr uint32_t kComputeScratch = 0xb860, kGraphicsScratch = 0x286e8;
constexpr uint32_t kPixelInputsEnabled = 0x286cc, kPixelInputsAddressed = 0x286d0;
constexpr uint32_t kStagesEnabled = 0x28b54, kPixelControl = 0x286d8, kDispatchInitiator = 0xb800;
/// Not registers: Mesa reports them in its statistics.
constexpr uint32_t kSpilledSgprs = 4, kSpilledVgprs = 8;

/// Each mask is 0 if the stage has no such bit. RSRC2 follows RSRC1.
struct Stage {
  uint32_t rsrc1;
  uint32_t memoryOrdered, workGroupProcessor, forwardProgress; ///< in RSRC1
  ProgramRegister wave32;
};

/// By ir::ShaderStage.
constexpr Stage kStages[] = {
    // clang-format off
    {0xb528},
    {0xb428, 1U << 24, 1U << 26, 0,        {kStagesEnabled, 1U << 21}},
    {0xb328},
    {0xb228, 1U << 25, 1U << 27, 0,        {kStagesEnabled, 1U << 22}},
    {0xb128, 1U << 27, 0,        0,        {kStagesEnabled, 1U << 23}},
    {0xb028, 1U << 25, 0,        0,        {kPixelControl, 1U << 15}},
    {0xb848, 1U << 30, 1U << 29, 1U << 31, {kDispatchInitiator, 1U << 15}},
    // clang-format on
};

const Stage& registersOf(const ir::MachineFunction& function) {
  return kStages[static_cast<size_t>(stageOf(function))];
}

uint32_t registerFields(const ir::MachineFunction& function) {
  constexpr unsigned kSgprsShift = 6;
  const auto counts = RegisterCounts::of(function);
  return counts.vgprBlocks | counts.sgprBlocks << kSgprsShift;
}

uint32_t rsrc1Of(const ir::MachineFunction& function) {
  constexpr uint32_t kDenormals32 = 3 << 16, kDenormals16And64 = 3 << 18, kDx10Clamp = 1 << 21, kIeee = 1 << 23;
  if (function.kernel)
    return encodeDescriptor(function, 0).compute_pgm_rsrc1;
  const Target& target = function.target;
  const ir::FloatMode mode = function.floatMode;
  const Stage& stage = registersOf(function);
  uint32_t value = registerFields(function) | (mode.denormals32 ? kDenormals32 : 0) |
                   (mode.denormals16And64 ? kDenormals16And64 : 0);
  if (target.has(Feature::IeeeMode))
    value |= (mode.dx10Clamp ? kDx10Clamp : 0) | (mode.ieee ? kIeee : 0);
  if (target.has(Feature::Wave32))
    value |= stage.memoryOrdered | stage.forwardProgress | (target.has(Feature::CuMode) ? 0 : stage.workGroupProcessor);
  return value;
}

unsigned ldsBlocks(const ir::MachineFunction& function) {
  const uint32_t most = function.target.processor->ldsBytes;
  return llvm::divideCeil(function.resources.ldsBytes, most <= 32768 ? 256U : most <= 65536 ? 512U : 1280U);
}

uint32_t computeRsrc2Of(const ir::MachineFunction& function) {
  constexpr unsigned kUserSgprsShift = 1, kLdsShift = 15;
  const unsigned userSgprs = function.shader ? function.shader->userSgprs : 0;
  const uint32_t inputs = function.kernel ? encodeDescriptor(function, 0).compute_pgm_rsrc2
                                          : enablesScratch(function) | userSgprs << kUserSgprsShift;
  return inputs | ldsBlocks(function) << kLdsShift;
}

uint32_t pixelRsrc2Of(const ir::MachineFunction& function) {
  constexpr unsigned kExtraLdsShift = 8;
  return extraLdsBlocks(function) << kExtraLdsShift;
}

uint32_t scratchSizeOf(const ir::MachineFunction& function) {
  constexpr unsigned kWaveSizeShift = 12;
  const unsigned granule = function.target.generation() >= Generation::Gfx11 ? 256 : 1024;
  return llvm::divideCeil(function.resources.scratchBytes * function.target.waveSize, granule) << kWaveSizeShift;
}

void addPixelInputs(const ir::Shader& shader, std::vector<ProgramRegister>& registers) {
  registers.push_back({kPixelInputsEnabled, shader.enabledInputs});
  registers.push_back({kPixelInputsAddressed, shader.addressedInputs});
}

} // namespace

unsigned extraLdsBlocks(const ir::MachineFunction& function) {
  return llvm::divideCeil(ldsBlocks(function), function.target.generation() >= Generation::Gfx11 ? 2U : 1U);
}

std::vector<ProgramRegister> mesaRegisters(const ir::MachineFunction& function) {
  const uint32_t rsrc1 = registersOf(function).rsrc1, rsrc2 = rsrc1 + 4;
  std::vector<ProgramRegister> registers;
  if (stageOf(function) == ShaderStage::Cs)
    registers = {
        {rsrc1, rsrc1Of(function)}, {rsrc2, computeRsrc2Of(function)}, {kComputeScratch, scratchSizeOf(function)}};
  else
    registers = {{rsrc1, registerFields(function)}, {kGraphicsScratch, scratchSizeOf(function)}};
  if (stageOf(function) == ShaderStage::Ps) {
    registers.push_back({rsrc2, pixelRsrc2Of(function)});
    addPixelInputs(*function.shader, registers);
  }
  registers.push_back({kSpilledSgprs, function.resources.spilledSgprs});
  registers.push_back({kSpilledVgprs, function.resources.spilledVgprs});
  return registers;
}

std::vector<ProgramRegister> palRegisters(const ir::MachineFunction& function) {
  const Stage& stage = registersOf(function);
  const bool isPixel = stageOf(function) == ShaderStage::Ps;
  const uint32_t rsrc2 = stageOf(function) == ShaderStage::Cs
                             ? computeRsrc2Of(function)
                             : enablesScratch(function) | (isPixel ? pixelRsrc2Of(function) : 0);
  std::vector<ProgramRegister> registers = {{stage.rsrc1, rsrc1Of(function)}, {stage.rsrc1 + 4, rsrc2}};
  if (isPixel)
    addPixelInputs(*function.shader, registers);
  if (function.target.waveSize == 32 && function.isEntryPoint() && stage.wave32.value != 0)
    registers.push_back(stage.wave32);
  return registers;
}

// Source: AMDGPUUsage, "Code Object V2 Kernel Descriptor", and LLVM's AMDKernelCodeT.h.
std::vector<uint32_t> kernelHeader(const ir::Module& module, const ir::MachineFunction& function) {
  constexpr uint32_t kBytes = 256, kDwordScratchElements = 1 << 17, kWidePointers = 1 << 19, kDynamicStack = 1 << 20;
  constexpr uint32_t kInputsAndWaveSize = 0x7ff, kSegmentAlignmentsLog2 = 0x040404, kNoCallConvention = ~0U;
  if (module.abi != ir::Abi::Mesa || !function.kernel)
    return {};
  const ir::Resources& resources = function.resources;
  const llvm::AMDGPU::IsaVersion isa = llvm::AMDGPU::getIsaVersion(function.target.processor->name);
  const uint32_t properties = (encodeDescriptor(function, 0).kernel_code_properties & kInputsAndWaveSize) |
                              kDwordScratchElements | kWidePointers | (resources.dynamicStack ? kDynamicStack : 0);
  const std::pair<unsigned, uint32_t> byOffset[] = {
      {0, 1}, // the version of the structure, 1.2
      {4, 2},
      {8, 1 | isa.Major << 16},
      {12, isa.Minor | isa.Stepping << 16},
      {16, kBytes}, // where the code starts
      {48, rsrc1Of(function)},
      {52, computeRsrc2Of(function)},
      {56, properties},
      {60, resources.scratchBytes},
      {64, resources.ldsBytes},
      {72, function.kernel->kernargBytes},
      {84, RegisterCounts::of(function).allocatedSgprs | uint32_t{resources.vgprs} << 16},
      {100, kSegmentAlignmentsLog2 | llvm::Log2_32(function.target.waveSize) << 24},
      {104, kNoCallConvention},
  };
  std::vector<uint32_t> words(kBytes / sizeof(uint32_t));
  for (const auto& [offset, value] : byOffset)
    words[offset / sizeof(uint32_t)] = value;
  return words;
}

} // namespace swell::object
