// Rewrites instructions so that each slot concerns one class of registers, and so that none overwrites waiting lanes.
//
// VGPRs are allocated as for one thread, so where some lanes wait, any ordinary register may hold their values. What
// writes all lanes there gets registers of its own, `Allocation::wholeWaveVgprs`, with copies on the way in and out.
#pragma once

#include "ir/Function.h"

namespace swell::regalloc {

void prepare(ir::Function& fn);

/// Whether all VGPRs of the block but the operands of its first instruction, a Copy, must be whole-wave ones.
inline bool isConfined(const ir::Function& fn, const ir::Block& block) {
  return block.wholeWave && (block.lanesWait || !fn.isEntryPoint());
}

} // namespace swell::regalloc
