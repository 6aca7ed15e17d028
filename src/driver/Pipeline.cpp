#include "driver/Pipeline.h"

#include "analysis/Cfg.h"
#include "check/Allocation.h"
#include "check/Hazards.h"
#include "check/Verifier.h"
#include "check/Waits.h"
#include "driver/Prologue.h"
#include "explain/Recorder.h"
#include "finalize/Epilog.h"
#include "finalize/Finalize.h"
#include "flow/Attributes.h"
#include "flow/Flow.h"
#include "flow/PixelModes.h"
#include "flow/WholeWave.h"
#include "ir/Text.h"
#include "opt/Optimize.h"
#include "regalloc/Allocate.h"
#include "regalloc/Expand.h"
#include "regbank/Banks.h"
#include "regbank/Waterfall.h"
#include "schedule/Schedule.h"
#include "select/Select.h"

#include "llvm/Support/raw_ostream.h"

namespace swell {
namespace {

using namespace ir;

/// What happens between stages: timing, dumps and checks.
class Checkpoints {
public:
  Checkpoints(const Function& fn, const PipelineOptions& options, StageTimes& times)
      : fn_(fn), options_(options), times_(times) {}

  void after(Stage stage, IrLevel level) {
    after(stage, fn_, [&] { verify(fn_, level); });
  }

  template <class Code, class Check>
  void after(Stage stage, const Code& code, Check check) {
    times_.charge(stage);
    if (const auto index = static_cast<size_t>(stage); options_.printAfter[index])
      llvm::errs() << "; " + fn_.name + " after " + std::string(kStageNames[index]) + "\n" + toString(code) + "\n";
    if (options_.check) {
      check();
      times_.charge(Stage::Check);
    }
  }

private:
  const Function& fn_;
  const PipelineOptions& options_;
  StageTimes& times_;
};

void tightenBudget(RegisterBudget& budget, const PipelineOptions& options) {
  if (options.maxVgprs != 0)
    budget.vgprs = std::min(budget.vgprs, options.maxVgprs);
  budget.agprs = std::min(budget.agprs, budget.vgprs);
  if (options.maxSgprs != 0)
    budget.sgprs = std::min(budget.sgprs, options.maxSgprs);
}

} // namespace

MachineFunction compileFunction(Function& fn, const PipelineOptions& options, StageTimes& times) {
  Checkpoints checkpoints(fn, options, times);
  tightenBudget(fn.budget, options);
  checkpoints.after(Stage::Import, IrLevel::Imported);

  normalizeCfg(fn);
  lowerPixelModes(fn);
  checkpoints.after(Stage::Cfg, IrLevel::Ordered);

  optimize(fn);
  checkpoints.after(Stage::Opt, IrLevel::Analyzed);

  placeAttributeLoads(fn);
  if (options.recorder != nullptr)
    options.recorder->beforeWaterfalls(fn);
  insertWaterfallLoops(fn);
  isolateWholeWaveCode(fn);
  assignBanks(fn);
  checkpoints.after(Stage::Regbank, IrLevel::Banked);

  selectInstructions(fn);
  checkpoints.after(Stage::Select, IrLevel::Selected);

  schedule(fn);
  checkpoints.after(Stage::Schedule, IrLevel::Selected);

  lowerControlFlow(fn);
  checkpoints.after(Stage::Flow, IrLevel::Linearized);

  allocateRegisters(fn);
  checkpoints.after(Stage::Regalloc, fn, [&] { checkAllocation(fn); });

  if (options.recorder != nullptr)
    options.recorder->afterAllocation(fn);
  MachineFunction code = expand(fn);
  addPrologue(fn, code);
  checkpoints.after(Stage::Expand, code, [] {});

  finalize(code);
  checkpoints.after(Stage::Finalize, code, [&] {
    checkWaits(code);
    checkHazards(code);
  });
  fallIntoEpilog(code);
  if (options.recorder != nullptr)
    options.recorder->afterFinalizing(code);
  return code;
}

} // namespace swell
