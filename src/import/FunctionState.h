// What the lowerings of memory, calls and control flow know about the function, beyond its values.
#pragma once

#include "import/Context.h"
#include "import/ModulePlan.h"
#include "import/Origins.h"
#include "import/RegisterArrays.h"

namespace swell::import {

struct FunctionState : Context {
  using Context::Context;

  Origins origins{plan};
  RegisterArrays arrays{builder};

  /// The three work-item ids, ten bits each.
  ir::Value itemIds;
  /// Of a shader for Mesa.
  ir::Pair implicitBuffer;
  /// How much of the frame holds arguments.
  uint32_t argumentBytes = 0;
  /// Where a result goes that is too large for registers.
  ir::Value resultAddress;
  /// Where the caller has put the arguments that follow the named ones.
  ir::Pair variableArguments;
  /// The lanes that were active at the start, in a function that turns the others on.
  ir::Value entryLanes;
  /// What a chained shader must hand on unchanged, unless it passes something else: the VGPRs from v8.
  Values preservedVgprs;
  /// By argument number, where in the frame a chained shader keeps all lanes of an argument.
  llvm::SmallDenseMap<unsigned, ir::Value, 1> wholeArguments;

  bool isGroupOneWave() const { return plan.bounds.maxGroupLanes <= fn.target.waveSize; }
};

} // namespace swell::import
