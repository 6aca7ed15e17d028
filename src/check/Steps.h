// Final machine code as the hardware issues it, for the checkers of waits and hazards.
#pragma once

#include "ir/Module.h"
#include "mc/Operands.h"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

namespace swell::check {

/// One instruction, or a VOPD pair.
struct Step {
  std::span<const mc::Inst> insts;
  const InstructionInfo* info; ///< of the first instruction
  /// The registers that it uses, implied ones included, except that vector instructions all read EXEC.
  std::span<const mc::Operand> reads, writes;
  uint32_t block;

  const mc::Inst& inst() const { return insts[0]; }
  bool is(Opcode opcode) const { return insts[0].opcode == opcode; }
  bool isValu() const { return info->isValu(); }
  bool isSalu() const { return info->format >= Format::Sop1 && info->format <= Format::Sopp; }
  bool isSample() const {
    return info->format == Format::Mimg &&
           (info->source(mc::kSamplerSource).dwords != 0 || is(Opcode::image_msaa_load));
  }
  bool isVmem() const { return info->unit == Unit::Vmem || info->unit == Unit::Flat; }
  bool isCall() const { return is(Opcode::s_swappc_b64) || is(Opcode::s_call_b64); }
  bool isReturn() const { return is(Opcode::s_setpc_b64); }
};

inline bool anyOverlaps(std::span<const mc::Operand> operands, mc::Operand other) {
  for (const mc::Operand operand : operands)
    if (operand.overlaps(other))
      return true;
  return false;
}

/// A function's steps and the edges between its blocks.
class Steps {
public:
  explicit Steps(const ir::MachineFunction& function);
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;

  const ir::MachineFunction& function() const { return function_; }
  const Target& target() const { return function_.target; }
  std::span<const Step> all() const { return steps_; }
  std::span<const Step> of(uint32_t block) const {
    return {steps_.data() + blocks_[block].begin, steps_.data() + blocks_[block].end};
  }
  std::span<const uint32_t> predecessors(uint32_t block) const { return blocks_[block].predecessors; }
  /// The step that is encoded before this one, if any.
  const Step* before(const Step& step) const { return &step != steps_.data() ? &step - 1 : nullptr; }
  /// The steps after this one in its block.
  std::span<const Step> after(const Step& step) const { return {&step + 1, steps_.data() + blocks_[step.block].end}; }

  [[noreturn]] void report(const Step& step, std::string_view rule, std::string_view problem) const;

  /// Calls `advance(state, step)` for each step that can be reached, until no block's first state changes. The states
  /// of different paths meet in `bool State::merge(const State&)`, which says whether it changed anything.
  template <class State, class Advance>
  void followEveryPath(const State& entry, Advance advance) const {
    if (blocks_.empty())
      return;
    std::vector<std::optional<State>> states(blocks_.size());
    states[0] = entry;
    // Taking the lowest block first settles each loop before the code after it is visited.
    for (std::set<uint32_t> work = {0}; !work.empty();) {
      const uint32_t block = work.extract(work.begin()).value();
      State state = *states[block];
      for (const Step& step : of(block))
        advance(state, step);
      for (const uint32_t successor : blocks_[block].successors) {
        if (!states[successor])
          states[successor] = state;
        else if (!states[successor]->merge(state))
          continue;
        work.insert(successor);
      }
    }
  }

private:
  struct Block {
    uint32_t begin = 0, end = 0;
    std::vector<uint32_t> predecessors, successors;
  };

  void addStep(std::span<const mc::Inst> insts, uint32_t block);
  void addEdges(uint32_t block);

  const ir::MachineFunction& function_;
  std::vector<Block> blocks_;
  std::vector<Step> steps_;
  std::vector<mc::Operand> operands_; ///< never grows past its first reservation, as steps point into it
};

} // namespace swell::check
