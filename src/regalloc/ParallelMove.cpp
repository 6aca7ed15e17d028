#include "regalloc/ParallelMove.h"

#include <algorithm>

namespace swell::regalloc {
namespace {

using namespace ir;

/// More selects than this cost more than changing EXEC twice, for moves that can then pair up.
constexpr size_t kMaxSelects = 6;
constexpr unsigned kWidestScratchAccess = 4;
/// Carries values from slot to slot, and is meanwhile kept in a spare slot itself.
constexpr Reg kBorrowedVgpr = reg::vgpr(0);
constexpr unsigned kSpareForBorrowing = 0, kSpareForCycles = 1;

bool isPerLane(Reg where) { return reg::isVector(where) || spill::isVectorSlot(where); }
bool isVgpr(Value value) { return value.isRegister() && reg::isVector(value.reg); }
bool isSlot(Value value) { return value.isRegister() && spill::isSlot(value.reg); }

} // namespace

/// A move is made once nothing is left to read what it overwrites. The moves that remain then form cycles.
void ParallelMove::sequence() {
  steps_.clear();
  if (moves_.size() <= 1) {
    steps_.swap(moves_);
    return;
  }
  std::ranges::sort(moves_, {}, &Step::to);
  for (uint32_t i = 0; i < moves_.size(); ++i) {
    const Step& move = moves_[i];
    traffic_.resize(std::max<size_t>(traffic_.size(), std::max(move.to, move.from.reg) + 1));
    traffic_[move.to].writer = i;
    if (move.from.isRegister())
      ++traffic_[move.from.reg].readers;
  }
  const auto makeIfUnread = [&](Reg where) {
    if (Traffic& traffic = traffic_[where]; traffic.readers == 0 && traffic.writer != kNone)
      steps_.push_back(moves_[std::exchange(traffic.writer, kNone)]);
  };
  for (const Step& move : moves_)
    makeIfUnread(move.to);
  for (size_t made = 0; made < steps_.size(); ++made) {
    if (const Value from = steps_[made].from; from.isRegister()) {
      --traffic_[from.reg].readers;
      makeIfUnread(from.reg);
    }
  }
  for (const Step& move : moves_)
    if (traffic_[move.to].writer != kNone)
      breakCycle(traffic_[move.to].writer);
  moves_.clear();
}

void ParallelMove::breakCycle(uint32_t member) {
  // Each reads what the next one overwrites.
  llvm::SmallVector<Step, 8> cycle;
  for (; member != kNone; member = traffic_[cycle.back().from.reg].writer)
    traffic_[cycle.emplace_back(moves_[member]).to] = {};

  if (std::ranges::all_of(cycle, [](const Step& move) { return fileOf(move.to) == Bank::Vgpr; })) {
    cycle.pop_back();
    for (const Step& move : cycle)
      steps_.push_back({move.to, move.from, true});
    return;
  }
  std::ranges::rotate(cycle, std::ranges::min_element(
                                 cycle, {}, [](const Step& move) { return std::pair(isPerLane(move.to), move.to); }));
  const Reg temporary = isPerLane(cycle[0].to) ? frame_.spareSlot(kSpareForCycles) : frame_.temporaries().cycle;
  steps_.push_back({temporary, std::exchange(cycle.back().from, Value::physical(temporary))});
  steps_.insert(steps_.end(), cycle.begin(), cycle.end());
}

/// How many steps from the first on move consecutive locations to consecutive locations of the same kind.
unsigned ParallelMove::runLength(std::span<const Step> steps, unsigned most) {
  unsigned length = 1;
  while (length < std::min<size_t>(most, steps.size()) && steps[length].to == steps[0].to + length &&
         steps[length].from == Value::physical(steps[0].from.reg + length))
    ++length;
  return length;
}

unsigned ParallelMove::emitScalarMove(Emitter& out, std::span<const Step> steps) {
  const auto& [to, from, swaps] = steps[0];
  const bool pairs = to % 2 == 0 && to != reg::kNull && steps.size() > 1 && steps[1].to == to + 1;
  if (pairs && from.isConstant() && steps[1].from.isConstant()) {
    if (const auto code = inlineConstantCode(out.target(), Pair{from, steps[1].from}.bits(), DataType::B64)) {
      out.emit(Opcode::s_mov_b64, {Emitter::at(to, 2)}, {mc::Operand::of(*code, 2)});
      return 2;
    }
  } else if (pairs && from.isRegister() && from.reg % 2 == 0 && runLength(steps, 2) == 2) {
    out.emit(Opcode::s_mov_b64, {Emitter::at(to, 2)}, {Emitter::at(from.reg, 2)});
    return 2;
  }
  out.compute(Opcode::s_mov_b32, to, {from});
  return 1;
}

void ParallelMove::emitSwap(Emitter& out, Reg a, Reg b) {
  if (hasInstruction(out.target(), Opcode::v_swap_b32)) {
    out.emit(Opcode::v_swap_b32, {Emitter::at(a), Emitter::at(b)}, {Emitter::at(b), Emitter::at(a)});
    return;
  }
  for (Reg to : {a, b, a})
    out.compute(Opcode::v_xor_b32, to, {Value::physical(a), Value::physical(b)});
}

bool ParallelMove::emitVectorPair(Emitter& out, std::span<const Step> steps) {
  const auto& [to, from, swaps] = steps[0];
  if (steps.size() < 2 || steps[1].swaps || steps[1].to != to + 1 || to % 2 != 0 || reg::isAgpr(to) ||
      !hasInstruction(out.target(), Opcode::v_mov_b64))
    return false;
  const bool zeros = from.isConstant(0) && steps[1].from.isConstant(0);
  if (!zeros && !(from.isRegister() && from.reg % 2 == 0 && !reg::isAgpr(from.reg) && runLength(steps, 2) == 2))
    return false;
  out.emit(Opcode::v_mov_b64, {Emitter::at(to, 2)}, {zeros ? Emitter::integer(0, 2) : Emitter::at(from.reg, 2)});
  return true;
}

/// Returns how many of the steps it has made.
unsigned ParallelMove::emitStep(Emitter& out, std::span<const Step> steps) {
  const auto& [to, from, swaps] = steps[0];
  if (spill::isVectorSlot(to) || (reg::isVector(to) && isSlot(from))) {
    const unsigned dwords = runLength(steps, kWidestScratchAccess);
    return reg::isVector(to) ? frame_.loadVector(out, to, from.reg, dwords)
                             : frame_.storeVector(out, to, from.reg, dwords);
  }
  if (swaps) {
    emitSwap(out, to, from.reg);
  } else if (reg::isVector(to)) {
    if (emitVectorPair(out, steps))
      return 2;
    frame_.moveVector(out, to, from);
  } else if (isSlot(from)) {
    const Reg via = spill::isSlot(to) ? frame_.temporaries().transit : to;
    frame_.loadScalar(out, via, from.reg);
    if (via != to)
      frame_.storeScalar(out, to, Value::physical(via));
  } else if (spill::isSlot(to)) {
    frame_.storeScalar(out, to, from);
  } else if (isVgpr(from)) {
    out.compute(Opcode::v_readfirstlane_b32, to, {from});
  } else {
    return emitScalarMove(out, steps);
  }
  return 1;
}

void ParallelMove::emitSteps(Emitter& out) {
  frame_.forgetAddress();
  const auto needsVgpr = [](const Step& step) { return spill::isVectorSlot(step.to) && !isVgpr(step.from); };
  for (std::span<const Step> steps = steps_; !steps.empty();) {
    if (!needsVgpr(steps[0])) {
      steps = steps.subspan(emitStep(out, steps));
      continue;
    }
    const Reg refuge = frame_.spareSlot(kSpareForBorrowing);
    frame_.storeVector(out, refuge, kBorrowedVgpr, 1);
    for (Value held; !steps.empty() && needsVgpr(steps[0]); steps = steps.subspan(1)) {
      if (const Step fetch{kBorrowedVgpr, steps[0].from}; std::exchange(held, fetch.from) != fetch.from)
        emitStep(out, {&fetch, 1});
      frame_.storeVector(out, steps[0].to, kBorrowedVgpr, 1);
    }
    frame_.loadVector(out, kBorrowedVgpr, refuge, 1);
  }
}

void ParallelMove::emit(Emitter& out) {
  sequence();
  emitSteps(out);
}

void ParallelMove::emitForLanes(Emitter& out, Reg mask, bool bit, Reg scratchMask) {
  sequence();
  const auto isSelect = [&](const Step& step) {
    return fileOf(step.to) == Bank::Vgpr && !step.swaps &&
           (isVgpr(step.from) || (step.from.isConstant() && out.target().has(Feature::Vop3Literal)));
  };
  if (steps_.size() <= kMaxSelects && std::ranges::all_of(steps_, isSelect)) {
    const Value lanes = Value::physical(mask, out.target().maskDwords());
    for (const auto& [to, from, swaps] : steps_) {
      const Value old = Value::physical(to);
      out.compute(Opcode::v_cndmask_b32, to, {bit ? old : from, bit ? from : old, lanes});
    }
    return;
  }
  const Opcode narrow = bit ? out.forMasks(Opcode::s_and_saveexec_b32, Opcode::s_and_saveexec_b64)
                            : out.forMasks(Opcode::s_and_not0_saveexec_b32, Opcode::s_and_not0_saveexec_b64);
  if (hasInstruction(out.target(), narrow)) {
    out.emit(narrow, {out.mask(scratchMask)}, {out.mask(mask)});
  } else {
    out.emit(Opcode::s_not_b64, {out.mask(scratchMask)}, {out.mask(mask)});
    out.emit(Opcode::s_and_saveexec_b64, {out.mask(scratchMask)}, {out.mask(scratchMask)});
  }
  emitSteps(out);
  out.setExec(out.mask(scratchMask));
}

} // namespace swell::regalloc
