// Scalar loads.
// Source: "RDNA 3 Instruction Set Architecture", chapter 8.

#include "emu/Fault.h"
#include "emu/Garbage.h"
#include "emu/Wave.h"
#include "emu/semantics/Buffer.h"

namespace swell::emu {
namespace {

/// The hardware drops the low two bits of each part, so a program that sets one does not get what it asked for.
u64 aligned(u64 part) {
  if (part % 4 != 0)
    fault("misaligned", "a scalar load's base and offsets must be multiples of 4, and one is " + hex(part));
  return part;
}

u64 offsetOf(const Wave& wave, const Instruction& instruction) {
  const u64 offset = aligned(static_cast<u32>(wave.read(instruction.sources[1]))) + aligned(instruction.mods().imm);
  if (static_cast<i64>(offset) < 0)
    fault("out-of-range", "a scalar load's offset is negative");
  return offset;
}

/// Loads the first `present` dwords of the result, and clears the rest.
void loadDwords(Wave& wave, const Instruction& instruction, u64 address, size_t present) {
  const mc::Operand result = instruction.def(0);
  std::array<u32, 16> data{};
  if (present != 0) {
    // Compilers round a load up to a power of two if it is so aligned, as the excess is then in the same page.
    wave.memory.load(address, {reinterpret_cast<u8*>(data.data()), 4 * present}, 4 * result.dwords);
    wave.scalarCache.noteScalarLoad(address, 4 * present);
  }
  for (unsigned i = 0; i < result.dwords && result.code != reg::kNull; ++i)
    wave.sgprs[result.code + i] =
        i < present && wave.scalarCache.isStale(address + 4 * i) ? Garbage(data[i]).next() : data[i];
  if (instruction.mods().glc)
    wave.notePoll();
}

void loadFromPointer(Wave& wave, const Instruction& instruction) {
  const u64 address = aligned(wave.read(instruction.sources[0])) + offsetOf(wave, instruction);
  loadDwords(wave, instruction, address, instruction.def(0).dwords);
}

void loadFromBuffer(Wave& wave, const Instruction& instruction) {
  if (instruction.mods().imm < 0)
    fault("out-of-range", "a scalar buffer load's immediate offset is negative");
  const BufferDescriptor buffer(wave.descriptor(instruction.source(0)));
  const u64 size = u64{std::max(buffer.stride(), 1u)} * buffer.records();
  const u64 offset = offsetOf(wave, instruction);
  const u64 inRange = (size - std::min(offset, size) + 3) / 4;
  loadDwords(wave, instruction, aligned(buffer.base()) + offset, std::min<u64>(inRange, instruction.def(0).dwords));
}

} // namespace

std::optional<Semantics> scalarMemorySemantics(Opcode opcode) {
  const std::string_view name = infoOf(opcode).name;
  const Executor execute = name.starts_with("s_load_b")          ? loadFromPointer
                           : name.starts_with("s_buffer_load_b") ? loadFromBuffer
                                                                 : nullptr;
  if (!execute)
    return std::nullopt;
  return Semantics{.opcode = opcode, .execute = execute, .memory = {.access = Access::Load}};
}

} // namespace swell::emu
