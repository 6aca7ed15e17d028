// Source: "RDNA 3 Instruction Set Architecture", 4.1, 7.2 and 7.5.

#include "emu/Instruction.h"

#include "emu/Fault.h"
#include "emu/Memory.h"
#include "emu/semantics/Values.h"
#include "mc/Immediates.h"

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
  else if (operand.code >= reg::kVccz && operand.code <= reg::kScc)
    source.kind = Source::Kind::Flag;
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

void selectField(Source& source, unsigned control, unsigned index) {
  const SdwaField field = sdwaField(mc::sdwa::kSource[index].in(control));
  source.bitsBelow = static_cast<uint8_t>(field.offset);
  source.bitsAbove = static_cast<uint8_t>(32 - field.offset - field.width);
  source.extendsSign = mc::sdwa::kSignExtend[index].in(control);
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
    if (inst.mods.dpp == mc::Dpp::Sdwa && i < 2)
      selectField(source, inst.mods.imm, i);
  }
  if (semantics.has(quirk::HighSource))
    instruction.sources[0].lowShift = 16;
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
  const mc::Modifiers& mods = instruction.mods();
  if (const mc::Operand data = instruction.def(0); mods.lwe && !mods.tfe && data.present())
    instruction.writes.add(mc::Operand::of(data.code + data.dwords)); // the status, which only tfe has spelled
  if (mods.dpp == mc::Dpp::Sdwa && mc::sdwa::kUnused.in(mods.imm) == mc::sdwa::Preserve)
    instruction.reads.add(instruction.def(0));
  if (instruction.semantics->has(quirk::WritesM0))
    instruction.writes.add(mc::Operand::of(reg::kM0));
  if (instruction.info->has(trait::ReadsM0) && instruction.inst.numOperands < mc::Inst::kMaxOperands)
    instruction.reads.add(mc::Operand::of(reg::kM0));
  instruction.writesExec =
      instruction.info->has(trait::WritesExec) || instruction.writes.overlaps(mc::Operand::of(reg::kExec, 2));
}

void enter(Instruction& instruction, Queue queue) { instruction.queues |= 1 << static_cast<unsigned>(queue); }

WriteOrder kindOfLoad(const Instruction& instruction) {
  const InstructionInfo& info = *instruction.info;
  if (info.format != Format::Mimg)
    return WriteOrder::Load;
  if (info.imageTraits & (image_trait::Ray | image_trait::Ray64))
    return WriteOrder::Bvh;
  const bool samples = instruction.source(2).present() || instruction.opcode() == Opcode::image_msaa_load;
  return samples ? WriteOrder::Sample : WriteOrder::Load;
}

void enterVectorQueues(const Target& target, Instruction& instruction) {
  const InstructionInfo& info = *instruction.info;
  const bool writesBack = instruction.opcode() == Opcode::global_wb || instruction.opcode() == Opcode::global_wbinv;
  const bool loads =
      instruction.def(0).present() || info.has(trait::LdsTransfer) || instruction.opcode() == Opcode::global_inv;
  if (!loads && !writesBack && !info.has(trait::Stores))
    return;
  const WriteOrder kind = kindOfLoad(instruction);
  if (!loads && target.has(Feature::StoreCounter))
    enter(instruction, Queue::VectorStore);
  else if (kind != WriteOrder::Load && target.has(Feature::SplitCounters))
    enter(instruction, kind == WriteOrder::Sample ? Queue::Sample : Queue::Bvh);
  else
    enter(instruction, Queue::VectorLoad);
  if (target.has(Feature::InOrderVgprWrites))
    instruction.writeOrder = kind;
  if (info.has(trait::Stores) && target.has(Feature::StoreDataExportCount)) {
    enter(instruction, Queue::StoreData);
    instruction.holds.add(instruction.source(info.format == Format::Mimg ? 0 : 1));
  }
}

void holdSourcesAndExec(Instruction& instruction) {
  enter(instruction, Queue::Export);
  instruction.holds = instruction.reads;
  instruction.holds.add(mc::Operand::of(reg::kExec, 2));
}

void enterQueues(const Target& target, Instruction& instruction) {
  switch (instruction.info->unit) {
  case Unit::Smem:
    if (instruction.def(0).present())
      enter(instruction, Queue::ScalarLoad);
    return;
  case Unit::Lds:
    if (instruction.info->format == Format::LdsDir) {
      instruction.writeOrder = WriteOrder::LdsParam;
      return enter(instruction, Queue::LdsParam);
    }
    if (instruction.mods().gds) {
      enter(instruction, Queue::Gds);
      return holdSourcesAndExec(instruction);
    }
    instruction.writeOrder = WriteOrder::Lds;
    return enter(instruction, Queue::Lds);
  case Unit::Vmem: return enterVectorQueues(target, instruction);
  case Unit::Flat:
    enterVectorQueues(target, instruction);
    instruction.writeOrder = WriteOrder::None;
    instruction.breaksOrder = target.isIn(isa::Gcn);
    return enter(instruction, Queue::Lds);
  case Unit::Export: return holdSourcesAndExec(instruction);
  default:
    if (instruction.semantics->has(quirk::AwaitsReply))
      enter(instruction, Queue::Message);
  }
}

} // namespace

Instruction prepareInstruction(const Target& target, const mc::Inst& inst, const Semantics& semantics) {
  Instruction instruction{.execute = semantics.execute, .semantics = &semantics, .info = &inst.info(), .inst = inst};
  prepareSources(instruction);
  listRegisters(instruction);
  enterQueues(target, instruction);
  instruction.hasVariants = semantics.has(quirk::RelativeSource | quirk::RelativeResult) ||
                            (instruction.info->unit == Unit::Flat && !hasInstruction(target, Opcode::global_load_b32));
  return instruction;
}

void confineToGlobalMemory(const Target& target, Instruction& flat) {
  flat.queues = 0;
  flat.breaksOrder = false;
  enterVectorQueues(target, flat);
}

} // namespace swell::emu
