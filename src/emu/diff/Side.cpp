#include "emu/diff/Side.h"

#include "support/Error.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace swell::emu::diff {
namespace {

CodeObject load(const std::string& name, std::span<const uint8_t> file, Memory& memory) {
  try {
    return {file, memory, CodeObject::Linking::Allowed};
  } catch (const Error& error) {
    fail(name + ": " + error.what());
  }
}

std::optional<unsigned> waveSizeShownBy(const mc::Decoded& decoded) {
  if (decoded.count == 2)
    return 32;
  const mc::Inst& inst = decoded.insts[0];
  if (inst.info().unit != Unit::Salu)
    return std::nullopt;
  for (mc::Operand operand : std::span(inst.operands).first(inst.numOperands))
    if (operand.present() && operand.code == reg::kExec && (operand.dwords == 2 || operand == inst.operands[0]))
      return 32 * operand.dwords;
  return std::nullopt;
}

} // namespace

Side::Side(std::string name, std::span<const uint8_t> file)
    : name(std::move(name)), object(load(this->name, file, world)) {
  for (Region* segment : object.segments()) {
    if (segment->writable)
      initialData_.emplace_back(segment, segment->bytes);
    if (!object.codeAt(segment->address))
      continue;
    if (code_)
      unsupported(this->name + ": an object with several executable segments");
    code_ = segment;
  }
  if (!code_)
    fail(this->name + ": the object has no code");
  reached.resize(code().size());
}

std::span<const CodeObject::Symbol> Side::functionOf(const Kernel& kernel) const {
  const auto functions = object.functions();
  const auto own =
      std::ranges::find_if(functions, [&](const auto& each) { return each.address == kernel.entry && each.size != 0; });
  return {own, own != functions.end() ? 1u : 0u};
}

std::vector<uint32_t> Side::instructionsOf(const CodeObject::Symbol& function, const Target& target) const {
  std::vector<uint32_t> positions;
  if (!code_->holds(function.address, function.size))
    return positions;
  for (uint32_t position = positionOf(function.address); position < positionOf(function.address + function.size);) {
    const std::optional<mc::Decoded> decoded = mc::decode(target, code().subspan(position));
    positions.push_back(position);
    position += decoded ? decoded->dwords : 1;
  }
  return positions;
}

std::optional<unsigned> Side::evidentWaveSize() const {
  const Target target{&object.processor(), object.processor().features, 32};
  for (const CodeObject::Symbol& function : object.functions())
    for (uint32_t position : instructionsOf(function, target))
      if (const std::optional<mc::Decoded> decoded = mc::decode(target, code().subspan(position)))
        if (const std::optional<unsigned> size = waveSizeShownBy(*decoded))
          return size;
  return std::nullopt;
}

bool Side::hasMatrixInstruction(const Kernel& kernel) const {
  for (const CodeObject::Symbol& function : functionOf(kernel))
    for (uint32_t position : instructionsOf(function, kernel.target))
      if (const std::optional<mc::Decoded> decoded = mc::decode(kernel.target, code().subspan(position)))
        if (decoded->insts[0].info().unit == Unit::Matrix)
          return true;
  return false;
}

bool Side::isInImage(uint64_t address) const {
  return std::ranges::any_of(
      object.segments(), [&](const Region* segment) { return address - segment->address <= segment->bytes.size(); });
}

void Side::resetVariables() {
  for (const auto& [segment, bytes] : initialData_)
    std::ranges::copy(bytes, segment->bytes.begin());
}

void Side::recordVariables() {
  for (const auto& [segment, initial] : initialData_) {
    if (segment->bytes == initial)
      continue;
    for (const CodeObject::Symbol& variable : object.variables()) {
      const uint64_t first = llvm::xxh3_64bits(variable.name) << 32;
      for (size_t done = 0; segment->holds(variable.address, variable.size) && done < variable.size; done += 4) {
        const size_t offset = variable.address - segment->address + done,
                     size = std::min<size_t>(4, variable.size - done);
        uint32_t value = 0;
        std::memcpy(&value, &segment->bytes[offset], size);
        if (std::memcmp(&value, &initial[offset], size) != 0)
          world.record(keyOf(Space::Variable, first + done / 4), value);
      }
    }
  }
}

} // namespace swell::emu::diff
