// Which operands and modifiers an instruction may have. Whether their values fit their fields is for Layout::pack.
#pragma once

#include "mc/Operands.h"

#include <string_view>

namespace swell::mc {

/// What is wrong, or nothing.
using Obstacle = std::string_view;

/// An instruction as a target sees it.
struct Use {
  const Target& target;
  const Inst& inst;
  const InstructionInfo& info;
  Shape shape;

  Operand source(unsigned index) const { return sourceOf(inst, index); }
  Operand at(unsigned slot) const { return operandAt(inst, info, slot); }
};

/// gfx12 takes the source of v_cvt_pk_f32_fp8 and _bf8 to have 16 bits.
inline bool readsHalfOfFp8s(const Use& use) { return isFp8Source(use.inst.opcode) && use.info.selectors == 1; }

Obstacle findIllegalUse(const Use& use);

// Its parts, which take the kind and width of each operand to be right.
Obstacle checkValu(const Use& use);
Obstacle checkMemory(const Use& use);

} // namespace swell::mc
