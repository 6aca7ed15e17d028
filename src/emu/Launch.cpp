#include "emu/Launch.h"

#include "emu/Garbage.h"
#include "support/Error.h"

#include <algorithm>
#include <bit>

namespace swell::emu {
namespace {

constexpr uint64_t kMaxGroupLanes = 1024;
constexpr uint64_t kMaxKernargBytes = 1 << 24;
constexpr uint64_t kKernargAlignment = 16;
constexpr uint32_t kDefaultLocalAlignment = 16;

/// hsa_kernel_dispatch_packet_t.
struct DispatchPacket {
  uint16_t header;
  uint16_t dimensions;
  std::array<uint16_t, 3> groupSize;
  uint16_t reserved0;
  Extent gridSize;
  uint32_t privateSegmentSize;
  uint32_t groupSegmentSize;
  uint64_t kernelObject;
  uint64_t kernargAddress;
  uint64_t reserved1;
  uint64_t completionSignal;
};
static_assert(sizeof(DispatchPacket) == 64);
constexpr uint16_t kKernelDispatchPacketType = 2;

/// amd_queue_t, of which compiled code reads only the apertures.
struct Queue {
  std::array<uint8_t, 0x40> before{};
  uint32_t sharedAperture = kSharedAperture;
  uint32_t privateAperture = kPrivateAperture;
  std::array<uint8_t, 0xb8> after{};
};

uint64_t alignUp(uint64_t value, uint64_t alignment) { return (value + alignment - 1) / alignment * alignment; }

template <class T>
std::vector<uint8_t> bytesOf(const T& value) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof(T)>>(value);
  return {bytes.begin(), bytes.end()};
}

std::string text(const Extent& extent) {
  return std::to_string(extent[0]) + "," + std::to_string(extent[1]) + "," + std::to_string(extent[2]);
}

void checkShape(const Kernel& kernel, const Launch& launch) {
  uint64_t lanes = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    lanes *= std::min<uint64_t>(launch.groupSize[axis], kMaxGroupLanes + 1);
    if (uint64_t{launch.groups[axis]} * launch.groupSize[axis] > UINT32_MAX)
      fail("the grid has 2^32 or more work-items along one axis");
  }
  const KernelMetadata none;
  const KernelMetadata& metadata = kernel.metadata ? *kernel.metadata : none;
  const uint64_t limit = std::min<uint64_t>(metadata.maxGroupLanes.value_or(kMaxGroupLanes), kMaxGroupLanes);
  if (lanes > limit)
    fail("a work-group of " + text(launch.groupSize) + " exceeds the kernel's limit of " + std::to_string(limit) +
         " work-items");
  if (metadata.requiredGroupSize && *metadata.requiredGroupSize != launch.groupSize)
    fail("the kernel requires a work-group of " + text(*metadata.requiredGroupSize) + ", not " +
         text(launch.groupSize));
  const Target& target = kernel.target;
  const unsigned vgprs = target.combinedVgprs(kernel.vgprs, kernel.agprs);
  if (target.wavesToLaunch(static_cast<unsigned>(lanes)) > target.wavesWithVgprs(vgprs))
    fail("a work-group of " + std::to_string(lanes) + " work-items with " + std::to_string(vgprs) +
         " VGPRs each does not fit in the register file");
}

uint32_t scratchBytes(const Kernel& kernel, const Launch& launch) {
  const uint64_t bytes =
      alignUp(uint64_t{kernel.scratchBytes} + (kernel.hasDynamicStack ? launch.dynamicStackBytes : 0), 4);
  if (bytes > kernel.target.maxScratchBytes())
    fail("the launch needs " + std::to_string(bytes) + " bytes of scratch a lane, more than a wave can have");
  return kernel.hasScratch ? static_cast<uint32_t>(bytes) : 0;
}

