// What all vector memory instructions do once a lane's address is known.
#pragma once

#include "emu/Garbage.h"
#include "emu/Wave.h"
#include "emu/image/DataFormat.h"
#include "emu/semantics/SmallFloat.h"

namespace swell::emu {

/// The places of sources; see target/Instructions.h.
enum : unsigned { kAddress = 0, kData = 1, kSecondData = 2, kScalarAddress = 2, kDescriptor = 2, kScalarOffset = 3 };

enum class Space : u8 { Nowhere, Global, Lds, Scratch };

/// A buffer access that is out of range goes nowhere: it reads zero and writes nothing.
struct Location {
  Space space = Space::Nowhere;
  u64 address = 0;
};

/// One lane's part in one instruction.
class LaneAccess {
public:
  LaneAccess(Wave& wave, const Instruction& instruction, unsigned lane)
      : wave(wave), instruction(instruction), operation(instruction.semantics->memory), lane(lane) {}

  u32& vgpr(mc::Operand operand, unsigned dword = 0) const { return wave.lanes(operand.code + dword)[lane]; }

  /// Zeros if the source is absent.
  Dwords source(unsigned index) const {
    const mc::Operand operand = instruction.source(index);
    Dwords data{};
    for (unsigned i = 0; i < std::min<unsigned>(operand.dwords, data.size()); ++i)
      data[i] = vgpr(operand, i);
    return data;
  }

  u64 vectorAddress() const {
    const mc::Operand operand = instruction.source(kAddress);
    return !operand.present() ? 0 : vgpr(operand) | (operand.dwords == 2 ? u64{vgpr(operand, 1)} << 32 : 0);
  }

  i64 immediateOffset() const { return instruction.mods().imm; }

  void requireAlignment(u64 address, unsigned alignment) const {
    if (address % alignment != 0)
      fault("misaligned", "this processor needs an address that is a multiple of " + std::to_string(alignment) +
                              ", and it is " + hex(address));
  }

  bool splitsWideLds() const {
    return operation.bytes > 4 && wave.target.has(Feature::LdsMisalignedBug) && !wave.target.has(Feature::CuMode);
  }

  /// What a d16 load leaves in the rest of its register. ECC makes it 0, so if ECC may be on, it could be either.
  u32 otherHalf(u32 old) const {
    const Setting ecc = wave.target.sramEcc;
    return (ecc == Setting::On ? 0 : ecc == Setting::Any ? Garbage(old).next() : old) & ~(0xffffu << halfShift());
  }

  u32 withHalf(u32 old, u32 loaded) const { return otherHalf(old) | (loaded & 0xffff) << halfShift(); }

  void setResult(const Dwords& data) const {
    if (instruction.info->has(trait::LdsTransfer))
      return deliverToLds(data);
    const mc::Operand result = instruction.def(0);
    if (!result.present())
      return;
    if (operation.half == MemoryOperation::Half::None) {
      // A buffer is always resident, so the status of tfe keeps what the program put there.
      for (unsigned i = 0; i + instruction.mods().tfe < result.dwords; ++i)
        vgpr(result, i) = data[i];
      return;
    }
    vgpr(result) = withHalf(vgpr(result), data[0]);
  }

  unsigned halfShift() const { return operation.half == MemoryOperation::Half::High ? 16 : 0; }

  Dwords read(Location location, unsigned size) const {
    Dwords data{};
    const std::span bytes(reinterpret_cast<u8*>(data.data()), size);
    if (location.space == Space::Global)
      wave.memory.load(location.address, bytes);
    else if (location.space != Space::Nowhere)
      copySmall(bytes.data(), storage(location, size, "a load"), size);
    return data;
  }

  void write(Location location, unsigned size, const Dwords& data) const {
    const std::span bytes(reinterpret_cast<const u8*>(data.data()), size);
    if (location.space == Space::Global) {
      wave.memory.store(location.address, bytes);
      wave.scalarCache.noteVectorStore(location.address, size);
    } else if (location.space != Space::Nowhere) {
      copySmall(storage(location, size, "a store"), bytes.data(), size);
    }
  }

  /// Does the instruction's operation on `size` bytes at one place, and returns what it read.
  Dwords perform(Location location, unsigned size, Dwords data) const {
    if (operation.access == Access::Atomic)
      return update(location, data);
    if (operation.access == Access::Store) {
      data[0] >>= halfShift();
      write(location, size, data);
      return {};
    }
    data = read(location, size);
    if (operation.isSigned)
      data[0] = extractField(static_cast<i32>(data[0]), 0, 8 * size);
    return data;
  }

