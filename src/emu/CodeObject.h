// Loading a code object, as the ROCm runtime does, or an object with shaders, as a graphics driver does.
#pragma once

#include "emu/Memory.h"
#include "emu/Stage.h"
#include "target/Target.h"

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace swell::emu {

using Extent = std::array<uint32_t, 3>;

/// An entry of a kernel's `.args`.
struct Parameter {
  std::string kind; ///< `.value_kind`
  uint32_t offset = 0;
  uint32_t size = 0;
  uint32_t pointeeAlignment = 0;

  bool isHidden() const { return kind.starts_with("hidden_"); }
};

struct KernelMetadata {
  std::vector<Parameter> parameters;
  std::optional<uint32_t> sgprs;
  std::optional<uint32_t> maxGroupLanes;
  std::optional<Extent> requiredGroupSize;
};

/// A value that the hardware may put in SGPRs, in the order in which it does.
enum class Preload : uint8_t {
  // clang-format off
  PrivateSegmentBuffer, DispatchPointer, QueuePointer, KernargPointer, DispatchId, FlatScratchInit, PrivateSegmentSize,
  Kernargs, GroupIdX, GroupIdY, GroupIdZ, GroupInfo, ScratchWaveOffset
  // clang-format on
};

struct PreloadedSgprs {
  Preload value;
  uint8_t first;
  uint8_t count;
};

/// What a kernel's descriptor says, and its metadata if it has any.
struct Kernel {
  std::string name;
  Target target;
  uint64_t descriptorAddress = 0;
  uint64_t entry = 0;
  uint64_t exit = UINT64_MAX; ///< of a function that is run as a kernel: a wave that comes here has returned
  uint32_t ldsBytes = 0;
  uint32_t scratchBytes = 0; ///< per lane
  uint32_t kernargBytes = 0;
  uint32_t preloadOffset = 0; ///< of the first byte of the arguments that is put in SGPRs
  uint32_t vgprs = 0;
  uint32_t agprs = 0;
  std::optional<uint32_t> sgprs; ///< with VCC and its kin; from gfx10, a wave has them all
  uint32_t mode = 0;             ///< the MODE register
  uint32_t workItemIds = 0;
  bool hasScratch = false;
  bool hasDynamicStack = false;
  std::vector<PreloadedSgprs> preloads;
  std::optional<KernelMetadata> metadata;
  std::optional<StageInfo> stage; ///< of a shader, whose registers take the place of a descriptor
};

/// What an object declares about a shader. Mesa's do not give the wave size, and count in units that depend on it.
struct Shader {
  std::string name;
  StageInfo info;
  uint32_t waveSize = 0; ///< 0 if unknown
  uint32_t vgprBlocks = 0;
  uint32_t vgprs = 0; ///< if there is no count of blocks
  uint32_t mode = 0;
  uint32_t laneScratchBytes = 0;
  uint32_t waveScratchBytes = 0;
};

class CodeObject {
public:
  /// Whether a relocatable object with kernels is linked here. One with shaders always is.
  enum class Linking : uint8_t { Refused, Allowed };

  struct Symbol {
    std::string name;
    uint64_t address;
    uint64_t size;
  };

  /// Maps the file's segments into `memory` and relocates them. Fails on anything that the runtime would refuse.
  CodeObject(std::span<const uint8_t> file, Memory& memory, Linking linking = Linking::Refused);

  /// Shaders count as kernels.
  std::vector<std::string> kernelNames() const;
  /// Fails if there is no such kernel, or its descriptor is invalid. `waveSize` is for a shader that declares none.
  Kernel kernel(std::string_view name, unsigned waveSize = 64) const;

  const Processor& processor() const { return *target_.processor; }
  std::span<Region* const> segments() const { return segments_; }
  /// Both are in the order of their addresses.
  std::span<const Symbol> functions() const { return functions_; }
  std::span<const Symbol> variables() const { return variables_; }

  /// The executable segment that holds an address, if any.
  const Region* codeAt(uint64_t address) const;
  /// An address as llvm-objdump shows it, such as "0x1610 <main+0x10>".
  std::string locate(uint64_t address) const;

private:
  class Loader;

  Kernel shaderKernel(const Shader& shader, unsigned waveSize) const;

  Target target_;
  uint64_t base_ = 0;
  std::vector<Region*> segments_;
  std::vector<const Region*> code_;
  std::vector<Symbol> functions_;
  std::vector<Symbol> variables_;
  std::vector<Shader> shaders_;
  std::vector<Symbol> descriptors_;   ///< named without ".kd"
  std::vector<std::string> metadata_; ///< MessagePack: a note from each object that was linked
};

/// The entry of the metadata notes whose `.symbol` is `symbol`. Fails if a note is malformed or all lack it.
KernelMetadata readKernelMetadata(std::span<const std::string> notes, std::string_view symbol);

/// Decodes the 64 bytes of a kernel descriptor, which lie at `address`.
Kernel readKernelDescriptor(std::span<const uint8_t> bytes, uint64_t address, Target target);

} // namespace swell::emu