/// For a kernel with no metadata: each argument follows the last, naturally aligned.
std::vector<Parameter> inferParameters(const std::vector<Argument>& arguments) {
  std::vector<Parameter> parameters;
  uint32_t offset = 0;
  for (const Argument& argument : arguments) {
    const auto* value = std::get_if<ValueArgument>(&argument);
    const bool isLocal = std::holds_alternative<LocalArgument>(argument);
    const auto size = static_cast<uint32_t>(value ? value->size() : isLocal ? 4 : 8);
    offset = static_cast<uint32_t>(alignUp(offset, std::bit_ceil(size)));
    parameters.push_back({isLocal ? "dynamic_shared_pointer" : "by_value", offset, size});
    offset += size;
  }
  return parameters;
}

/// Builds the kernarg segment. Bytes that no parameter covers are garbage.
class KernargWriter {
public:
  KernargWriter(const Kernel& kernel, const Launch& launch, uint64_t queueAddress)
      : kernel_(kernel), launch_(launch), queueAddress_(queueAddress),
        parameters_(kernel.metadata ? kernel.metadata->parameters : inferParameters(launch.arguments)),
        ldsEnd_(uint64_t{kernel.ldsBytes} + launch.dynamicLdsBytes) {}

  std::vector<uint8_t> write() {
    const size_t count = parameters_.size() - std::ranges::count_if(parameters_, &Parameter::isHidden);
    if (count != launch_.arguments.size())
      fail("the kernel takes " + std::to_string(count) + " arguments, not " + std::to_string(launch_.arguments.size()));
    bytes_.resize(alignUp(segmentSize(), kKernargAlignment));
    Garbage(0).fill(bytes_);

    size_t index = 0;
    for (const Parameter& parameter : parameters_)
      if (!parameter.isHidden())
        writeExplicit(parameter, index++);
    for (const Parameter& parameter : parameters_)
      if (parameter.isHidden() && parameter.kind != "hidden_none")
        writeNumber(parameter, hiddenValue(parameter.kind));
    return std::move(bytes_);
  }

  /// Static LDS, then the dynamic array, then each `local` argument.
  uint64_t ldsBytes() const { return ldsEnd_; }

private:
  uint64_t segmentSize() const {
    uint64_t size = kernel_.kernargBytes;
    for (const Parameter& parameter : parameters_)
      size = std::max(size, uint64_t{parameter.offset} + parameter.size);
    // A descriptor may leave the size unspecified, as 0.
    if (kernel_.metadata && kernel_.kernargBytes != 0 && size > kernel_.kernargBytes)
      fail("the arguments take " + std::to_string(size) + " bytes, and the descriptor declares " +
           std::to_string(kernel_.kernargBytes));
    for (const PreloadedSgprs& sgprs : kernel_.preloads)
      if (sgprs.value == Preload::Kernargs)
        size = std::max<uint64_t>(size, kernel_.preloadOffset + 4 * sgprs.count);
    if (size > kMaxKernargBytes)
      unsupported("a kernarg segment of " + std::to_string(size) + " bytes");
    return size;
  }

