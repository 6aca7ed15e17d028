// Loading a linked code object, as the ROCm runtime does.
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
  GroupIdX, GroupIdY, GroupIdZ, GroupInfo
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
  uint32_t ldsBytes = 0;
  uint32_t scratchBytes = 0; ///< per lane
  uint32_t kernargBytes = 0;
  uint32_t vgprs = 0;
  uint32_t mode = 0; ///< the MODE register
  uint32_t workItemIds = 0;
  bool hasScratch = false;
  bool hasDynamicStack = false;
  std::vector<PreloadedSgprs> preloads;
  std::optional<KernelMetadata> metadata;
  std::optional<StageInfo> stage; ///< of a shader, whose registers take the place of a descriptor
};

class CodeObject {
public:
  /// Maps the file's segments into `memory` and relocates them. Fails on anything that the runtime would refuse.
  CodeObject(std::span<const uint8_t> file, Memory& memory);

  std::vector<std::string> kernelNames() const;
  /// Fails if there is no such kernel, or its descriptor is invalid.
  Kernel kernel(std::string_view name) const;

  /// The executable segment that holds an address, if any.
  const Region* codeAt(uint64_t address) const;
  /// An address as llvm-objdump shows it, such as "0x1610 <main+0x10>".
  std::string locate(uint64_t address) const;

private:
  class Loader;

  struct Symbol {
    std::string name;
    uint64_t address;
  };

  const Processor* processor_ = nullptr;
  uint64_t base_ = 0;
  std::vector<Region*> segments_;
  std::vector<const Region*> code_;
  std::vector<Symbol> functions_;
  std::vector<Symbol> descriptors_;   ///< named without ".kd"
  std::vector<std::string> metadata_; ///< MessagePack: a note from each object that was linked
};

/// The entry of the metadata notes whose `.symbol` is `symbol`. Fails if a note is malformed or all lack it.
KernelMetadata readKernelMetadata(std::span<const std::string> notes, std::string_view symbol);

/// Decodes the 64 bytes of a kernel descriptor, which lie at `address`.
Kernel readKernelDescriptor(std::span<const uint8_t> bytes, uint64_t address, const Processor& processor);

} // namespace swell::emu
