// Sources: Mesa's ac_binary.c, and LLVM's "User Guide for AMDGPU Backend", "AMDPAL".

#include "emu/ShaderInfo.h"

#include "emu/Metadata.h"
#include "support/Error.h"

#include <algorithm>

namespace swell::emu {
namespace {

using namespace metadata;

/// Registers are numbered in dwords, as PAL does. Mesa gives their offsets in bytes.
struct StageRegisters {
  Stage stage;
  llvm::StringLiteral palName;
  uint32_t rsrc1; ///< PGM_RSRC2 follows it
  uint32_t waveSizeRegister;
  uint8_t wave32Bit;
};

constexpr uint32_t kStagesEnabled = 0xa2d5, kPixelControl = 0xa1b6, kDispatchInitiator = 0x2e00;
constexpr uint32_t kPixelInputsEnabled = 0xa1b3, kPixelInputsAddressed = 0xa1b4;
constexpr uint32_t kGraphicsScratchSize = 0xa1ba, kComputeScratchSize = 0x2e18;

constexpr StageRegisters kStageRegisters[] = {
    {Stage::Local, ".ls", 0x2d4a, kStagesEnabled, 21},       {Stage::Hull, ".hs", 0x2d0a, kStagesEnabled, 21},
    {Stage::Export, ".es", 0x2cca, kStagesEnabled, 22},      {Stage::Geometry, ".gs", 0x2c8a, kStagesEnabled, 22},
    {Stage::Vertex, ".vs", 0x2c4a, kStagesEnabled, 23},      {Stage::Pixel, ".ps", 0x2c0a, kPixelControl, 15},
    {Stage::Compute, ".cs", 0x2e12, kDispatchInitiator, 15},
};

constexpr uint32_t kWideDenormals = 0xc0, kDx10Clamp = 0x100, kIeee = 0x200;

void readRsrc1(Shader& shader, uint32_t rsrc1) {
  shader.vgprBlocks = (rsrc1 & 63) + 1;
  shader.mode = (rsrc1 >> 12 & 0xff) | (rsrc1 >> 21 & 1 ? kDx10Clamp : 0) | (rsrc1 >> 23 & 1 ? kIeee : 0);
}

bool flag(DocNode& map, llvm::StringRef key) {
  DocNode* node = member(map, key);
  return node && node->getKind() == llvm::msgpack::Type::Boolean && node->getBool();
}

std::optional<uint32_t> palRegister(DocNode& pipeline, uint32_t index) {
  DocNode* registers = member(pipeline, ".registers");
  if (registers && registers->isMap())
    for (auto& [key, value] : registers->getMap())
      if (key.getKind() == llvm::msgpack::Type::UInt && key.getUInt() == index)
        return number(value, ".registers");
  return std::nullopt;
}

/// Version 2 gives the register, and version 3 names its fields.
uint32_t palPixelInputs(DocNode& pipeline, uint32_t index, llvm::StringRef key) {
  DocNode* registers = member(pipeline, ".graphics_registers");
  DocNode* fields = registers ? member(*registers, key) : nullptr;
  uint32_t inputs = palRegister(pipeline, index).value_or(0);
  for (size_t bit = 0; fields && bit < std::size(kPixelInputs); ++bit)
    inputs |= uint32_t{flag(*fields, "." + std::string(kPixelInputs[bit].name) + "_ena")} << bit;
  return inputs;
}

Shader readPalStage(DocNode& pipeline, DocNode& fields, const StageRegisters& registers) {
  Shader shader{
      .name =
          requiredString(fields, member(fields, ".entry_point_symbol") ? ".entry_point_symbol" : ".entry_point").str(),
      .info = {registers.stage},
      .waveSize = optionalNumber(fields, ".wavefront_size").value_or(0),
      .vgprs = optionalNumber(fields, ".vgpr_count").value_or(0),
      .mode = optionalNumber(fields, ".float_mode").value_or(kWideDenormals) | kDx10Clamp |
              (flag(fields, ".ieee_mode") ? kIeee : 0),
      .laneScratchBytes = optionalNumber(fields, ".scratch_memory_size").value_or(0)};
  if (const std::optional<uint32_t> rsrc1 = palRegister(pipeline, registers.rsrc1)) {
    readRsrc1(shader, *rsrc1);
    shader.waveSize =
        palRegister(pipeline, registers.waveSizeRegister).value_or(0) >> registers.wave32Bit & 1 ? 32 : 64;
  }
  if (registers.stage == Stage::Pixel) {
    shader.info.pixelInputsEnabled = palPixelInputs(pipeline, kPixelInputsEnabled, ".spi_ps_input_ena");
    shader.info.pixelInputsAddressed = palPixelInputs(pipeline, kPixelInputsAddressed, ".spi_ps_input_addr");
  }
  return shader;
}

/// The hardware hangs without a pair of barycentrics, or with W and no perspective pair.
/// Source: "RDNA 3 Instruction Set Architecture", 3.5.4.1, and LLVM's SIISelLowering.cpp.
void checkPixelInputs(const StageInfo& info) {
  constexpr uint32_t kPerspective = 0xf, kBarycentrics = 0x7f, kPositionW = 1 << 11;
  const uint32_t enabled = info.pixelInputsEnabled;
  if (enabled & ~info.pixelInputsAddressed)
    fail("SPI_PS_INPUT_ENA has inputs that SPI_PS_INPUT_ADDR lacks");
  if (!(enabled & (enabled & kPositionW ? kPerspective : kBarycentrics)))
    fail("SPI_PS_INPUT_ENA lacks the barycentrics without which the hardware hangs");
}

} // namespace

std::vector<Shader> readMesaConfig(std::span<const uint8_t> section, const Processor& processor) {
  const unsigned scratchUnit = processor.generation >= Generation::Gfx11 ? 256 : 1024;
  std::vector<Shader> shaders;
  for (std::array<uint32_t, 2> entry; section.size() >= sizeof entry; section = section.subspan(sizeof entry)) {
    std::memcpy(entry.data(), section.data(), sizeof entry);
    const uint32_t index = entry[0] / 4, value = entry[1];
    const StageRegisters* first = std::ranges::find(kStageRegisters, index, &StageRegisters::rsrc1);
    if (first != std::end(kStageRegisters)) {
      readRsrc1(shaders.emplace_back(Shader{.info = {first->stage}}), value);
      shaders.back().mode |= kWideDenormals | kDx10Clamp; // the driver's choice
    } else if (shaders.empty()) {
      fail(".AMDGPU.config does not start with a stage's PGM_RSRC1");
    } else if (index == kGraphicsScratchSize || index == kComputeScratchSize) {
      shaders.back().waveScratchBytes = (value >> 12 & 0x3ffff) * scratchUnit;
    } else if (index == kPixelInputsEnabled) {
      shaders.back().info.pixelInputsEnabled = value;
    } else if (index == kPixelInputsAddressed) {
      shaders.back().info.pixelInputsAddressed = value;
    }
  }
  return shaders;
}

std::vector<Shader> readPalMetadata(std::string_view note) {
  llvm::msgpack::Document document;
  parse(note, document);
  std::vector<Shader> shaders;
  for (DocNode& pipeline : requiredArray(document.getRoot(), "amdpal.pipelines"))
    if (DocNode* stages = member(pipeline, ".hardware_stages"))
      for (const StageRegisters& registers : kStageRegisters)
        if (DocNode* fields = member(*stages, registers.palName))
          shaders.push_back(readPalStage(pipeline, *fields, registers));
  return shaders;
}

Kernel describeShader(const Shader& shader, const Target& target) {
  if (shader.info.stage == Stage::Pixel)
    checkPixelInputs(shader.info);
  const uint32_t granule = target.waveSize == 32 || target.has(Feature::UnifiedVgprFile) ? 8 : 4;
  const uint32_t blocks = shader.vgprBlocks ? shader.vgprBlocks : (std::max(shader.vgprs, 1u) - 1) / granule + 1;
  const uint32_t scratchBytes = shader.laneScratchBytes + shader.waveScratchBytes / target.waveSize;
  // The driver, and not the object, decides how much LDS a shader has.
  return {.name = shader.name,
          .target = target,
          .ldsBytes = target.processor->ldsBytes,
          .scratchBytes = scratchBytes,
          .vgprs = std::min(blocks, 256 / granule) * granule,
          .agprs = target.has(Feature::Agprs) ? 256u : 0u,
          .mode = target.has(Feature::IeeeMode) ? shader.mode : shader.mode & ~(kDx10Clamp | kIeee),
          .workItemIds = shader.info.stage == Stage::Compute ? 3u : 0u,
          .hasScratch = scratchBytes != 0,
          .stage = shader.info};
}

std::vector<InputVgpr> inputVgprs(const StageInfo& info) {
  std::vector<InputVgpr> inputs;
  if (info.stage != Stage::Pixel) {
    for (uint8_t vgpr = 0; info.stage != Stage::Compute && vgpr < kMaxInputVgprs; ++vgpr)
      inputs.push_back({vgpr, vgpr});
    return inputs;
  }
  uint8_t slot = 0, vgpr = 0;
  for (size_t bit = 0; bit < std::size(kPixelInputs); ++bit) {
    for (unsigned dword = 0; dword < kPixelInputs[bit].dwords; ++dword, ++slot) {
      if (info.pixelInputsEnabled >> bit & 1)
        inputs.push_back({slot, vgpr});
      vgpr += info.pixelInputsAddressed >> bit & 1;
    }
  }
  return inputs;
}

} // namespace swell::emu
