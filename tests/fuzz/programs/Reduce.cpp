#include "Reduce.h"

#include "Maker.h"

#include <llvm/ADT/STLExtras.h>

namespace swell::fuzz {
namespace {

class Reducer {
public:
  explicit Reducer(const std::function<bool()>& stillFails) : stillFails_(stillFails) {}

  /// Returns whether anything changed.
  bool sweep(Program& program) {
    changed_ = false;
    for (Function& function : llvm::reverse(program.functions)) {
      if (function.blocks.empty() || tryReplacing(function.blocks, {}))
        continue;
      for (size_t i = 0; i < function.blocks.size(); ++i)
        if (simplifyBranch(*function.blocks[i]))
          dropUnreachableBlocks(function);
      for (Block* block : llvm::reverse(function.blocks))
        deleteStatements(*block);
      for (Block* block : function.blocks) {
        for (Expression& statement : block->statements)
          simplifyOperands(statement);
        if (block->selector)
          simplifyOperands(*block->selector);
      }
    }
    return changed_;
  }

private:
  template <class Part>
  bool tryReplacing(Part& part, Part smaller) {
    std::swap(part, smaller);
    if (stillFails_())
      return changed_ = true;
    std::swap(part, smaller);
    return false;
  }

  /// Takes one way only, or skips empty blocks.
  bool simplifyBranch(Block& block) {
    for (size_t i = block.targets.size(); block.selector && i-- != 0;)
      if (tryReplacing(block, {block.statements, std::nullopt, {block.targets[i]}, block.position}))
        return true;
    bool skipped = false;
    for (const Block*& target : block.targets)
      if (target->statements.empty() && target->targets.size() == 1 && target->targets[0]->position > target->position)
        skipped |= tryReplacing(target, target->targets[0]);
    return skipped;
  }

  static void dropUnreachableBlocks(Function& function) {
    std::vector<const Block*> reached{function.blocks[0]};
    for (size_t i = 0; i < reached.size(); ++i)
      for (const Block* target : reached[i]->targets)
        if (!llvm::is_contained(reached, target))
          reached.push_back(target);
    std::erase_if(function.blocks, [&](const Block* block) { return !llvm::is_contained(reached, block); });
    for (unsigned position = 0; Block* block : function.blocks)
      block->position = position++;
  }

  void deleteStatements(Block& block) {
    std::vector<Expression>& statements = block.statements;
    auto tryDeleting = [&](size_t first, size_t last) {
      std::vector<Expression> rest;
      for (size_t i = 0; i < statements.size(); ++i)
        if (i < first || i > last || statements[i].isEssential)
          rest.push_back(statements[i]);
      return rest.size() < statements.size() && tryReplacing(statements, std::move(rest));
    };
    if (!tryDeleting(0, statements.size()))
      for (size_t i = statements.size(); i-- != 0;)
        tryDeleting(i, i);
  }

  void simplifyOperands(Expression& user) {
    for (Expression& operand : user.operands) {
      if (operand.operands.empty())
        continue;
      if (tryReplacing(operand, operand.type.isPointer() ? startOf(operand.type) : splat(operand.type, 1)))
        continue;
      for (size_t i = 0; i < operand.operands.size() && !operand.isEssential; ++i)
        if (operand.operands[i].type == operand.type && tryReplacing(operand, Expression(operand.operands[i])))
          break;
      simplifyOperands(operand);
    }
  }

  const std::function<bool()>& stillFails_;
  bool changed_ = false;
};

} // namespace

void reduce(Program& program, const std::function<bool()>& stillFails) {
  Reducer reducer(stillFails);
  while (reducer.sweep(program)) {
  }
}

} // namespace swell::fuzz
