// Flat, global, scratch and buffer instructions. They differ in how a lane's address is formed.
// Source: "RDNA 3 Instruction Set Architecture", chapters 9 and 11, and the same of RDNA 4 and CDNA 4.

#include "emu/Scratch.h"
#include "emu/semantics/Buffer.h"
#include "emu/semantics/BulkTransfer.h"
#include "emu/semantics/MemoryOperation.h"

namespace swell::emu {
namespace {

[[gnu::always_inline]] inline Location inGlobalMemory(const LaneAccess& access) {
  const u64 base = access.wave.read(access.instruction.sources[kScalarAddress]);
  const u64 offset = access.operation.addsLane ? 4 * access.lane : access.vectorAddress();
  return {Space::Global, base + offset + access.immediateOffset()};
}

void requireFlatScratch(const Wave& wave) {
  if (wave.target.has(Feature::ArchitectedScratch))
    return;
  const u64 actual = wave.target.isIn(isa::Gcn) ? wave.pair(reg::kFlatScratch) : wave.flatScratch;
  if (const u64 expected = flatScratchOfWave(wave.target, wave.scratchBytes); actual != expected)
    fault("flat-scratch", "FLAT_SCRATCH holds " + hex(actual) + ", and this wave's is " + hex(expected));
}

/// The space depends on the address before the offset is added.
Location inAnySpace(const LaneAccess& access) {
  const u64 base = access.vectorAddress();
  const Space space = base >> 32 == kSharedAperture    ? Space::Lds
                      : base >> 32 == kPrivateAperture ? Space::Scratch
                                                       : Space::Global;
  const Location location{space, (space == Space::Global ? base : static_cast<u32>(base)) + access.immediateOffset()};
  if (space == Space::Scratch)
    requireFlatScratch(access.wave);
  if (space == Space::Lds && access.splitsWideLds())
    access.requireAlignment(location.address, std::bit_ceil(access.operation.bytes));
  return location;
}

/// From gfx12, the addresses in registers have a sign.
[[gnu::always_inline]] inline Location inScratch(const LaneAccess& access) {
  const Instruction& instruction = access.instruction;
  const Target& target = access.wave.target;
  const auto widened = [&](u64 bits) -> u64 {
    return target.isIn(isa::Gfx12) ? i64{static_cast<i32>(bits)} : static_cast<u32>(bits);
  };
  const u64 scalar = widened(access.wave.read(instruction.sources[kScalarAddress])) + access.immediateOffset();
  const u64 vector = widened(access.vectorAddress());
  if (target.has(Feature::ScratchSvsSwizzleBug) && instruction.source(kScalarAddress).present() &&
      scalar % 4 + vector % 4 >= 4)
    fault("scratch-swizzle", "the sum of the vector and the scalar offset carries out of the low two bits");
  requireFlatScratch(access.wave);
  return {Space::Scratch, scalar + vector};
}

using Locate = Location (*)(const LaneAccess&);

template <Locate Find>
void transferAt(const LaneAccess& access) {
  access.transfer(Find(access));
}

template <Locate Find>
void transfer(Wave& wave, const Instruction& instruction) {
  if (!BulkTransfer(wave, instruction).run([](const LaneAccess& access, unsigned) { return Find(access); }))
    forActiveLanes<transferAt<Find>>(wave, instruction);
}

template <Locate Find>
void transferBlockAt(const LaneAccess& access) {
  const Location start = Find(access);
  const bool loads = access.operation.access == Access::Load;
  const mc::Operand registers = loads ? access.instruction.def(0) : access.instruction.source(kData);
  forEachLane(access.wave.sgprs[reg::kM0], [&](unsigned dword) {
    u32& vgpr = access.vgpr(registers, dword);
    const u32 loaded = access.perform({start.space, start.address + 4 * dword}, 4, {vgpr})[0];
    vgpr = loads ? loaded : vgpr;
  });
}

/// Each eight of the first 32 lanes load a square of elements, and receive it transposed. In wave64, the upper lanes
/// take the second half of each list.
void loadTransposed(Wave& wave, const Instruction& instruction) {
  constexpr unsigned kSide = 8;
  const unsigned items = kSide * 32 / wave.size;
  transposeLoad(wave, instruction, 32, inGlobalMemory, [items](unsigned lane, unsigned item) {
    return LaneItem{lane % 32 / kSide * kSide + lane / 32 * items + item, lane % kSide};
  });
}

class BufferAccess {
public:
  explicit BufferAccess(const LaneAccess& access)
      : access_(access), buffer_(access.wave.target, access.wave.descriptor(access.instruction.source(kDescriptor))) {
    if (!buffer_.isBuffer())
      fault("bad-descriptor", "the descriptor's type is not that of a buffer");
    const mc::Modifiers& mods = access.instruction.mods();
    const u64 both = access.vectorAddress();
    const std::array address{static_cast<u32>(both), static_cast<u32>(both >> 32)};
    position_ = {.index = (mods.idxen ? address[0] : 0) + (buffer_.addsLane() ? access.lane : 0),
                 .offset = (mods.offen ? address[mods.idxen] : 0) + mods.imm,
                 .scalarOffset = static_cast<u32>(access.wave.read(access.instruction.sources[kScalarOffset])),
                 .isIndexed = mods.idxen != 0};
    if (buffer_.addsLane() && mods.offen && static_cast<i32>(address[mods.idxen]) < 0 &&
        access.wave.target.generation() < Generation::Gfx9)
      fault("out-of-range", "a scratch address in a VGPR is negative, which fails the range check");
  }

