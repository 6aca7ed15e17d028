// Turns the text of inline assembly into machine instructions, now that its registers are known.
#pragma once

#include "ir/Function.h"

namespace swell::regalloc {

class AssemblyExpander {
public:
  explicit AssemblyExpander(const ir::Function& fn) : fn_(fn) {}

  /// `code` is what the instruction's block has so far. Blocks must be expanded in order.
  void expand(const ir::Inst& inst, std::vector<mc::Inst>& code);
  /// Labels and branches have been left in the middle of blocks. This splits the blocks there, and renumbers them.
  void cutBlocks(std::vector<ir::MachineBlock>& blocks) const;

private:
  struct Position {
    ir::BlockId block;
    size_t index;
    auto operator<=>(const Position&) const = default;
  };

  void expandText(const ir::Inst& inst, std::vector<mc::Inst>& code);
  std::string textOf(const ir::Inst& inst) const;
  int32_t symbolNamed(std::string_view name) const;

  const ir::Function& fn_;
  std::vector<Position> cuts_;                          ///< in order
  std::vector<std::pair<Position, Position>> branches_; ///< each with its target
};

} // namespace swell::regalloc