  void writeExplicit(const Parameter& parameter, size_t index) {
    const Argument& argument = launch_.arguments[index];
    const std::string name = "argument " + std::to_string(index);
    const bool wantsLocal = parameter.kind == "dynamic_shared_pointer";
    if (const auto* local = std::get_if<LocalArgument>(&argument)) {
      if (!wantsLocal)
        fail(name + " is of kind '" + parameter.kind + "', and cannot point to LDS");
      ldsEnd_ = alignUp(ldsEnd_, parameter.pointeeAlignment ? parameter.pointeeAlignment : kDefaultLocalAlignment);
      writeNumber(parameter, ldsEnd_);
      ldsEnd_ += local->bytes;
    } else if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      if (value->size() != parameter.size)
        fail(name + (wantsLocal ? " points to LDS and" : "") + " has " + std::to_string(parameter.size) +
             " bytes, not " + std::to_string(value->size()));
      std::ranges::copy(*value, bytes_.begin() + parameter.offset);
    } else {
      writeNumber(parameter, 0);
    }
  }

  void writeNumber(const Parameter& parameter, uint64_t value) {
    for (uint32_t i = 0; i < parameter.size; ++i, value >>= 8)
      bytes_[parameter.offset + i] = static_cast<uint8_t>(value);
  }

  uint64_t hiddenValue(std::string_view kind) const {
    const std::pair<std::string_view, Extent> perAxis[] = {
        {"hidden_block_count_", launch_.groups},
        {"hidden_group_size_", launch_.groupSize},
        {"hidden_remainder_", {}},
        {"hidden_global_offset_", launch_.globalOffset},
    };
    for (const auto& [prefix, extent] : perAxis)
      if (kind.substr(0, kind.size() - 1) == prefix && kind.back() >= 'x' && kind.back() <= 'z')
        return extent[kind.back() - 'x'];

    const std::pair<std::string_view, uint64_t> single[] = {
        {"hidden_grid_dims", launch_.dimensions},
        {"hidden_dynamic_lds_size", ldsEnd_ - kernel_.ldsBytes},
        {"hidden_shared_base", kSharedAperture},
        {"hidden_private_base", kPrivateAperture},
        {"hidden_queue_ptr", queueAddress_},
        {"hidden_printf_buffer", launch_.printfBuffer},
        // No host serves these, so a kernel that follows one faults.
        {"hidden_hostcall_buffer", 0},
        {"hidden_heap_v1", 0},
        {"hidden_default_queue", 0},
        {"hidden_completion_action", 0},
        {"hidden_multigrid_sync_arg", 0},
    };
    for (const auto& [name, value] : single)
      if (kind == name)
        return value;
    unsupported("an argument of kind '" + std::string(kind) + "'");
  }

  const Kernel& kernel_;
  const Launch& launch_;
  uint64_t queueAddress_;
  std::vector<Parameter> parameters_;
  uint64_t ldsEnd_;
  std::vector<uint8_t> bytes_;
};

DispatchPacket makePacket(const Kernel& kernel, const Launch& launch, const Grid& grid) {
  DispatchPacket packet{.header = kKernelDispatchPacketType,
                        .dimensions = static_cast<uint16_t>(launch.dimensions),
                        .privateSegmentSize = grid.scratchBytes,
                        .groupSegmentSize = grid.ldsBytes,
                        .kernelObject = kernel.descriptorAddress,
                        .kernargAddress = grid.kernargAddress};
  for (unsigned axis = 0; axis < 3; ++axis) {
    packet.groupSize[axis] = static_cast<uint16_t>(grid.groupSize[axis]);
    packet.gridSize[axis] = grid.groups[axis] * grid.groupSize[axis];
  }
  return packet;
}

} // namespace

Grid prepareGrid(const Kernel& kernel, const Launch& launch, Memory& memory) {
  checkShape(kernel, launch);
  Grid grid{.groups = launch.groups, .groupSize = launch.groupSize, .scratchBytes = scratchBytes(kernel, launch)};
  grid.queueAddress = memory.allocate(bytesOf(Queue{}), false, "the queue").address;

  KernargWriter kernargs(kernel, launch, grid.queueAddress);
  grid.kernargAddress = memory.allocate(kernargs.write(), false, "the kernarg segment").address;
  if (kernargs.ldsBytes() > kernel.target.processor->ldsBytes)
    fail("the launch needs " + std::to_string(kernargs.ldsBytes()) + " bytes of LDS, and a work-group has at most " +
         std::to_string(kernel.target.processor->ldsBytes));
  grid.ldsBytes = static_cast<uint32_t>(kernargs.ldsBytes());

  grid.packetAddress = memory.allocate(bytesOf(makePacket(kernel, launch, grid)), false, "the dispatch packet").address;
  return grid;
}

} // namespace swell::emu
