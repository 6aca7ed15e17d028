// LDS instructions, other than those that only move values between lanes.
// Source: "RDNA 3 Instruction Set Architecture", chapter 12, and CDNA 4's, chapter 11.

#include "emu/semantics/BulkTransfer.h"
#include "emu/semantics/MemoryOperation.h"

namespace swell::emu {
namespace {

bool hasAddressRules(const LaneAccess& access) {
  const Target& target = access.wave.target;
  return target.has(Feature::DsOffsetBug) || target.has(Feature::LdsNeedsM0) || !target.has(Feature::UnalignedLds) ||
         access.splitsWideLds();
}

Location inLds(const LaneAccess& access, u64 base, i64 offset) {
  const Wave& wave = access.wave;
  const unsigned bytes = std::max<unsigned>(access.operation.bytes, 1);
  const auto address = static_cast<u32>(base + offset);
  if (!hasAddressRules(access))
    return {Space::Lds, address};
  if (wave.target.has(Feature::DsOffsetBug) && static_cast<i32>(base) < 0 && offset != 0)
    fault("lds-offset", "an offset is added to a negative LDS address");
  if (wave.target.has(Feature::LdsNeedsM0) && !access.instruction.info->has(trait::ReadsM0) &&
      address + bytes - 1 >= wave.sgprs[reg::kM0] && wave.sgprs[reg::kM0] < wave.target.processor->ldsBytes - 1)
    fault("lds-bound", "M0 bounds LDS at " + std::to_string(wave.sgprs[reg::kM0]) +
                           " bytes, and an access is at offset " + std::to_string(address));
  if (!wave.target.has(Feature::UnalignedLds) || access.splitsWideLds())
    access.requireAlignment(address, std::bit_ceil(bytes));
  return {Space::Lds, address};
}

/// The dwords of two values side by side.
Dwords concatenate(const Dwords& first, const Dwords& second, unsigned bytes) {
  return bytes == 4 ? Dwords{first[0], second[0]} : Dwords{first[0], first[1], second[0], second[1]};
}

i64 offsetOfPart(const Instruction& instruction, unsigned part) {
  const unsigned stride = instruction.semantics->memory.pairStride;
  return stride ? (instruction.mods().imm >> 8 * part & 0xff) * stride : instruction.mods().imm;
}

void accessLds(const LaneAccess& access) {
  const MemoryOperation& operation = access.operation;
  const u64 base =
      operation.addsLane ? (access.wave.sgprs[reg::kM0] & 0xffff) + 4 * access.lane : access.vectorAddress();
  const Location location = inLds(access, base, access.immediateOffset());
  if (operation.access != Access::Atomic)
    return access.transfer(location);
  const Dwords operands = concatenate(access.source(kData), access.source(kSecondData), operation.bytes);
  access.setResult(access.perform(location, operation.bytes, operands));
}

void accessLdsTwice(const LaneAccess& access) {
  const MemoryOperation& operation = access.operation;
  const auto perform = [&](unsigned which) {
    const Location location = inLds(access, access.vectorAddress(), offsetOfPart(access.instruction, which));
    return access.perform(location, operation.bytes, access.source(kData + which));
  };
  const Dwords first = perform(0);
  access.setResult(concatenate(first, perform(1), operation.bytes));
}

/// The distance to the operand, in dwords, is in the offset or, if the offset's top bit says so, in the address.
void combineTwoPlaces(const LaneAccess& access) {
  const auto address = static_cast<i32>(access.vectorAddress()), offset = static_cast<i32>(access.immediateOffset());
  const bool isInAddress = offset & 0x8000;
  const u32 base = isInAddress ? address & 0x1'ffff : address;
  const i32 distance = isInAddress ? address >> 17 : extractField(offset, 0, 15);
  const unsigned bytes = access.operation.bytes;
  access.perform(inLds(access, base, 0), bytes, access.read(inLds(access, base, 4 * distance), bytes));
}

/// What each 16 lanes load is, in their order, a matrix with rows of 16 elements. Each lane receives a column.
void loadTransposed(Wave& wave, const Instruction& instruction) {
  const MemoryOperation& operation = instruction.semantics->memory;
  const unsigned items = 8 * operation.bytes / operation.transposedBits;
  const auto locate = [](const LaneAccess& access) {
    const Location location = inLds(access, access.vectorAddress(), access.immediateOffset());
    access.requireAlignment(location.address, access.operation.bytes == 8 ? 8 : 4);
    return location;
  };
  transposeLoad(wave, instruction, wave.size, locate, [items](unsigned lane, unsigned row) {
    const unsigned element = 16 * row + lane % 16;
    return LaneItem{(lane & ~15u) + element / items, element % items};
  });
}

/// ds_append and ds_consume change a counter by the number of active lanes, and give them all its old value.
template <int Direction>
void countActiveLanes(Wave& wave, const Instruction& instruction) {
  if (instruction.mods().gds)
    fault("unsupported", "the global data share is not emulated");
  const LaneAccess first(wave, instruction, wave.firstActiveLane());
  const Location location = inLds(first, wave.sgprs[reg::kM0] & 0xffff, first.immediateOffset());
  const Dwords old = first.read(location, 4);
  first.write(location, 4, {old[0] + Direction * std::popcount(wave.exec())});
  forEachLane(wave.exec(), [&](unsigned lane) { LaneAccess(wave, instruction, lane).setResult(old); });
}

template <unsigned Parts, auto Access>
void transfer(Wave& wave, const Instruction& instruction) {
  if (instruction.source(kAddress).present() && !hasAddressRules(LaneAccess(wave, instruction, 0))) {
    const u32* bases = wave.lanes(instruction.source(kAddress).code);
    const std::array offsets{offsetOfPart(instruction, 0), offsetOfPart(instruction, Parts - 1)};
    const auto locate = [=](const LaneAccess& access, unsigned part) {
      return Location{Space::Lds, static_cast<u32>(bases[access.lane] + offsets[part])};
    };
    if (BulkTransfer(wave, instruction).run<Parts>(locate))
      return;
  }
  forActiveLanes<Access>(wave, instruction);
}

Executor executorFor(const MemoryOperation& operation) {
  if (operation.transposedBits != 0)
    return loadTransposed;
  if (operation.readsSecondPlace)
    return forActiveLanes<combineTwoPlaces>;
  return operation.pairStride ? transfer<2, accessLdsTwice> : transfer<1, accessLds>;
}

constexpr Semantics kCounterRows[] = {{Opcode::ds_append, countActiveLanes<+1>},
                                      {Opcode::ds_consume, countActiveLanes<-1>}};

} // namespace

std::optional<Semantics> dataShareSemantics(Opcode opcode) {
  if (infoOf(opcode).format != Format::Ds)
    return std::nullopt;
  const std::optional<MemoryOperation> operation = parseMemoryOperation(infoOf(opcode).name);
  if (!operation)
    return findRow(kCounterRows, opcode);
  return Semantics{.opcode = opcode, .execute = executorFor(*operation), .memory = *operation};
}

} // namespace swell::emu
