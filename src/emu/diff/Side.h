// One of the two objects, loaded into a world of its own.
#pragma once

#include "emu/CodeObject.h"
#include "emu/diff/World.h"
#include "mc/Codec.h"

namespace swell::emu::diff {

class Side {
public:
  /// Fails, naming the file, if it cannot be loaded.
  Side(std::string name, std::span<const uint8_t> file);

  /// The place of an instruction, in dwords from the start of the code, and back.
  uint32_t positionOf(uint64_t address) const { return static_cast<uint32_t>((address - code_->address) / 4); }
  uint64_t addressOf(uint32_t position) const { return code_->address + 4 * uint64_t{position}; }
  std::span<uint32_t> code() const {
    return {reinterpret_cast<uint32_t*>(code_->bytes.data()), code_->bytes.size() / 4};
  }

  /// The symbol at a kernel's entry, or none.
  std::span<const CodeObject::Symbol> functionOf(const Kernel& kernel) const;
  /// The positions of a function's instructions.
  std::vector<uint32_t> instructionsOf(const CodeObject::Symbol& function, const Target& target) const;
  /// Mesa's objects do not record it, but nearly all code shows it in how it names EXEC and VCC.
  std::optional<unsigned> evidentWaveSize() const;
  bool hasMatrixInstruction(const Kernel& kernel) const;
  bool isInImage(uint64_t address) const;

  /// Gives the variables their initial values.
  void resetVariables();
  /// Records the variables' words that have changed.
  void recordVariables();

  const std::string name;
  World world;
  const CodeObject object;
  std::vector<bool> reached; ///< by position, in runs that agreed

private:
  Region* code_ = nullptr;
  std::vector<std::pair<Region*, std::vector<uint8_t>>> initialData_;
};

} // namespace swell::emu::diff
