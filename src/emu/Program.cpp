#include "emu/Program.h"

#include "emu/Wave.h"
#include "emu/checks/PairRules.h"
#include "mc/Codec.h"

#include <algorithm>

namespace swell::emu {
namespace {

constexpr size_t kMaxInstructionDwords = 5;

std::optional<mc::Decoded> decodeAt(const Target& target, const Region& code, uint64_t address) {
  std::array<uint32_t, kMaxInstructionDwords> words{};
  const size_t offset = address - code.address;
  const size_t count = std::min(words.size(), (code.bytes.size() - offset) / 4);
  std::memcpy(words.data(), &code.bytes[offset], 4 * count);
  return mc::decode(target, std::span(words).first(count));
}

void displace(mc::Operand& operand, uint32_t distance) {
  const uint64_t end = operand.isAgpr() ? reg::kEnd : operand.isVectorReg() ? reg::kAgpr0 : reg::kVccHi + 1;
  if (uint64_t{operand.code} + operand.dwords + distance > end)
    fault("register-limit",
          registerName(operand.code) + " plus " + std::to_string(distance) + " is outside the register file");
  operand.code += distance;
}

void displaceRelativeMove(mc::Inst& inst, const Semantics& semantics, uint32_t m0) {
  const bool isSplit = semantics.has(quirk::SplitIndex);
  if (semantics.has(quirk::RelativeSource))
    displace(inst.sources()[0], isSplit ? m0 & 0x3ff : m0);
  if (semantics.has(quirk::RelativeResult))
    displace(inst.defs()[0], isSplit ? m0 >> 16 & 0x3ff : m0);
  if (inst.numDefs == 2) {
    // A swap's two registers are both its results and its sources.
    inst.defs()[1] = inst.sources()[0];
    inst.sources()[1] = inst.defs()[0];
  }
}

/// After s_set_gpr_idx_on, M0 has an index, and from bit 12 on which of three sources and the result it applies to.
void displaceIndexedVgprs(mc::Inst& inst, uint32_t m0) {
  constexpr unsigned kFirstSourceBit = 12, kResultBit = 15;
  for (unsigned slot = 0; slot < std::min<unsigned>(inst.numOperands, inst.numDefs + 3); ++slot) {
    const bool isResult =
        slot < inst.numDefs || (inst.info().has(trait::TiedAccumulator) && slot + 1 == inst.numOperands);
    if (inst.operands[slot].isVectorReg() && m0 >> (isResult ? kResultBit : kFirstSourceBit + slot - inst.numDefs) & 1)
      displace(inst.operands[slot], m0 & 0xff);
  }
}

bool reachesAperture(const Instruction& flat, Wave& wave) {
  const uint32_t* high = wave.lanes(flat.source(0).code + 1);
  bool reaches = false;
  forEachLane(wave.exec(),
              [&](unsigned lane) { reaches |= high[lane] == kSharedAperture || high[lane] == kPrivateAperture; });
  return reaches;
}

Limits limitsOf(const Kernel& kernel) {
  Limits limits{kernel.target, kernel.vgprs, kernel.agprs, kernel.sgprs};
  if (kernel.metadata && kernel.metadata->sgprs)
    limits.sgprs = std::min(*kernel.metadata->sgprs, kernel.sgprs.value_or(UINT32_MAX));
  return limits;
}

} // namespace

Program::Program(const CodeObject& object, const Kernel& kernel, bool strict)
    : object_(object), code_(*object.codeAt(kernel.entry)), limits_(limitsOf(kernel)), strict_(strict),
      decoded_(code_.bytes.size() / 4) {}

void Program::reportBadJump(uint64_t address) {
  fault("bad-jump", "control passes to " + hex(address) + ", where there is no code");
}

const Instruction& Program::decode(uint64_t address) {
  const std::optional<mc::Decoded> decoded = decodeAt(limits_.target, code_, address);
  if (!decoded)
    fault("illegal-instruction", "no instruction has this encoding");

  Instruction& instruction = prepare(decoded->insts[0], address, 4 * decoded->dwords);
  if (decoded->count == 2) {
    instruction.partner = &prepare(decoded->insts[1], address, instruction.bytes);
    instruction.execute = executeDual;
    for (mc::Operand read : instruction.partner->reads)
      instruction.reads.add(read);
    for (mc::Operand write : instruction.partner->writes)
      instruction.writes.add(write);
  }
  check(instruction);
  decoded_[(address - code_.address) / 4] = &instruction;
  return instruction;
}

const Instruction& Program::variant(const Instruction& instruction, Wave& wave) {
  if (instruction.info->unit == Unit::Flat)
    return instruction.hasVariants && !reachesAperture(instruction, wave) ? asGlobal(instruction) : instruction;
  const bool isIndexed = instruction.isValu() && hasInstruction(limits_.target, Opcode::s_set_gpr_idx_on);
  return instruction.hasVariants || isIndexed ? displaced(instruction, wave.sgprs[reg::kM0]) : instruction;
}

const Instruction& Program::asGlobal(const Instruction& flat) {
  const Instruction*& cached = variants_[{flat.address, 0}];
  if (!cached) {
    confineToGlobalMemory(limits_.target, instructions_.emplace_back(flat));
    cached = &instructions_.back();
  }
  return *cached;
}

const Instruction& Program::displaced(const Instruction& relative, uint32_t m0) {
  const Instruction*& cached = variants_[{relative.address, m0}];
  if (!cached) {
    mc::Inst inst = relative.inst;
    if (relative.hasVariants)
      displaceRelativeMove(inst, *relative.semantics, m0);
    else
      displaceIndexedVgprs(inst, m0);
    cached = &prepare(inst, relative.address, relative.bytes);
    check(*cached);
  }
  return *cached;
}

Instruction& Program::prepare(const mc::Inst& inst, uint64_t address, unsigned bytes) {
  auto known = semantics_.find(inst.opcode);
  if (known == semantics_.end()) {
    const std::optional<Semantics> semantics = semanticsOf(inst.opcode);
    if (!semantics)
      fault("unsupported", std::string(inst.info().name) + " is not emulated");
    known = semantics_.emplace(inst.opcode, adaptedTo(limits_.target, *semantics)).first;
  }
  Instruction& instruction = instructions_.emplace_back(prepareInstruction(limits_.target, inst, known->second));
  instruction.address = address;
  instruction.bytes = static_cast<uint8_t>(bytes);
  instruction.hazards = hazardRolesOf(limits_.target, instruction);
  return instruction;
}

void Program::check(const Instruction& instruction) {
  limits_.noteUse(instruction);
  for (const EncodingRule& rule : encodingRules()) {
    std::string breach = rule.findBreach(instruction, limits_);
    if (breach.empty())
      continue;
    if (!rule.isWaived)
      fault(rule.name, std::move(breach));
    waive(rule.name, std::move(breach), instruction.address);
  }
}

void Program::waive(std::string_view rule, std::string message, uint64_t address) {
  if (strict_)
    fault(rule, std::move(message));
  if (std::ranges::none_of(warnings_, [&](const std::string& warning) { return warning.starts_with(rule); }))
    warnings_.push_back(std::string(rule) + ": " + message + ", at " + describe(address));
}

void Program::reportHazard(std::string_view rule, std::string message, const Instruction& instruction, bool spansCall) {
  if (!spansCall)
    fault(rule, std::move(message));
  waive("hazard-across-call", std::string(rule) + ": " + message, instruction.address);
}

std::string Program::describe(uint64_t address) const {
  std::string text = object_.locate(address) + ": ";
  if (const std::optional<mc::Decoded> decoded = decodeAt(limits_.target, code_, address)) {
    mc::print(limits_.target, std::span(decoded->insts).first(decoded->count), text);
    return text;
  }
  uint32_t word;
  std::memcpy(&word, &code_.bytes[address - code_.address], sizeof word);
  return text + ".long " + hex(word);
}

} // namespace swell::emu
