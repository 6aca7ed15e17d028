// Scalar loads, stores and atomics.
// Source: chapter 8 of the Vega, RDNA 3 and RDNA 4 manuals.

#include "emu/Fault.h"
#include "emu/Garbage.h"
#include "emu/Wave.h"
#include "emu/semantics/Buffer.h"
#include "emu/semantics/MemoryOperation.h"

namespace swell::emu {
namespace {

enum : unsigned { kBase, kOffset, kData };

/// The hardware drops the low bits of each part, so a program that sets one does not get what it asked for.
u64 aligned(const Instruction& instruction, u64 part) {
  const unsigned alignment = std::min<unsigned>(instruction.semantics->memory.bytes, 4);
  if (part % alignment != 0)
    fault("misaligned", "a scalar load's base and offsets must be multiples of " + std::to_string(alignment) +
                            ", and one is " + hex(part));
  return part;
}

u64 offsetOf(const Wave& wave, const Instruction& instruction, unsigned registerUnit = 1) {
  const u64 inRegister = u64{static_cast<u32>(wave.read(instruction.sources[kOffset]))} * registerUnit;
  const u64 offset = aligned(instruction, inRegister) + aligned(instruction, instruction.mods().imm);
  if (static_cast<i64>(offset) < 0)
    fault("out-of-range", "a scalar load's offset is negative");
  return offset;
}

/// Loads the first `present` bytes of the result, and clears the rest.
void load(Wave& wave, const Instruction& instruction, u64 address, size_t present) {
  const MemoryOperation& operation = instruction.semantics->memory;
  const mc::Operand result = instruction.def(0);
  std::array<u32, 16> data{};
  if (present != 0) {
    // Compilers round a load up to a power of two if it is so aligned, as the excess is then in the same page.
    wave.memory.load(address, {reinterpret_cast<u8*>(data.data()), present}, std::bit_ceil(4u * result.dwords));
    wave.scalarCache.noteScalarLoad(address, present);
  }
  if (operation.isSigned)
    data[0] = extractField(static_cast<i32>(data[0]), 0, 8 * operation.bytes);
  for (unsigned i = 0; i < result.dwords && result.code != reg::kNull; ++i)
    wave.sgprs[result.code + i] =
        4 * i < present && wave.scalarCache.isStale(address + 4 * i) ? Garbage(data[i]).next() : data[i];
  if (instruction.mods().glc)
    wave.notePoll();
}

void update(Wave& wave, const Instruction& instruction, u64 address, bool isInRange) {
  const MemoryOperation& operation = instruction.semantics->memory;
  if (address % operation.bytes != 0)
    fault("misaligned", "an atomic on " + std::to_string(operation.bytes) + " bytes is at address " + hex(address));
  const mc::Operand data = instruction.source(kData);
  const auto value = [&](unsigned index) {
    const unsigned first = data.code + index * operation.bytes / 4;
    return first >= data.code + data.dwords ? 0 : operation.bytes == 8 ? wave.pair(first) : wave.sgprs[first];
  };
  u64 old = 0;
  if (isInRange) {
    wave.memory.load(address, {reinterpret_cast<u8*>(&old), operation.bytes});
    const u64 updated = operation.combine({old, value(0), value(1), wave.mode});
    wave.memory.store(address, {reinterpret_cast<const u8*>(&updated), operation.bytes});
  }
  wave.write(instruction.def(0), old);
  wave.notePoll();
}

/// Only `available` bytes are in range.
void access(Wave& wave, const Instruction& instruction, u64 address, u64 available = UINT64_MAX) {
  const MemoryOperation& operation = instruction.semantics->memory;
  const size_t present = std::min<u64>(available, operation.bytes);
  if (operation.access == Access::Load)
    load(wave, instruction, address, present);
  else if (operation.access == Access::Atomic)
    update(wave, instruction, address, present == operation.bytes);
  else
    wave.memory.store(address, {reinterpret_cast<const u8*>(&wave.sgprs[instruction.source(kData).code]), present});
}

/// s_scratch_* counts its register offset in units of 64 bytes.
template <unsigned RegisterUnit>
void accessByPointer(Wave& wave, const Instruction& instruction) {
  const u64 base = aligned(instruction, wave.read(instruction.sources[kBase]));
  access(wave, instruction, base + offsetOf(wave, instruction, RegisterUnit));
}

void accessBuffer(Wave& wave, const Instruction& instruction) {
  if (instruction.mods().imm < 0)
    fault("out-of-range", "a scalar buffer load's immediate offset is negative");
  const BufferDescriptor buffer(wave.target, wave.descriptor(instruction.source(kBase)));
  const u64 offset = offsetOf(wave, instruction), size = buffer.scalarBytes();
  access(wave, instruction, aligned(instruction, buffer.base()) + offset, (size - std::min(offset, size) + 3) / 4 * 4);
}

} // namespace

std::optional<Semantics> scalarMemorySemantics(Opcode opcode) {
  const std::string_view name = infoOf(opcode).name;
  const bool isBuffer = name.starts_with("s_buffer_"), isScratch = name.starts_with("s_scratch_");
  const std::optional<MemoryOperation> operation =
      infoOf(opcode).unit == Unit::Smem ? parseMemoryOperation(name.substr(isBuffer || isScratch ? 2 : 0))
                                        : std::nullopt;
  if (!operation)
    return std::nullopt;
  return Semantics{.opcode = opcode,
                   .execute = isBuffer    ? accessBuffer
                              : isScratch ? accessByPointer<64>
                                          : accessByPointer<1>,
                   .memory = *operation};
}

} // namespace swell::emu
