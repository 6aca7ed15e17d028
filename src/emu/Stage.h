// Shader stages: what their objects declare, and what they exchange with the fixed-function pipeline.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace swell::emu {

/// The hardware's stages, as the program registers name them.
enum class Stage : uint8_t { Local, Hull, Export, Geometry, Vertex, Pixel, Compute };

struct StageInfo {
  Stage stage = Stage::Compute;
  uint32_t pixelInputsEnabled = 0;   ///< SPI_PS_INPUT_ENA: those that the hardware writes
  uint32_t pixelInputsAddressed = 0; ///< SPI_PS_INPUT_ADDR: those that take up VGPRs
};

struct PixelInput {
  std::string_view name;
  uint8_t dwords;
};

/// By their bits in SPI_PS_INPUT_ENA.
constexpr PixelInput kPixelInputs[] = {
    {"persp_sample", 2},  {"persp_center", 2},  {"persp_centroid", 2},  {"persp_pull_model", 3},
    {"linear_sample", 2}, {"linear_center", 2}, {"linear_centroid", 2}, {"line_stipple_tex", 1},
    {"pos_x_float", 1},   {"pos_y_float", 1},   {"pos_z_float", 1},     {"pos_w_float", 1},
    {"front_face", 1},    {"ancillary", 1},     {"sample_coverage", 1}, {"pos_fixed_pt", 1},
};

constexpr unsigned kMaxInputVgprs = 24;

struct InputVgpr {
  uint8_t slot; ///< the VGPR that it would be in if the shader took every input
  uint8_t vgpr;
};

/// The VGPRs that the hardware may write, other than a compute shader's work-item ids.
std::vector<InputVgpr> inputVgprs(const StageInfo& info);

/// One lane's part in an export.
struct Export {
  uint32_t target;
  uint32_t channels; ///< a bit for each dword of `data` that is sent
  std::array<uint32_t, 4> data;
};

/// With two sources for blending, a pair of lanes exports those of its even pixel, and then those of its odd one.
constexpr unsigned pixelOfExport(unsigned target, unsigned lane) {
  constexpr unsigned kBlendEven = 21, kBlendOdd = 22;
  return target == kBlendEven ? lane & ~1u : target == kBlendOdd ? lane | 1 : lane;
}

/// One word of a pixel shader's attributes.
struct AttributeWord {
  uint32_t primitive; ///< where its attributes are, and its number in the wave
  uint32_t attribute;
  uint32_t channel;
  uint32_t term; ///< 0 to 2: P0, P10 and P20
};

/// The hardware around a stage.
class Pipeline {
public:
  virtual uint32_t attribute(const AttributeWord& word) = 0;
  virtual void receiveExport(unsigned wave, unsigned lane, const Export& data) = 0;
  /// The pixels that were not killed. The colours and depths of all others are void.
  virtual void receivePixelMask(unsigned wave, uint64_t alive) = 0;
  virtual void receiveMessage(unsigned wave, uint32_t message, uint32_t m0) = 0;

protected:
  ~Pipeline() = default;
};

/// What a wave of a shader stage has beyond a kernel's state.
struct StageState {
  Pipeline* pipeline = nullptr; ///< null in a kernel
  Stage stage = Stage::Compute;
  unsigned wave = 0;   ///< its number for the pipeline
  uint8_t started = 0; ///< a bit for each class of export that it has sent
  uint8_t done = 0;    ///< and for each that it has declared complete
  bool sentPixelMask = false;
};

} // namespace swell::emu
