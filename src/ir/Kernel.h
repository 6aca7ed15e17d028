// What the runtime and the hardware must know to launch a kernel. Source: AMDGPUUsage, "Kernel Descriptor", "Initial
// Kernel Execution State" and "Code Object V5 Metadata".
#pragma once

#include "target/Register.h"
#include "target/Target.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace swell::ir {

/// Values that a function gets without declaring them, in the order of the SGPRs in which a kernel finds them.
enum class HiddenInput : uint8_t {
  // clang-format off
  ScratchDescriptor, ///< a kernel's alone; other functions find it in the same place without asking
  DispatchPtr, QueuePtr, KernargPtr, DispatchId,
  FlatScratchInit, ///< a kernel's alone, for its prologue
  GroupIdX, GroupIdY, GroupIdZ,
  ItemIdX, ItemIdY, ItemIdZ,
  ImplicitArgPtr, ///< an input of other functions only: a kernel derives it from KernargPtr
  LdsKernelId,    ///< likewise: a kernel has it in its metadata
  Count
  // clang-format on
};

class HiddenInputs {
public:
  void add(HiddenInput input) { bits_ |= 1U << static_cast<unsigned>(input); }
  void add(HiddenInputs inputs) { bits_ |= inputs.bits_; }
  bool has(HiddenInput input) const { return (bits_ >> static_cast<unsigned>(input) & 1) != 0; }
  bool operator==(const HiddenInputs&) const = default;

private:
  uint32_t bits_ = 0;
};

/// Where the hardware puts the inputs that a kernel asks for. GroupIdX and ItemIdX are there even if it does not, and
/// so is ItemIdY if it asks for ItemIdZ. With Feature::PackedWorkItemIds all three ids are in v0.
/// With Feature::ArchitectedGroupIds, the work-group ids take no SGPRs.
struct KernelRegisters {
  std::array<Reg, static_cast<size_t>(HiddenInput::Count)> first{}; ///< meaningful for those asked for
  uint8_t userSgprs = 0;                                            ///< with any padding
  uint8_t sgprs = 0;                                                ///< user and system
  uint8_t itemDimensions = 1;                                       ///< how many of the work-item ids are set up
  uint8_t vgprs = 1;                                                ///< that hold them

  Reg firstPreloaded = 0;    ///< holds the first dword of the arguments
  Reg scratchWaveOffset = 0; ///< follows `sgprs`, if the kernel uses scratch that is not architected

  static KernelRegisters assign(const Target& target, HiddenInputs inputs, unsigned preloadedDwords = 0);
  Reg operator[](HiddenInput input) const { return first[static_cast<size_t>(input)]; }
};

/// An entry of the metadata's `.args`. The views are of literals, and what is empty or zero is left out.
struct KernelArgument {
  uint32_t offset = 0;
  uint32_t size = 0;
  std::string_view valueKind;
  std::string name;
  std::string typeName;
  std::string_view addressSpace;
  std::string_view access;       ///< as declared
  std::string_view actualAccess; ///< as proved
  uint32_t pointeeAlignment = 0; ///< of dynamic LDS
  bool isConst = false;
  bool isRestrict = false;
  bool isVolatile = false;
  bool isPipe = false;
};

using Extent = std::array<uint32_t, 3>;

struct Kernel {
  HiddenInputs inputs;
  uint32_t kernargBytes = 0;
  uint32_t kernargAlignment = 4;
  uint32_t preloadedDwords = 0; ///< so many of the arguments' first dwords arrive in SGPRs
  uint32_t maxGroupLanes = 1024;
  uint32_t maxWaves = 0;                 ///< per SIMD, if the source asks that no more run at once
  std::vector<KernelArgument> arguments; ///< explicit, then hidden

  std::optional<Extent> requiredGroupSize;
  std::optional<Extent> groupSizeHint;
  Extent maxGroups{};         ///< 0 where there is no limit
  bool uniformGroups = false; ///< the grid is a whole number of work-groups
  std::optional<std::array<uint32_t, 2>> openClVersion;
  std::string vectorTypeHint;
  std::string enqueueSymbol; ///< the variable through which other kernels enqueue this one
  std::string_view kind;     ///< "init" or "fini" if the loader runs it

  KernelRegisters registers(const Target& target) const {
    return KernelRegisters::assign(target, inputs, preloadedDwords);
  }
};

} // namespace swell::ir
