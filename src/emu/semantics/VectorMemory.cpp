// LDS, flat, global, scratch and buffer instructions. They differ in how a lane's address is formed.
// Source: "RDNA 3 Instruction Set Architecture", chapters 9, 11 and 12.

#include "emu/Fault.h"
#include "emu/Wave.h"
#include "emu/semantics/Buffer.h"
#include "emu/semantics/MemoryOperation.h"

namespace swell::emu {
namespace {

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

  void setResult(const Dwords& data) const {
    const mc::Operand result = instruction.def(0);
    if (!result.present())
      return;
    if (operation.half == MemoryOperation::Half::None) {
      // A buffer is always resident, so the status of tfe keeps what the program put there.
      for (unsigned i = 0; i + instruction.mods().tfe < result.dwords; ++i)
        vgpr(result, i) = data[i];
      return;
    }
    const unsigned shift = halfShift();
    vgpr(result) = (vgpr(result) & ~(0xffffu << shift)) | (data[0] & 0xffff) << shift;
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
    return (isLds ? wave.lds : &wave.scratch[lane * limit]) + location.address;
  }

  /// `data` holds the operand, and then the second one if there is any.
  Dwords update(Location location, const Dwords& data) const {
    const unsigned size = operation.bytes;
    if (location.address % size != 0)
      fault("misaligned", "an atomic on " + std::to_string(size) + " bytes is at address " + hex(location.address));
    if (location.space == Space::Scratch)
      fault("out-of-range", "an atomic is at an address in scratch, which has no atomics");
    const Dwords old = read(location, size);
    const u64 updated =
        operation.combine({join(old, 0, size / 4), join(data, 0, size / 4), join(data, 1, size / 4), wave.mode});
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

i64 immediateOffset(const LaneAccess& access) { return access.instruction.mods().imm; }

void accessGlobal(const LaneAccess& access) {
  const u64 base = access.wave.read(access.instruction.sources[kScalarAddress]);
  const u64 offset = access.operation.addsLane ? 4 * access.lane : access.vectorAddress();
  access.transfer({Space::Global, base + offset + immediateOffset(access)});
}

/// The space depends on the address before the offset is added.
void accessFlat(const LaneAccess& access) {
  const u64 base = access.vectorAddress();
  const Space space = base >> 32 == kSharedAperture    ? Space::Lds
                      : base >> 32 == kPrivateAperture ? Space::Scratch
                                                       : Space::Global;
  access.transfer({space, (space == Space::Global ? base : static_cast<u32>(base)) + immediateOffset(access)});
}

void accessScratch(const LaneAccess& access) {
  const Instruction& instruction = access.instruction;
  const u64 scalar = static_cast<u32>(access.wave.read(instruction.sources[kScalarAddress])) + immediateOffset(access);
  const u64 vector = access.vectorAddress();
  if (access.wave.target.has(Feature::ScratchSvsSwizzleBug) && instruction.source(kScalarAddress).present() &&
      scalar % 4 + vector % 4 >= 4)
    fault("scratch-swizzle", "the sum of the vector and the scalar offset carries out of the low two bits");
  access.transfer({Space::Scratch, scalar + vector});
}

Location inLds(u64 address) { return {Space::Lds, static_cast<u32>(address)}; }

/// The dwords of two values side by side.
Dwords concatenate(const Dwords& first, const Dwords& second, unsigned bytes) {
  return bytes == 4 ? Dwords{first[0], second[0]} : Dwords{first[0], first[1], second[0], second[1]};
}

void accessLds(const LaneAccess& access) {
  const MemoryOperation& operation = access.operation;
  const u64 base =
      operation.addsLane ? (access.wave.sgprs[reg::kM0] & 0xffff) + 4 * access.lane : access.vectorAddress();
  const Location location = inLds(base + immediateOffset(access));
  if (operation.access != Access::Atomic)
    return access.transfer(location);
  const Dwords operands = concatenate(access.source(kData), access.source(kSecondData), operation.bytes);
  access.setResult(access.perform(location, operation.bytes, operands));
}

void accessLdsTwice(const LaneAccess& access) {
  const MemoryOperation& operation = access.operation;
  const auto perform = [&](unsigned which) {
    const u64 offset = (immediateOffset(access) >> 8 * which & 0xff) * operation.pairStride;
    return access.perform(inLds(access.vectorAddress() + offset), operation.bytes, access.source(kData + which));
  };
  const Dwords first = perform(0);
  access.setResult(concatenate(first, perform(1), operation.bytes));
}

/// ds_append and ds_consume change a counter by the number of active lanes, and give them all its old value.
template <int Direction>
void countActiveLanes(Wave& wave, const Instruction& instruction) {
  if (instruction.mods().gds)
    fault("unsupported", "the global data share is not emulated");
  const LaneAccess first(wave, instruction, wave.firstActiveLane());
  const Location location = inLds((wave.sgprs[reg::kM0] & 0xffff) + immediateOffset(first));
  const Dwords old = first.read(location, 4);
  first.write(location, 4, {old[0] + Direction * std::popcount(wave.exec())});
  forEachLane(wave.exec(), [&](unsigned lane) { LaneAccess(wave, instruction, lane).setResult(old); });
}

class BufferAccess {
public:
  explicit BufferAccess(const LaneAccess& access)
      : access_(access), buffer_(access.wave.descriptor(access.instruction.source(kDescriptor))),
        scalarOffset_(static_cast<u32>(access.wave.read(access.instruction.sources[kScalarOffset]))) {
    if (!buffer_.isBuffer())
      fault("bad-descriptor", "the descriptor's type is not that of a buffer");
    const mc::Modifiers& mods = access.instruction.mods();
    const Dwords address = access.source(kAddress);
    index_ = (mods.idxen ? address[0] : 0) + (buffer_.addsLane() ? access.lane : 0);
    offset_ = (mods.offen ? address[mods.idxen] : 0) + mods.imm;
  }

  /// Each dword of a wide load or store is checked by itself.
  void transferRaw() const {
    const MemoryOperation& operation = access_.operation;
    const bool isBound = bufferFormat() != 0 || buffer_.addsLane();
    if (operation.bytes <= 4 || operation.access == Access::Atomic)
      return access_.transfer(isBound ? locate(0, operation.bytes) : Location{});
    Dwords data = access_.source(kData);
    for (unsigned i = 0; i < operation.bytes / 4u; ++i)
      data[i] = access_.perform(isBound ? locate(4 * i, 4) : Location{}, 4, {data[i]})[0];
    access_.setResult(data);
  }

  void transferFormatted() const {
    const std::optional<DataFormat> format = DataFormat::fromCode(
        access_.wave.target.generation(), isTyped() ? access_.instruction.mods().format : bufferFormat(),
        DataFormat::kBufferLayoutBits);
    if (!format || bufferFormat() == 0)
      return setComponents({});
    const Location location = locate(0, format->bytes());
    if (location.address % std::min(format->bytes(), 4u) != 0)
      fault("misaligned", "a formatted access of " + std::to_string(format->bytes()) + " bytes is at address " +
                              hex(location.address));
    if (access_.operation.access == Access::Load)
      loadFormatted(*format, location);
    else
      storeFormatted(*format, location);
  }

private:
  unsigned bufferFormat() const { return buffer_.format(access_.wave.target.generation()); }
  bool isTyped() const { return access_.instruction.info->format == Format::Mtbuf; }
  bool hasHalves() const { return access_.operation.half != MemoryOperation::Half::None; }
  bool packsHalves() const { return hasHalves() && !access_.wave.target.has(Feature::UnpackedD16); }
  Swizzle selectors() const { return isTyped() ? Swizzle{} : buffer_.selectors(); }

  Location locate(u32 displacement, unsigned bytes) const {
    const std::optional<u64> address = buffer_.address(index_, offset_ + displacement, scalarOffset_, bytes);
    return address ? Location{Space::Global, *address} : Location{};
  }

  /// The VGPR of a component, and the place in it.
  std::pair<u32&, unsigned> slot(mc::Operand registers, unsigned component) const {
    if (!packsHalves())
      return {access_.vgpr(registers, component), 0};
    return {access_.vgpr(registers, component / 2), 16 * (component % 2) + access_.halfShift()};
  }

  void setComponents(const Dwords& values) const {
    const mc::Operand result = access_.instruction.def(0);
    for (unsigned i = 0; result.present() && i < access_.operation.components; ++i) {
      const auto [vgpr, shift] = slot(result, i);
      vgpr = (packsHalves() ? vgpr & ~(0xffffu << shift) : 0) | values[i] << shift;
    }
  }

  void loadFormatted(const DataFormat& format, Location location) const {
    Dwords values = selectors().toChannels(format.unpack(access_.read(location, format.bytes())), format.numeric);
    if (hasHalves())
      for (u32& value : values)
        value = narrow(value, format.numeric);
    setComponents(values);
  }

  void storeFormatted(const DataFormat& format, Location location) const {
    Dwords values{};
    for (unsigned i = 0; i < access_.operation.components; ++i) {
      const auto [vgpr, shift] = slot(access_.instruction.source(kData), i);
      values[i] = hasHalves() ? widen(static_cast<u16>(vgpr >> shift), format.numeric) : vgpr;
    }
    if (access_.wave.target.has(Feature::BroadcastComponents))
      std::fill(values.begin() + access_.operation.components, values.end(), values[0]);
    access_.write(location, format.bytes(), format.pack(selectors().toComponents(values)));
  }

  const LaneAccess& access_;
  BufferDescriptor buffer_;
  u32 scalarOffset_;
  u32 index_;
  u32 offset_;
};

void accessRawBuffer(const LaneAccess& access) { BufferAccess(access).transferRaw(); }
void accessFormattedBuffer(const LaneAccess& access) { BufferAccess(access).transferFormatted(); }

Executor executorFor(Format format, const MemoryOperation& operation) {
  switch (format) {
  case Format::Ds: return operation.pairStride ? forActiveLanes<accessLdsTwice> : forActiveLanes<accessLds>;
  case Format::Flat: return forActiveLanes<accessFlat>;
  case Format::Global: return forActiveLanes<accessGlobal>;
  case Format::Scratch: return forActiveLanes<accessScratch>;
  case Format::Mubuf:
  case Format::Mtbuf:
    return operation.components ? forActiveLanes<accessFormattedBuffer> : forActiveLanes<accessRawBuffer>;
  default: return nullptr;
  }
}

constexpr Semantics kCounterRows[] = {{Opcode::ds_append, countActiveLanes<+1>},
                                      {Opcode::ds_consume, countActiveLanes<-1>}};

} // namespace

std::optional<Semantics> vectorMemorySemantics(Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  if (!executorFor(info.format, {}))
    return std::nullopt;
  const std::optional<MemoryOperation> operation = parseMemoryOperation(info.name);
  if (!operation)
    return findRow(kCounterRows, opcode);
  return Semantics{.opcode = opcode, .execute = executorFor(info.format, *operation), .memory = *operation};
}

} // namespace swell::emu
