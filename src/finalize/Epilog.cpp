#include "finalize/Epilog.h"

#include "finalize/Effects.h"

namespace swell {

void fallIntoEpilog(ir::MachineFunction& fn) {
  if (!fn.shader || !fn.shader->hasEpilog)
    return;
  const size_t end = fn.blocks.size();
  for (size_t index = 0; index < end; ++index) {
    std::vector<mc::Inst>& insts = fn.blocks[index].insts;
    if (insts.empty() || !finalizer::isReturnToEpilog(insts.back()))
      continue;
    insts.pop_back();
    if (index + 1 == end)
      continue;
    insts.push_back(mc::Inst::make(Opcode::s_branch, {}, {}, {.imm = static_cast<int32_t>(end)}));
    fn.blocks.resize(end + 1);
  }
}

} // namespace swell
