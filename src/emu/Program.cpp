#include "emu/Program.h"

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
  const uint64_t end = operand.isVectorReg() ? reg::kAgpr0 : reg::kVccHi + 1;
  if (uint64_t{operand.code} + operand.dwords + distance > end)
    fault("register-limit",
          registerName(operand.code) + " plus " + std::to_string(distance) + " is outside the register file");
  operand.code += distance;
}

} // namespace

Program::Program(const CodeObject& object, const Kernel& kernel, bool strict)
    : object_(object), code_(*object.codeAt(kernel.entry)),
      limits_{kernel.target, kernel.vgprs, kernel.metadata ? kernel.metadata->sgprs : std::nullopt}, strict_(strict),
      decoded_(code_.bytes.size() / 4) {}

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

const Instruction& Program::displaced(const Instruction& relative, uint32_t m0) {
  const Instruction*& cached = displaced_[{relative.address, m0}];
  if (!cached) {
    const Semantics& semantics = *relative.semantics;
    const bool isSplit = semantics.has(quirk::SplitIndex);
    mc::Inst inst = relative.inst;
    if (semantics.has(quirk::RelativeSource))
      displace(inst.sources()[0], isSplit ? m0 & 0x3ff : m0);
    if (semantics.has(quirk::RelativeResult))
      displace(inst.defs()[0], isSplit ? m0 >> 16 & 0x3ff : m0);
    if (inst.numDefs == 2) {
      // A swap's two registers are both its results and its sources.
      inst.defs()[1] = inst.sources()[0];
      inst.sources()[1] = inst.defs()[0];
    }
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
    known = semantics_.emplace(inst.opcode, *semantics).first;
  }
  Instruction& instruction = instructions_.emplace_back(prepareInstruction(inst, known->second));
  instruction.address = address;
  instruction.bytes = static_cast<uint8_t>(bytes);
  return instruction;
}

void Program::check(const Instruction& instruction) {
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
