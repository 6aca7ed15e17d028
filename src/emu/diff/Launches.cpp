#include "emu/diff/Launches.h"

#include <algorithm>

namespace swell::emu::diff {
namespace {

constexpr uint32_t kDefaultMaxLanes = 256, kMaxLocalBytes = 32768, kStackBytes = 4096;

/// Most are one wave, as a run costs by the wave.
constexpr Extent kGroupSizes[] = {{8, 4, 1}, {32, 1, 1}, {8, 8, 1},   {64, 1, 1},
                                  {4, 4, 2}, {13, 3, 1}, {16, 16, 1}, {1, 32, 1}};
constexpr Extent kGroupCounts[] = {{1, 1, 1}, {2, 1, 1}, {1, 1, 1}, {2, 2, 1}};

uint32_t lanesOf(const Extent& size) { return size[0] * size[1] * size[2]; }

uint32_t wavesOf(const Launch& launch, const Target& target) {
  return lanesOf(launch.groups) * ((lanesOf(launch.groupSize) - 1) / target.waveSize + 1);
}

/// A row, and the rectangle nearest to a square.
std::vector<Extent> shapesOf(uint32_t lanes) {
  uint32_t height = 1;
  for (uint32_t divisor = 2; divisor * divisor <= lanes; ++divisor)
    height = lanes % divisor == 0 ? divisor : height;
  return {{lanes, 1, 1}, {lanes / height, height, 1}};
}

std::vector<Extent> groupSizes(const Kernel& kernel, uint32_t groupLanes, bool wholeWaves) {
  if (kernel.stage) {
    const uint32_t lanes = groupLanes && kernel.stage->stage != Stage::Pixel ? groupLanes : kernel.target.waveSize;
    return kernel.stage->stage == Stage::Compute ? shapesOf(lanes) : std::vector<Extent>{{lanes, 1, 1}};
  }
  const KernelMetadata metadata = kernel.metadata.value_or(KernelMetadata{});
  if (metadata.requiredGroupSize)
    return {*metadata.requiredGroupSize};
  const uint32_t limit = std::clamp(metadata.maxGroupLanes.value_or(kDefaultMaxLanes), 1u, 1024u);
  std::vector<Extent> sizes{{std::min(limit, kDefaultMaxLanes), 1, 1}};
  if (limit > kDefaultMaxLanes && limit < 1024)
    sizes.push_back({limit, 1, 1});
  std::ranges::copy_if(kGroupSizes, std::back_inserter(sizes), [&](const Extent& size) {
    return lanesOf(size) <= limit && (!wholeWaves || lanesOf(size) % kernel.target.waveSize == 0);
  });
  return sizes;
}

bool isLocal(const Parameter& parameter) { return parameter.kind == "dynamic_shared_pointer"; }
bool isMadeUp(const Parameter& parameter) { return parameter.kind == "by_value" || parameter.kind == "hidden_none"; }

ValueArgument pointerArgument(size_t index, uint32_t size) {
  const uint64_t address = ((kFirstPointerHigh + kPointerHighs + kPointerSpacing * (index + 1)) << 32) - kLeadBytes;
  ValueArgument bytes(size);
  std::memcpy(bytes.data(), &address, std::min<size_t>(size, sizeof address));
  return bytes;
}

/// Dynamic LDS and the `local` arguments share what the kernels leave.
Launch launchWithArguments(const Kernel& a, const Kernel& b) {
  Launch launch{.dimensions = 3, .dynamicStackBytes = kStackBytes};
  if (!a.metadata)
    return launch;
  const std::vector<Parameter>& parameters = a.metadata->parameters;
  const uint32_t capacity = a.target.processor->ldsBytes;
  const uint32_t spare = capacity - std::min(capacity, std::max(a.ldsBytes, b.ldsBytes) + 1024);
  const auto locals = static_cast<uint32_t>(std::ranges::count_if(parameters, isLocal));
  const uint32_t share = std::min(kMaxLocalBytes, spare / std::max(locals, 1u)) & -1024;
  launch.dynamicLdsBytes = locals == 0 ? share : 0;
  for (const Parameter& parameter : parameters) {
    if (isLocal(parameter))
      launch.arguments.emplace_back(LocalArgument{share});
    else if (!parameter.isHidden())
      launch.arguments.emplace_back(pointerArgument(launch.arguments.size(), parameter.size));
  }
  return launch;
}

/// User SGPRs and the system's after them. Nothing says how many a shader has.
constexpr unsigned kInputSgprs = 40;
constexpr unsigned kGroupInfoSgpr = 2, kWaveInfoSgpr = 3;

enum PixelSlot : uint8_t {
  PositionX = 16,
  PositionY,
  PositionZ,
  PositionW,
  FrontFace,
  Ancillary,
  Coverage,
  FixedPosition
};

class StageStart {
public:
  StageStart(Wave& wave, unsigned index, Inputs& inputs, Provenance* provenance, Provenance::Origins* origins)
      : wave_(wave), index_(index), inputs_(inputs), provenance_(provenance), origins_(origins) {}

