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
  /// Where a result goes that is too large for registers.
  ir::Value resultAddress;

  bool isGroupOneWave() const { return plan.bounds.maxGroupLanes <= fn.target.waveSize; }
};

} // namespace swell::import
