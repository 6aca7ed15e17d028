// Traces an operand that the hardware needs in SGPRs back to why it differs between lanes.
#include "explain/Recorder.h"

#include "regbank/WaterfallKeys.h"

#include <llvm/ADT/DenseSet.h>

namespace swell::explain {
namespace {

using namespace ir;

constexpr unsigned kMostSteps = 1000;
/// A longer chain loses its middle.
constexpr size_t kMostLinks = 6;

/// Why the results of the instruction differ between lanes even if its operands do not, or null.
const char* ownCause(const Function& fn, const Inst& inst) {
  if (inst.op == Op::Inputs)
    return fn.kernel ? "each lane has a work-item id of its own" : "it arrives in a VGPR";
  if (inst.op == Op::Call)
    return "a call returns it in a VGPR";
  if (inst.op == Op::Phi && fn.blocks[inst.block].masked)
    return "lanes come to it by different paths";
  if (inst.op == Op::LoopValue)
    return "lanes leave a loop at different times";
  if (inst.op == Op::Opaque || isAssembly(inst.op))
    return "inline assembly gives it in a VGPR";
  if (isAtomic(inst.op))
    return "an atomic gives each lane a result of its own";
  if (inst.op == Op::Load && (inst.access.space == Space::Scratch || inst.access.space == Space::Flat))
    return "it is loaded from memory that may be private to each lane";
  return nullptr;
}

void trace(const Function& fn, Value value, Waterfall& waterfall) {
  llvm::SmallDenseSet<ValueId, 16> seen;
  waterfall.cause = "it depends on the lane's number or on other lanes";
  for (unsigned step = 0; step < kMostSteps; ++step) {
    seen.insert(value.id());
    std::vector<NamedValue>& chain = waterfall.chain;
    if (NamedValue link = describeValue(fn, value);
        !link.name.empty() && (chain.empty() || chain.back().name != link.name)) {
      if (chain.size() == kMostLinks)
        chain.erase(chain.begin() + kMostLinks / 2);
      chain.push_back(std::move(link));
    }
    const Inst& def = *fn.defOf(value);
    if (const char* cause = ownCause(fn, def)) {
      waterfall.cause = cause;
      return;
    }
    const auto operand =
        llvm::find_if(def.operands(), [&](Value slot) { return fn.isDivergent(slot) && !seen.contains(slot.id()); });
    if (operand == def.operands().end())
      return;
    value = operand->plain();
  }
  waterfall.cause = "it comes from a value further back that does";
}

std::string operationOf(const Inst& inst) {
  if (inst.isMachine())
    return std::string(nameOf(inst.op));
  return inst.op == Op::Call    ? "an indirect call"
         : inst.op == Op::Load  ? "a buffer load"
         : inst.op == Op::Store ? "a buffer store"
                                : "a buffer atomic";
}

} // namespace

std::vector<Waterfall> findWaterfalls(const Function& fn) {
  std::vector<Waterfall> waterfalls;
  for (const Block& block : fn.blocks) {
    waterfall::Values previous;
    for (Inst* inst : block.insts) {
      const waterfall::Values scalars = waterfall::divergentScalars(fn, *inst);
      if (scalars.empty())
        continue;
      if (scalars == std::exchange(previous, scalars)) {
        ++waterfalls.back().operations;
        continue;
      }
      waterfalls.push_back({operationOf(*inst), fn.source.describe(inst->location)});
      trace(fn, scalars.front(), waterfalls.back());
    }
  }
  return waterfalls;
}

} // namespace swell::explain
