#include "emu/diff/Discipline.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>

namespace swell::emu::diff {
namespace {

using enum Opcode;

/// The dwords of the widest load.
constexpr Key kWidestLoad = 16;

uint64_t bufferOf(Key key) { return (key + memoryKey(kLeadBytes)) / memoryKey(uint64_t{kPointerSpacing} << 32); }

bool isShared(const Instruction& access) {
  return access.info->format == Format::Ds || access.info->format == Format::Global ||
         access.info->format == Format::Flat;
}

bool isStore(const Instruction& access) {
  return isShared(access) && access.info->has(trait::Stores) && access.writes.empty();
}

bool isLoad(const Instruction& access) { return isShared(access) && access.semantics->memory.access == Access::Load; }

/// An atomic, or a load that goes past the caches.
bool isCoherent(const Instruction& access) {
  return access.info->format == Format::Global && (access.info->isAtomic() || access.mods().glc);
}

bool isBarrier(const Instruction& instruction) {
  return instruction.opcode() == s_barrier || instruction.opcode() == s_barrier_signal;
}

bool invalidates(const Instruction& instruction) {
  constexpr Opcode kInvalidations[] = {buffer_gl0_inv, buffer_gl1_inv,     buffer_inv,
                                       buffer_wbinvl1, buffer_wbinvl1_vol, global_inv};
  return std::ranges::find(kInvalidations, instruction.opcode()) != std::end(kInvalidations);
}

struct LapseRule {
  bool (*synchronizes)(const Instruction&);
  Queue queue;
  bool (*isOpen)(const Instruction&);
  std::string_view text;
};

constexpr LapseRule kLapseRules[] = {
    {isBarrier, Queue::Lds, isStore, "comes to a barrier without a wait for its stores"},
    {isBarrier, Queue::VectorStore, isStore, "comes to a barrier without a wait for its stores"},
    {isBarrier, Queue::Lds, isLoad, "comes to a barrier without a wait for its loads from LDS"},
    {invalidates, Queue::VectorLoad, isCoherent, "invalidates a cache without a wait for an atomic"},
};

/// The top byte of a NaN with no payload, of any width, loses its sign.
uint32_t hashOfByte(uint8_t byte) {
  const uint32_t spread = ((byte >= 0xfe ? byte & 0x7f : byte) ^ LdsHistory::kUnwritten) * 0x85ebca6bu;
  return (spread ^ spread >> 13) * 0xc2b2ae35u;
}

} // namespace

void LdsHistory::add(std::span<const uint8_t> lds) {
  constexpr size_t kChunk = 256;
  uint32_t sum = 0;
  for (size_t first = 0; first < lds.size(); first += kChunk) {
    const std::span chunk = lds.subspan(first, std::min(kChunk, lds.size() - first));
    if (chunk[0] == kUnwritten && std::memcmp(chunk.data(), chunk.data() + 1, chunk.size() - 1) == 0)
      continue;
    for (uint8_t byte : chunk)
      sum += hashOfByte(byte);
  }
  ++moments;
  digest += scramble(sum);
}

Lapses lapsesAt(const Wave& wave, const Instruction& instruction) {
  Lapses lapses = 0;
  for (unsigned index = 0; const LapseRule& rule : kLapseRules) {
    const auto isOpen = [&](const Instruction* operation) {
      return operation != &instruction && rule.isOpen(*operation);
    };
    if (rule.synchronizes(instruction) && std::ranges::any_of(wave.waits.inFlight(rule.queue), isOpen))
      lapses |= 1 << index;
    ++index;
  }
  return lapses;
}

std::string_view describeLapse(Lapses lapses) { return kLapseRules[std::countr_zero(lapses)].text; }

std::optional<ExtraRead> findStrayRead(std::span<const ExtraRead> reads, const Inputs& inputs,
                                       const Outputs& reference) {
  llvm::SmallDenseSet<uint64_t, 16> buffers;
  for (const ExtraRead read : reads) {
    const Key first = read.key - std::min(read.key, kWidestLoad), last = read.key + kWidestLoad;
    const auto written = std::ranges::lower_bound(reference, first, {}, &OutputWord::key);
    bool isNear = written != reference.end() && written->key <= last;
    for (Key key = first; !isNear && key <= last; ++key)
      isNear = inputs.isFixed(key);
    if (isNear)
      continue;
    if (buffers.empty())
      buffers.insert_range(llvm::map_range(inputs.fixedKeys(), bufferOf));
    if (buffers.contains(bufferOf(read.key)))
      return read;
  }
  return std::nullopt;
}

} // namespace swell::emu::diff