  void transfer(Location location) const {
    setResult(perform(location, operation.bytes, operation.access == Access::Load ? Dwords{} : source(kData)));
  }

  Wave& wave;
  const Instruction& instruction;
  const MemoryOperation& operation;
  const unsigned lane;

private:
  /// Each lane has a dword of LDS, or four, from M0 and the instruction's offset on.
  void deliverToLds(const Dwords& data) const {
    const unsigned size = std::max<unsigned>(operation.bytes, 4);
    const u32 address = (wave.sgprs[reg::kM0] & 0x3'ffff) + immediateOffset() + lane * std::bit_ceil(size);
    std::memcpy(storage({Space::Lds, address}, size, "a load into LDS"), data.data(), size);
    wave.waits.noteLoadIntoLds(address, size);
  }

  u8* storage(Location location, unsigned size, std::string_view access) const {
    const bool isLds = location.space == Space::Lds;
    const u64 limit = isLds ? wave.ldsBytes : wave.scratchBytes;
    // As in global memory, a load may take the whole of a last dword.
    const u64 end = operation.access == Access::Load ? (limit + 3) & ~u64{3} : limit;
    if (location.address >= limit || location.address + size > end)
      fault("out-of-range", std::string(access) + " of " + std::to_string(size) + " bytes is at offset " +
                                std::to_string(static_cast<i64>(location.address)) +
                                (isLds ? " of LDS" : " of scratch") + ", which has " + std::to_string(limit) +
                                " bytes");
    if (isLds && !instruction.info->has(trait::LdsTransfer))
      wave.waits.checkLdsAccess(location.address, size);
    return (isLds ? wave.lds : &wave.scratch[lane * limit]) + location.address;
  }

  /// `data` holds the operand, and then the second one if there is any.
  Dwords update(Location location, const Dwords& data) const {
    const unsigned size = operation.bytes;
    if (location.address % size != 0)
      fault("misaligned", "an atomic on " + std::to_string(size) + " bytes is at address " + hex(location.address));
    if (location.space == Space::Scratch && size == 8)
      fault("out-of-range", "a 64-bit atomic is at an address in scratch, where it is dropped");
    const Dwords old = read(location, size);
    const u64 updated = operation.combine({join(old, 0, size / 4), join(data, 0, size / 4), join(data, 1, size / 4),
                                           wave.mode, wave.target.has(Feature::AtomicAddDenormals)});
    write(location, size, {static_cast<u32>(updated), static_cast<u32>(updated >> 32)});
    return old;
  }
};

template <void (*Run)(const LaneAccess&)>
void forActiveLanes(Wave& wave, const Instruction& instruction) {
  if (instruction.mods().gds)
    fault("unsupported", "the global data share is not emulated");
  if (instruction.def(0).present() &&
      (instruction.mods().glc || instruction.semantics->memory.access == Access::Atomic))
    wave.notePoll();
  forEachLane(wave.exec(), [&](unsigned lane) {
    wave.memory.lane = lane;
    try {
      Run(LaneAccess(wave, instruction, lane));
    } catch (Fault& fault) {
      fault.lane = lane;
      throw;
    }
  });
}

/// An element of a lane's registers.
struct LaneItem {
  unsigned lane;
  unsigned item;
};

/// The first `loaders` lanes load, and then each item of each lane is taken from the place that `from` gives.
template <class From>
void transposeLoad(Wave& wave, const Instruction& instruction, unsigned loaders, Location (*locate)(const LaneAccess&),
                   From from) {
  if (wave.exec() == 0)
    return;
  if (wave.exec() != wave.allLanes())
    fault("partial-exec", "a load that transposes needs all lanes");
  const MemoryOperation& operation = instruction.semantics->memory;
  std::array<Dwords, 64> loaded;
  for (unsigned lane = 0; lane < loaders; ++lane) {
    const LaneAccess access(wave, instruction, wave.memory.lane = lane);
    loaded[lane] = access.read(locate(access), operation.bytes);
  }
  const unsigned width = operation.transposedBits;
  for (unsigned lane = 0; lane < wave.size; ++lane) {
    Dwords result{};
    for (unsigned offset = 0; offset < 32u * instruction.def(0).dwords; offset += width) {
      const LaneItem source = from(lane, offset / width);
      const u64 bits = u64{bitsInLane(loaded[source.lane].data(), 1, source.item * width, width)} << offset % 32;
      result[offset / 32] |= static_cast<u32>(bits);
      result[(offset + width - 1) / 32] |= static_cast<u32>(bits >> 32);
    }
    LaneAccess(wave, instruction, lane).setResult(result);
  }
}

} // namespace swell::emu