  void setScalars() {
    for (unsigned sgpr = 0; sgpr < kInputSgprs; ++sgpr)
      wave_.sgprs[sgpr] = word(keyOf(Space::ScalarInput, sgpr), sgpr, static_cast<Reg>(sgpr));
  }

  /// Two stages that run as one program are told how many lanes each has, and which wave of the group this is.
  /// Source: "RDNA 3 Instruction Set Architecture", 3.5.3.
  void setMergedInfo(Stage stage, uint32_t lanes) {
    Dice dice(inputs_.trial().varying.seed);
    const uint32_t first = dice.oneIn(2) ? lanes : 1 + dice.below(lanes), second = 1 + dice.below(lanes);
    const auto share = [&](uint32_t total) {
      return std::min(total - std::min(total, index_ * wave_.size), wave_.size);
    };
    wave_.sgprs[kWaveInfoSgpr] =
        share(first) | share(second) << 8 | index_ << 24 | ((lanes - 1) / wave_.size + 1) << 28;
    if (stage == Stage::Geometry)
      wave_.sgprs[kGroupInfoSgpr] = first << 12 | second << 22;
  }

  void setVectors(const Kernel& kernel) {
    const bool isPixel = kernel.stage->stage == Stage::Pixel;
    for (const InputVgpr input : inputVgprs(*kernel.stage))
      for (unsigned lane = 0; input.vgpr < kernel.vgprs && lane < wave_.size; ++lane)
        wave_.lanes(reg::vgpr(input.vgpr))[lane] = isPixel ? pixelInput(input.slot, lane) : vertexInput(input, lane);
  }

private:
  uint32_t word(Key key, unsigned name, Reg reg) {
    if (!provenance_)
      return inputs_.at(key);
    Origin& origin = (*origins_)[reg];
    const Uses uses = provenance_->noteInput(name, key, origin);
    origin.lane = reg < reg::kVgpr0 ? Origin::kEveryLane : 0;
    return inputs_.decide(key, uses, reg < reg::kVgpr0, origin.site);
  }

  /// An index is often the lane's own, as lanes that share one race.
  uint32_t vertexInput(InputVgpr input, unsigned lane) {
    const uint32_t item = index_ * wave_.size + lane;
    const uint32_t value =
        word(keyOf(Space::VectorInput, item << 8 | input.slot), 128 + input.slot, reg::vgpr(input.vgpr));
    return value <= UINT16_MAX && Dice(inputs_.trial().varying.seed, input.slot + 1).oneIn(2) ? item : value;
  }

  uint32_t pixelInput(unsigned slot, unsigned lane) const {
    const uint32_t seed = inputs_.trial().varying.seed;
    Dice quad(seed, 64 + lane / 4), pixel(seed, slot << 16 | lane << 8 | 1);
    const uint32_t x = 2 * quad.below(8 << seed % 6) + lane % 2, y = 2 * quad.below(8 << seed % 6) + lane / 2 % 2;
    switch (slot) {
    case PositionX: return toBits(static_cast<float>(x) + 0.5f);
    case PositionY: return toBits(static_cast<float>(y) + 0.5f);
    case FrontFace: return quad.oneIn(2) ? toBits(1.0f) : 0;
    case Ancillary: return quad.bits() & 0x0003'070c;
    case Coverage: return pixel.below(256);
    case FixedPosition: return x | y << 16;
    default: return toBits(static_cast<float>(pixel.bits()) * 0x1p-32f);
    }
  }

