// Finds the functions that need not follow the calling convention in what they keep.
//
// A function is *private* if only direct calls in this module reach it, and if it calls only private functions. So it
// is in no cycle, and can be compiled before its callers, which then leave alone the VGPRs that it uses.
//
// Cost: linear in the call graph.
#pragma once

#include "import/ModulePlan.h"

namespace swell::import {

struct PrivateCalls {
  /// All indices are into `compiled`.
  PrivateCalls(const ModulePlan& module, std::span<const FunctionPlan* const> compiled);

  std::vector<bool> isPrivate;
  std::vector<std::vector<unsigned>> callees; ///< of each function: the private ones
  /// Each function comes in a later round than its private callees.
  std::vector<std::vector<unsigned>> rounds;
};

} // namespace swell::import
