// The addresses and modifiers that memory instructions and exports take.
#include "mc/Legality.h"
#include "mc/Syntax.h"

#include <algorithm>
#include <bit>

namespace swell::mc {
namespace {

constexpr Obstacle kNoSuchModifier = "it takes no such modifier";

/// Before gfx10 the descriptor has the dimension, so the instruction may have more addresses than `dim` calls for.
Obstacle checkImageAddresses(const Use& use) {
  constexpr unsigned kMostForLoads = 4, kMostForSamples = 12;
  const Inst& inst = use.inst;
  const unsigned count = inst.sources().size() - std::min<size_t>(inst.sources().size(), kImageAddressSource);
  if (count > maxImageAddresses(use.target, inst.opcode))
    return "there are too many addresses";
  Inst least = inst;
  least.mods.dim = use.target.isIn(isa::Gcn) ? 0 : inst.mods.dim;
  for (unsigned index = kImageAddressSource; const unsigned dwords : imageAddressDwords(use.target, least, count > 1)) {
    const Operand address = use.source(index++);
    const unsigned most = !use.target.isIn(isa::Gcn)   ? dwords
                          : use.shape == Shape::Sample ? kMostForSamples
                                                       : kMostForLoads;
    if (address.dwords < dwords || address.dwords > most ||
        (address.present() && (!address.isVectorReg() || address.code + address.dwords > reg::kAgpr0)))
      return "the addresses do not suit the dimension";
    if (address.code % 2 != 0 && use.target.has(Feature::AlignedVgprTuples))
      return "vector registers are misaligned";
  }
  return {};
}

Obstacle checkImage(const Use& use) {
  constexpr unsigned kFirstMultisampleDim = 6;
  const Modifiers& mods = use.inst.mods;
  const InstructionInfo& info = use.info;
  if ((mods.d16 && info.imageTraits & image_trait::NoD16) ||
      (isRay(info) && (mods.temporalHint() != 0 || mods.omod || mods.tfe || mods.lwe || mods.dim)) ||
      (mods.a16 && info.imageTraits & (image_trait::TwoNodes | image_trait::WideNode)))
    return kNoSuchModifier;
  const bool filters = info.source(kSamplerSource).dwords != 0 || info.imageTraits & image_trait::Lod;
  if (mods.dim >= kFirstMultisampleDim ? filters : info.name == "image_msaa_load")
    return "it does not suit the dimension";
  const unsigned values = isImageCompareSwap(use.inst.opcode) ? 2 : 1;
  if (info.isAtomic() && mods.dmask != (1U << values) - 1 && mods.dmask != (1U << 2 * values) - 1)
    return "an atomic's dmask must cover values of 32 or 64 bits";
  if (info.imageTraits & image_trait::Gather && !std::has_single_bit(mods.dmask))
    return "a gather takes one channel";
  return checkImageAddresses(use);
}

Obstacle checkScalarMemory(const Use& use) {
  const Modifiers& mods = use.inst.mods;
  if (use.inst.numDefs != 0 && use.inst.operands[0].code > reg::kNull)
    return "a scalar load cannot write M0 or EXEC";
  if (use.info.has(trait::Stores) && use.source(kScalarDataSource).code > reg::kNull)
    return "a scalar store cannot read M0 or EXEC";
  const bool accesses = use.info.has(trait::Loads | trait::Stores);
  return !accesses && (mods.temporalHint() != 0 || mods.omod) ? kNoSuchModifier : Obstacle{};
}

Obstacle checkLdsDir(const Use& use) {
  if (use.inst.opcode == Opcode::lds_direct_load)
    return use.inst.mods.imm != 0 ? kNoSuchModifier : Obstacle{};
  return attribute::kNumber.in(use.inst.mods.imm) > attribute::kLast ? "there is no such attribute" : "";
}

Obstacle checkDs(const Use& use) {
  const Opcode opcode = use.inst.opcode;
  const bool ldsOnly = opcode == Opcode::ds_permute_b32 || opcode == Opcode::ds_bpermute_b32 ||
                       opcode == Opcode::ds_bvh_stack_rtn_b32 || !use.target.has(Feature::Gds);
  if (use.info.has(trait::GdsOnly) ? !use.inst.mods.gds : use.inst.mods.gds && ldsOnly)
    return "it does not work on this data share";
  if (use.info.has(trait::GdsOnly) && use.source(0).code % 2 != 0 && use.target.has(Feature::AlignedVgprTuples))
    return "vector registers are misaligned";
  return opcode == Opcode::ds_nop && use.inst.mods != Modifiers{} ? kNoSuchModifier : Obstacle{};
}

Obstacle checkBuffer(const Use& use) {
  const Modifiers& mods = use.inst.mods;
  if ((mods.tfe && (use.info.has(trait::Stores | trait::LdsTransfer) || use.info.format == Format::Mtbuf)) ||
      (mods.addr64() && (mods.offen || mods.idxen)) || (mods.format != 0 && use.info.format == Format::Mubuf))
    return kNoSuchModifier;
  if (use.info.source(0).operandClass == OperandClass::Absent && (mods.offen || mods.idxen))
    return kNoSuchModifier;
  if (use.target.has(Feature::RegisterSoffset) && !use.source(kBufferSoffsetSource).isScalarReg())
    return "soffset must be a register";
  return {};
}

Obstacle checkFlat(const Use& use) {
  const Operand saddr = use.source(kSaddrSource);
  if (saddr.code + saddr.dwords > reg::kExecHi)
    return "EXEC is no address";
  const unsigned addresses = use.source(0).present() + (saddr.present() && saddr.code != reg::kNull);
  if (use.shape == Shape::Scratch && addresses != 1 &&
      !use.target.has(addresses == 0 ? Feature::ScratchNoAddress : Feature::ScratchBothAddresses))
    return "it takes either a vector or a scalar address";
  return {};
}

Obstacle checkExport(const Use& use) {
  if (!findRange(use.target, kExportTargets, use.inst.mods.imm))
    return "there is no such export target";
  return use.inst.mods.compressed() && (use.source(2).present() || use.source(3).present())
             ? "a compressed export has two sources"
             : Obstacle{};
}

/// A cache operation or a clock.
Obstacle checkWithoutSources(const Use& use) {
  Modifiers rest = use.inst.mods;
  if (use.shape == Shape::Global)
    rest.setScope({});
  else if (use.shape == Shape::Mubuf && use.target.has(Feature::CacheScopeBits))
    rest.setScopeBits(false, false, rest.nt());
  return rest != Modifiers{} ? kNoSuchModifier : Obstacle{};
}

Obstacle checkFiles(const Use& use) {
  unsigned files = 0;
  for (unsigned slot = 0; slot < use.info.numDefs + use.info.numSources; ++slot)
    if (use.at(slot).present() && takesAgprs(use.target, use.inst.opcode, slot))
      files |= use.at(slot).isAgpr() ? 2 : 1;
  return files == 3 ? "its data and result are in different files" : Obstacle{};
}

Obstacle checkPolicy(const Use& use) {
  const Modifiers& mods = use.inst.mods;
  if (use.info.isAtomic() && mods.glc && use.inst.numDefs == 0)
    return "glc makes an atomic return a value, but it has no result";
  // dlc on an atomic can hang gfx10, and gfx90a has no scc for those of floating point.
  if (use.info.isAtomic() && mods.dlc &&
      (use.target.isIn(isa::Gfx10) ||
       (use.target.isIn(isa::Gfx90a) && use.info.name.find("_f") != std::string_view::npos)))
    return kNoSuchModifier;
  if (use.info.has(trait::NeverReturns) && use.inst.numDefs != 0)
    return "the atomic cannot return a value";
  if (use.target.has(Feature::TemporalHints) && mods.temporalHint() != 0 && temporalHintName(use.inst).empty())
    return "there is no such hint";
  return {};
}

Obstacle checkFormat(const Use& use) {
  switch (use.info.format) {
  case Format::Smem: return checkScalarMemory(use);
  case Format::LdsDir: return checkLdsDir(use);
  case Format::Ds: return checkDs(use);
  case Format::Mubuf:
  case Format::Mtbuf: return checkBuffer(use);
  case Format::Mimg: return checkImage(use);
  case Format::Exp: return checkExport(use);
  default: return checkFlat(use);
  }
}

} // namespace

Obstacle checkMemory(const Use& use) {
  if (use.shape == Shape::LdsDir || use.shape == Shape::Exp)
    return checkFormat(use);
  if (use.info.numSources == 0)
    return use.inst.numDefs != 0 && use.at(0).code > reg::kNull ? checkScalarMemory(use) : checkWithoutSources(use);
  if (use.inst.mods.imm != 0 && !offsetRangeOf(use.target, use.inst.opcode).has(use.inst.mods.imm))
    return "the offset is out of range";
  if (const Obstacle obstacle = checkPolicy(use); !obstacle.empty())
    return obstacle;
  if (const Obstacle obstacle = use.target.has(Feature::Agprs) ? checkFiles(use) : ""; !obstacle.empty())
    return obstacle;
  return checkFormat(use);
}

} // namespace swell::mc
