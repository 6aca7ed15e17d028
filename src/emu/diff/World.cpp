#include "emu/diff/World.h"

#include <algorithm>

namespace swell::emu::diff {
namespace {

/// Where Memory puts its regions. An access that misses them has left a table or a packet, whose neighbours differ.
constexpr uint64_t kRegionsHigh = 0x7;
constexpr unsigned kRegionsShift = 44;

/// By disturbance: of both signs and all sizes, so that no clamp hides them.
constexpr std::array<uint32_t, 2> kUndefinedWords[] = {{kUndefinedFloat, kUndefinedHalf * 0x10001},
                                                       {0x4c12'3457, 0x7123'7123},
                                                       {0xcb65'4322, 0xf065'f065},
                                                       {0x3ebd'70a4, 0x35ec'35ec},
                                                       {0, 0},
                                                       {~0u, ~0u},
                                                       {0x0101'0101, 0x0001'0001},
                                                       {1, 0x8000'8000}};
constexpr size_t kUndefinedDwords = 1024;
constexpr size_t kMaxExtraReads = 4096;

bool isArgument(Key key) { return key - memoryKey(kArgumentAddress) < UINT32_MAX; }

} // namespace

void World::startRun(Inputs& inputs, const FixedWords& fixed, const RunOptions& options) {
  inputs_ = &inputs;
  fixed_ = &fixed;
  options_ = options;
  instruction_ = nullptr;
  written_.clear();
  pixelMasks_.clear();
  messageCounts_.clear();
  oddities_ = {};
  extraReads_.clear();
}

Accessor World::accessor() const {
  const bool isScalar = instruction_->info->unit == Unit::Smem;
  return {phase_, isScalar ? Accessor::kScalarUnit : static_cast<uint8_t>(lane), instruction_->info->isAtomic()};
}

uint32_t World::initial(Key key, unsigned dword, Uses assumed) {
  if (!options_.provenance) {
    if (!inputs_->isFixed(key))
      noteExtraRead(key);
    return inputs_->at(key);
  }
  const bool isUniform = options_.provenance->isUniformLoad();
  const uint32_t site = options_.provenance->noteLoad(dword, key, isUniform ? Origin::kEveryLane : lane);
  const Uses uses = options_.provenance->usesOf(site);
  return inputs_->decide(key, uses ? uses : assumed, isUniform, site);
}

/// Only a load through a pointer can fault, and the arguments are all there.
void World::noteExtraRead(Key key) {
  const Format format = instruction_->info->format;
  oddities_.readAhead |= format == Format::Smem;
  const bool hasPointer = format == Format::Global || format == Format::Flat ||
                          (format == Format::Smem && instruction_->source(0).dwords == 2);
  if (hasPointer && !isArgument(key) && extraReads_.size() < kMaxExtraReads)
    extraReads_.push_back({key, position_});
}

uint32_t World::read(Key key, uint32_t bytes, unsigned dword) {
  if (isArgument(key)) {
    if (const auto word = fixed_->find(key); word != fixed_->end())
      return word->second;
    if (!instruction_) // preloaded
      return inputs_->decide(key, use::Integer, true);
  }
  if (const Key index = key - memoryKey(kUndefinedAddress); index < 2 * kUndefinedDwords)
    return kUndefinedWords[options_.disturbance % std::size(kUndefinedWords)][index / kUndefinedDwords];
  if (options_.races)
    options_.races->noteRead(key, bytes, accessor());
  const auto word = written_.find(key);
  if (word == written_.end())
    return initial(key, dword,
                   instruction_->info->isAtomic() ? use::Integer
                   : spaceOf(key) == Space::Texel ? use::Float
                                                  : 0);
  const OutputWord& latest = word->second;
  return latest.value | (bytes & ~latest.written ? initial(key, dword) & ~latest.written : 0);
}

void World::write(Key key, uint32_t value, uint32_t bytes, unsigned dword) {
  if (options_.races)
    options_.races->noteWrite(key, bytes, value, accessor());
  record(key, value, bytes, dword);
}

void World::record(Key key, uint32_t value, uint32_t bytes, unsigned dword) {
  OutputWord& word = written_[key];
  oddities_.overwrote |= word.site.instruction == position_ && ((word.value ^ value) & word.written & bytes) != 0;
  word = {key, (word.value & ~bytes) | (value & bytes), word.written | bytes, {position_, dword % Site::kDwords}};
}

void World::recordChanges(Key first, std::span<const uint8_t> before, const uint8_t* after) {
  for (size_t offset = 0; offset < before.size(); offset += 4) {
    uint32_t value;
    std::memcpy(&value, &after[offset], sizeof value);
    if (std::memcmp(&value, &before[offset], sizeof value) != 0)
      record(first + offset / 4, value);
  }
}

/// Visits the key of each word, the first of its bytes that is accessed, their number, and how many came before.
template <class Visit>
bool World::forEachWord(uint64_t address, size_t size, Visit visit) {
  if (address >> kRegionsShift == kRegionsHigh)
    return false;
  oddities_.leftBuffer |= !isInSomeBuffer(address);
  // llc reads some 16-bit arguments as the low half of a dword.
  oddities_.misaligned |= size >= 4 && address % 4 != 0 && !isArgument(memoryKey(address));
  if (std::exchange(countedLane_, lane) != lane)
    dwordsOfLane_ = 0;
  for (size_t done = 0; done < size; ++dwordsOfLane_) {
    const size_t first = (address + done) % 4, count = std::min(4 - first, size - done);
    visit(memoryKey(address + done), 8 * first, count, done);
    done += count;
  }
  return true;
}

bool World::loadUnmapped(uint64_t address, std::span<uint8_t> bytes) {
  return forEachWord(address, bytes.size(), [&](Key key, size_t shift, size_t count, size_t done) {
    const uint32_t value = read(key, ~0u >> (32 - 8 * count) << shift, dwordsOfLane_) >> shift;
    copySmall(&bytes[done], reinterpret_cast<const uint8_t*>(&value), count);
  });
}

bool World::storeUnmapped(uint64_t address, std::span<const uint8_t> bytes) {
  return forEachWord(address, bytes.size(), [&](Key key, size_t shift, size_t count, size_t done) {
    uint32_t value = 0;
    copySmall(reinterpret_cast<uint8_t*>(&value), &bytes[done], count);
    write(key, value << shift, ~0u >> (32 - 8 * count) << shift, dwordsOfLane_);
  });
}

uint32_t World::attribute(const AttributeWord& word) {
  const Key key =
      keyOf(Space::Attribute, uint64_t{word.primitive} << 16 | word.attribute << 4 | word.channel << 2 | word.term);
  return initial(key, 0, use::Float);
}

void World::receiveExport(unsigned wave, unsigned lane, const Export& data) {
  for (uint16_t channel = 0; channel < data.data.size(); ++channel) {
    const ExportSlot slot{channel, static_cast<uint16_t>(lane), static_cast<uint16_t>(data.target),
                          static_cast<uint16_t>(wave)};
    if (data.channels >> channel & 1)
      record(keyOf(Space::Export, std::bit_cast<uint64_t>(slot)), data.data[channel], ~0u, channel);
  }
}

void World::receivePixelMask(unsigned wave, uint64_t alive) {
  pixelMasks_[wave] = alive;
  for (unsigned half = 0; half < 2; ++half)
    record(keyOf(Space::PixelMask, 2 * wave + half), static_cast<uint32_t>(alive >> 32 * half), ~0u, 4);
}

void World::receiveMessage(unsigned wave, uint32_t message, uint32_t m0) {
  const uint64_t index = uint64_t{wave} << 32 | messageCounts_[wave];
  messageCounts_[wave] += 2;
  record(keyOf(Space::Message, index), message);
  record(keyOf(Space::Message, index + 1), m0, ~0u, 1);
}

Outputs World::takeOutputs() {
  const auto isVoid = [&](Key key) {
    const auto slot = std::bit_cast<ExportSlot>(indexOf(key));
    return spaceOf(key) == Space::Export && pixelMasks_.contains(slot.wave) &&
           !(pixelMasks_.lookup(slot.wave) >> pixelOfExport(slot.target, slot.lane) & 1);
  };
  Outputs outputs;
  outputs.reserve(written_.size());
  for (const auto& [key, word] : written_)
    if (!isVoid(key))
      outputs.push_back(word);
  std::ranges::sort(outputs, {}, &OutputWord::key);
  return outputs;
}

} // namespace swell::emu::diff