  /// Each dword of a wide load or store is checked by itself.
  void transferRaw() const {
    const MemoryOperation& operation = access_.operation;
    if (operation.bytes <= 4 || operation.access == Access::Atomic)
      return access_.transfer(isBound() ? locate(0, operation.bytes) : Location{});
    Dwords data = access_.source(kData);
    for (unsigned i = 0; i < operation.bytes / 4u; ++i)
      data[i] = access_.perform(isBound() ? locate(4 * i, 4) : Location{}, 4, {data[i]})[0];
    access_.setResult(data);
  }

  void transferFormatted() const {
    const std::optional<DataFormat> format = DataFormat::fromCode(
        access_.wave.target.generation(), isTyped() ? access_.instruction.mods().format : buffer_.format(),
        DataFormat::kBufferLayoutBits);
    if (!format || buffer_.format() == 0)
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
  bool isBound() const { return buffer_.format() != 0 || buffer_.addsLane(); }
  bool isTyped() const { return access_.instruction.info->format == Format::Mtbuf; }
  bool hasHalves() const { return access_.operation.half != MemoryOperation::Half::None; }
  bool packsHalves() const { return hasHalves() && !access_.wave.target.has(Feature::UnpackedD16); }
  Swizzle selectors() const { return isTyped() ? Swizzle{} : buffer_.selectors(); }

  Location locate(u32 displacement, unsigned bytes) const {
    const Target& target = access_.wave.target;
    BufferDescriptor::Position position = position_;
    position.offset += displacement;
    const bool hasWholeAddress = access_.instruction.mods().addr64();
    if (!hasWholeAddress && !buffer_.isInRange(position, bytes)) {
      if (target.has(Feature::BufferClampBug) && position.scalarOffset != 0)
        fault("buffer-clamp", "an access that is out of range has a scalar offset, which defeats the range check");
      return {};
    }
    const u64 address = buffer_.address(position) + (hasWholeAddress ? access_.vectorAddress() : 0);
    const bool isScratch = buffer_.addsLane() && isScratchBacking(address);
    if (!target.has(isScratch ? Feature::UnalignedScratch : Feature::UnalignedBuffers))
      access_.requireAlignment(address, std::min(bytes, 4u));
    return isScratch ? inOwnScratch(address) : Location{Space::Global, address};
  }

  Location inOwnScratch(u64 address) const {
    const auto offset = static_cast<i64>(address - kWaveScratch);
    const unsigned lanes = access_.wave.size, owner = offset >> 2 & (lanes - 1);
    if (owner != access_.lane)
      fault("out-of-range", "an access to scratch reaches that of lane " + std::to_string(owner));
    return {Space::Scratch, static_cast<u64>((offset >> 2 >> std::countr_zero(lanes)) * 4 + (offset & 3))};
  }

  /// The VGPR of a component, and the place in it.
  std::pair<u32&, unsigned> slot(mc::Operand registers, unsigned component) const {
    if (!packsHalves())
      return {access_.vgpr(registers, component), 0};
    return {access_.vgpr(registers, component / 2), 16 * (component % 2) + access_.halfShift()};
  }

  void setComponents(const Dwords& values) const {
    if (access_.instruction.info->has(trait::LdsTransfer))
      return access_.setResult(values);
    const mc::Operand result = access_.instruction.def(0);
    for (unsigned i = 0; result.present() && i < access_.operation.components; ++i) {
      const auto [vgpr, shift] = slot(result, i);
      const bool sharesRegister = access_.operation.components > 1;
      vgpr = (!packsHalves()   ? 0
              : sharesRegister ? vgpr & ~(0xffffu << shift)
                               : access_.otherHalf(vgpr)) |
             values[i] << shift;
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
  BufferDescriptor::Position position_;
};

void accessRawBuffer(const LaneAccess& access) { BufferAccess(access).transferRaw(); }
void accessFormattedBuffer(const LaneAccess& access) { BufferAccess(access).transferFormatted(); }

/// Takes only a plain array of bytes, in which each lane's access is wholly in range or wholly out of it.
bool transferInBulk(Wave& wave, const Instruction& instruction) {
  const mc::Modifiers& mods = instruction.mods();
  const BufferDescriptor buffer(wave.target, wave.descriptor(instruction.source(kDescriptor)));
  if (!buffer.isBuffer() || buffer.format() == 0 || buffer.addsLane() || buffer.isSwizzled() || mods.idxen ||
      mods.addr64() || !wave.target.has(Feature::UnalignedBuffers) || wave.target.has(Feature::BufferClampBug))
    return false;
  const u32* offsets = mods.offen ? wave.lanes(instruction.source(kAddress).code) : nullptr;
  const u32 bytes = instruction.semantics->memory.bytes, immediate = mods.imm;
  const auto scalarOffset = static_cast<u32>(wave.read(instruction.sources[kScalarOffset]));
  const u64 start = buffer.address({.scalarOffset = scalarOffset});
  return BulkTransfer(wave, instruction).run([=](const LaneAccess& access, unsigned) -> std::optional<Location> {
    const BufferDescriptor::Position position{0, (offsets ? offsets[access.lane] : 0) + immediate, scalarOffset};
    if (position.offset + bytes < bytes)
      return std::nullopt;
    if (buffer.isInRange(position, bytes))
      return Location{Space::Global, start + position.offset};
    return buffer.isInRange(position, std::min(bytes, 4u)) ? std::nullopt : std::optional(Location{});
  });
}

void transferRawBuffer(Wave& wave, const Instruction& instruction) {
  if (wave.exec() == 0 || !transferInBulk(wave, instruction))
    forActiveLanes<accessRawBuffer>(wave, instruction);
}

Executor executorFor(Format format, const MemoryOperation& operation) {
  switch (format) {
  case Format::Flat: return transfer<inAnySpace>;
  case Format::Global:
    if (operation.transposedBits != 0)
      return loadTransposed;
    return operation.isBlock ? forActiveLanes<transferBlockAt<inGlobalMemory>> : transfer<inGlobalMemory>;
  case Format::Scratch: return operation.isBlock ? forActiveLanes<transferBlockAt<inScratch>> : transfer<inScratch>;
  case Format::Mubuf:
  case Format::Mtbuf: return operation.components ? forActiveLanes<accessFormattedBuffer> : transferRawBuffer;
  default: return nullptr;
  }
}

} // namespace

std::optional<Semantics> vectorMemorySemantics(Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  if (!executorFor(info.format, {}))
    return std::nullopt;
  const std::optional<MemoryOperation> operation = parseMemoryOperation(info.name);
  if (!operation || opcode == Opcode::buffer_store_lds_b32)
    return std::nullopt;
  return Semantics{.opcode = opcode, .execute = executorFor(info.format, *operation), .memory = *operation};
}

} // namespace swell::emu