  Wave& wave_;
  unsigned index_;
  Inputs& inputs_;
  Provenance* provenance_;
  Provenance::Origins* origins_;
};

} // namespace

std::vector<Launch> makeLaunches(const Kernel& a, const Kernel& b, uint32_t groupLanes, bool wholeWaves) {
  std::vector<Launch> launches;
  Launch launch = launchWithArguments(a, b);
  const std::vector<Extent> sizes = groupSizes(a, groupLanes, wholeWaves);
  for (const Extent& size : sizes) {
    launch.groupSize = size;
    for (const Extent& groups : std::span(kGroupCounts).first(a.stage ? 1 : lanesOf(size) > 64 ? 2 : 4)) {
      launch.groups = groups;
      launches.push_back(launch);
    }
  }
  std::ranges::sort(launches, {}, [&](const Launch& each) {
    return std::tuple(wavesOf(each, a.target), each.groupSize, each.groups);
  });
  launch.groupSize = std::ranges::max(sizes, {}, lanesOf);
  launch.groups = {1, 1, 1};
  launches.push_back(launch);
  return launches;
}

std::vector<Launch> makeSmallLaunches(const Kernel& a, const Kernel& b, bool wholeWaves) {
  constexpr uint32_t kMaxWaves = 2;
  if (!a.metadata)
    return {Launch{.groupSize = {a.target.waveSize, 1, 1}, .dimensions = 3}};
  std::vector<Launch> launches = makeLaunches(a, b, 0, wholeWaves);
  const uint32_t limit = std::max(kMaxWaves, wavesOf(launches.front(), a.target));
  std::erase_if(launches, [&](const Launch& launch) { return wavesOf(launch, a.target) > limit; });
  if (!wholeWaves && !a.metadata->requiredGroupSize) {
    Launch lone = launches.front();
    lone.groupSize = {1, 1, 1};
    launches.insert(launches.begin(), launches.size() / 3, lone);
  }
  return launches;
}

PreparedLaunch prepareLaunch(const Kernel& kernel, const Launch& launch, Memory& memory) {
  PreparedLaunch prepared{prepareGrid(kernel, launch, memory), World::FixedWords()};
  const uint64_t segment = std::exchange(prepared.grid.kernargAddress, kArgumentAddress);
  if (!kernel.metadata)
    return prepared;
  for (const Parameter& parameter : kernel.metadata->parameters) {
    for (uint64_t offset = parameter.offset & -4; !isMadeUp(parameter) && offset < parameter.offset + parameter.size;
         offset += 4) {
      uint32_t& word = prepared.fixed[memoryKey(kArgumentAddress + offset)];
      memory.load(segment + offset, {reinterpret_cast<uint8_t*>(&word), sizeof word});
    }
  }
  return prepared;
}

void coverPixels(Wave& wave, uint32_t seed) {
  Dice dice(seed);
  uint64_t covered = 0;
  for (unsigned quad = 0; quad < wave.size; quad += 4)
    covered |= uint64_t{dice.oneIn(2) ? 0xf : dice.oneIn(6) && quad != 0 ? 0 : 1 + dice.below(15)} << quad;
  wave.write(mc::Operand::of(reg::kExec, 2), covered);
}

void startStage(Wave& wave, unsigned index, const Kernel& kernel, const Grid& grid, Inputs& inputs,
                Provenance* provenance, Provenance::Origins* origins) {
  const Stage stage = kernel.stage->stage;
  StageStart start(wave, index, inputs, provenance, origins);
  start.setScalars();
  start.setVectors(kernel);
  if ((stage == Stage::Geometry || stage == Stage::Hull) && kernel.target.generation() >= Generation::Gfx9)
    start.setMergedInfo(stage, grid.groupLanes());
}

} // namespace swell::emu::diff
