// Image and buffer instructions from import: they load only the channels that are read.
#include "select/Patterns.h"

#include "mc/Operands.h"

#include <algorithm>
#include <bit>

namespace swell::isel {

using namespace ir;

namespace {

/// The instruction that loads one channel fewer.
constexpr std::pair<Op, Op> kNarrower[] = {
    {Op::buffer_load_format_xyzw, Op::buffer_load_format_xyz},
    {Op::buffer_load_format_xyz, Op::buffer_load_format_xy},
    {Op::buffer_load_format_xy, Op::buffer_load_format_x},
    {Op::tbuffer_load_format_xyzw, Op::tbuffer_load_format_xyz},
    {Op::tbuffer_load_format_xyz, Op::tbuffer_load_format_xy},
    {Op::tbuffer_load_format_xy, Op::tbuffer_load_format_x},
};

constexpr unsigned lowBits(unsigned count) { return (1U << count) - 1; }

/// Keeps the results that have their bit in `kept`. A load's zeroed old value shrinks with them.
void finishWithResults(Selection& s, Inst& inst, Op op, unsigned kept) {
  llvm::SmallVector<Value, 24> results, operands;
  for (unsigned i = 0; i < inst.numResults; ++i)
    if ((kept >> i & 1) != 0) {
      results.push_back(inst.result(i));
      results.back().joined = results.size() > 1;
    }
  for (size_t tied = 0; Value slot : inst.operands()) {
    if (slot.tied && tied++ >= results.size()) {
      if (!inst.info().isAtomic())
        continue;
      slot.tied = false;
    }
    operands.push_back(slot);
  }
  s.finish(inst, op, results, operands);
}

/// `used` has a bit for each data register, which holds the next `perRegister` channels of the mask.
void shrinkMask(Inst& inst, unsigned used, unsigned perRegister) {
  unsigned mask = 0;
  for (unsigned rest = inst.mods.dmask, channel = 0; rest != 0; rest &= rest - 1, ++channel)
    mask |= (used >> channel / perRegister & 1) != 0 ? rest & -rest : 0;
  inst.mods.dmask = mask;
}

bool hasMaskOfChannels(const Inst& inst) {
  const InstructionInfo& info = inst.info();
  return info.format == Format::Mimg && (info.imageTraits & image_trait::Gather) == 0 &&
         inst.op != Op::image_msaa_load_x;
}

} // namespace

void selectTexelAccess(Selection& s, Inst& inst) {
  if (mc::isRay(inst.info()))
    return s.keep(inst);
  unsigned used = 0;
  for (unsigned i = 0; i < inst.numResults; ++i)
    used |= unsigned{s.isUsed(inst.result(i))} << i;
  if (used == lowBits(inst.numResults) || inst.access.isVolatile)
    return s.keep(inst);
  if (inst.info().isAtomic())
    return used == 0 ? finishWithResults(s, inst, inst.op, 0) : s.keep(inst);

  // An instruction loads one channel at least, and any status word comes last.
  const unsigned data = inst.numResults - (inst.mods.tfe || inst.mods.lwe);
  const unsigned status = lowBits(inst.numResults) & ~lowBits(data);
  used = std::max(used & ~status, 1U);
  if (hasMaskOfChannels(inst)) {
    const bool isPacked = inst.mods.d16 && !s.fn.target.has(Feature::UnpackedD16);
    shrinkMask(inst, used, isPacked ? 2 : 1);
    return finishWithResults(s, inst, inst.op, used | status);
  }
  Op op = inst.op;
  unsigned channels = data;
  for (const auto& [wide, narrow] : kNarrower) {
    if (op == wide && used <= lowBits(channels - 1)) {
      op = narrow;
      --channels;
    }
  }
  finishWithResults(s, inst, op, lowBits(channels) | status);
}

} // namespace swell::isel
