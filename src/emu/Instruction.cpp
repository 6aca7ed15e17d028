// Source: "RDNA 3 Instruction Set Architecture", 4.1, 7.2 and 7.5.

#include "emu/Instruction.h"

#include "emu/Fault.h"
#include "emu/Memory.h"
#include "emu/semantics/Values.h"

namespace swell::emu {
namespace {

constexpr unsigned kZeroCode = 128, kLastPositiveCode = 192, kLastNegativeCode = 208, kFirstFloatCode = 240;
constexpr double kFloatConstants[] = {
    0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, std::bit_cast<double>(uint64_t{0x3fc45f306dc9c882})}; // 1 / (2 pi)

uint64_t floatConstant(double value, Type type) {
  if (isWide(type))
    return toBits(value);
  if (type == Type::F16 || type == Type::PairF16)
    return toBits(Half(value));
  // Integer operands get the single-precision bits, even if they have only 16.
  const uint32_t single = toBits(static_cast<float>(value));
  return type == Type::Bf16 || type == Type::PairBf16 ? single >> 16 : single;
}

uint64_t literalValue(uint32_t literal, Type type) {
  if (type == Type::F64)
    return uint64_t{literal} << 32;
  return type == Type::I64 ? static_cast<uint64_t>(static_cast<int32_t>(literal)) : literal;
}

uint64_t constantValue(unsigned code, uint32_t literal, Type type) {
  if (code >= kZeroCode && code <= kLastPositiveCode)
    return code - kZeroCode;
  if (code > kLastPositiveCode && code <= kLastNegativeCode)
    return uint64_t{kLastPositiveCode} - code;
  if (code - kFirstFloatCode < std::size(kFloatConstants))
    return floatConstant(kFloatConstants[code - kFirstFloatCode], type);
  switch (code) {
  case mc::Operand::kLiteral: return literalValue(literal, type);
  case reg::kNull: return 0;
  case reg::kSharedBase: return uint64_t{kSharedAperture} << 32;
  case reg::kSharedLimit: return uint64_t{kSharedAperture} << 32 | UINT32_MAX;
  case reg::kPrivateBase: return uint64_t{kPrivateAperture} << 32;
  case reg::kPrivateLimit: return uint64_t{kPrivateAperture} << 32 | UINT32_MAX;
  default: fault("illegal-instruction", "operand code " + std::to_string(code) + " is reserved");
  }
}

bool isRegister(mc::Operand operand) {
  return (operand.isScalarReg() && operand.code != reg::kNull) || operand.isVectorReg();
}

Source locateSource(mc::Operand operand, uint32_t literal, Type type) {
  Source source{.reg = operand.code, .type = type};
  if (isRegister(operand))
    source.kind = operand.isVectorReg() ? Source::Kind::Vgpr : Source::Kind::Sgpr;
  else if (operand.code == reg::kScc)
    source.kind = Source::Kind::Scc;
  else if (operand.present())
    source.constant = constantValue(operand.code, literal, type);
  return source;
}

void applyPairModifiers(Source& source, const mc::Inst& inst, unsigned index) {
  const auto bit = [&](uint32_t mask) { return mask >> index & 1; };
  const mc::Modifiers& mods = inst.mods;
  const bool isInline = source.kind == Source::Kind::Constant && source.reg != mc::Operand::kLiteral;
  if (inst.info().format == Format::Vop3p && inst.encoding == mc::Encoding::Native) {
    source.lowShift = static_cast<uint8_t>(16 * bit(mods.opSel));
    source.highShift = static_cast<uint8_t>(16 * bit(mods.opSelHi));
    source.flip = bit(mods.neg) << 15 | bit(mods.abs) << 31;
    if (isInline && source.type == Type::PairBf16)
      source.lowShift = source.highShift = 0;
    return;
  }
  source.keep = ~(bit(mods.abs) * 0x8000'8000);
  source.flip = bit(mods.neg) * 0x8000'8000;
  if (isInline)
    source.highShift = 0;
}

void applyModifiers(Source& source, const mc::Inst& inst, unsigned index) {
  if (isPair(source.type))
    return applyPairModifiers(source, inst, index);
  const auto bit = [&](uint32_t mask) { return mask >> index & 1; };
  const unsigned signBit = isHalf(source.type) ? 15 : 31;
  source.keep = ~(bit(inst.mods.abs) << signBit);
  source.flip = bit(inst.mods.neg) << signBit;
  if (isHalf(source.type)) {
    // The accumulator is the half that the result goes to.
    const bool isAccumulator = inst.info().has(trait::TiedAccumulator) && index + 1 == inst.sources().size();
    source.lowShift = static_cast<uint8_t>(16 * (isAccumulator ? inst.mods.opSel >> 3 : bit(inst.mods.opSel)));
  }
}

void prepareSources(Instruction& instruction) {
  const mc::Inst& inst = instruction.inst;
  const Semantics& semantics = *instruction.semantics;
  const size_t count = std::min(inst.sources().size(), kMaxSources);
  for (unsigned i = 0; i < count; ++i) {
    const bool isMixedHalf = semantics.has(quirk::MixedSources) && (inst.mods.opSelHi >> i & 1);
    Source& source = instruction.sources[i];
    source = locateSource(inst.sources()[i], inst.literal, isMixedHalf ? Type::F16 : semantics.sources[i]);
    if (instruction.isValu() && i < 3 && !semantics.has(quirk::OwnModifiers))
      applyModifiers(source, inst, i);
  }
  if (semantics.has(quirk::SignedImmediate))
    instruction.sources[count].constant = static_cast<uint64_t>(static_cast<int16_t>(inst.mods.imm));
  if (semantics.has(quirk::UnsignedImmediate))
    instruction.sources[count].constant = static_cast<uint16_t>(inst.mods.imm);
}

void listRegisters(Instruction& instruction) {
  // A 16-bit load names its old result as a source, but merges into it only when the data returns.
  const bool isLoad = instruction.semantics->memory.access == Access::Load && instruction.isVectorMemory();
  const bool isImage = instruction.info->format == Format::Mimg;
  for (unsigned i = 0; i < instruction.inst.sources().size(); ++i) {
    mc::Operand source = instruction.source(i);
    if (isImage && i == 1 && instruction.mods().r128)
      source.dwords = 4;
    if (isRegister(source) && !(isLoad && i == (isImage ? 0 : 1)))
      instruction.reads.add(source);
  }
  for (mc::Operand def : instruction.inst.defs())
    if (isRegister(def))
      instruction.writes.add(def);
  instruction.writesExec =
      instruction.info->has(trait::WritesExec) || instruction.writes.overlaps(mc::Operand::of(reg::kExec, 2));
}

uint8_t queuesOf(const Instruction& instruction) {
  const auto bit = [](Queue queue) { return static_cast<uint8_t>(1 << static_cast<unsigned>(queue)); };
  const bool returnsData = instruction.def(0).present();
  const uint8_t vector = instruction.semantics->memory.access == Access::None
                             ? 0
                             : bit(returnsData ? Queue::VectorLoad : Queue::VectorStore);
  switch (instruction.info->unit) {
  case Unit::Smem: return returnsData ? bit(Queue::ScalarLoad) : 0;
  case Unit::Lds: return bit(Queue::Lds);
  case Unit::Vmem: return vector;
  case Unit::Flat: return vector | bit(Queue::Lds);
  default: return instruction.semantics->has(quirk::AwaitsReply) ? bit(Queue::Message) : 0;
  }
}

} // namespace

Instruction prepareInstruction(const mc::Inst& inst, const Semantics& semantics) {
  Instruction instruction{.execute = semantics.execute, .semantics = &semantics, .info = &inst.info(), .inst = inst};
  prepareSources(instruction);
  listRegisters(instruction);
  instruction.queues = queuesOf(instruction);
  return instruction;
}

} // namespace swell::emu
