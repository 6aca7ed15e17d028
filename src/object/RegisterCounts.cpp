// Source: AMDGPUUsage, "compute_pgm_rsrc1", and LLVM's AMDGPUBaseInfo.cpp, namespace IsaInfo.
#include "object/RegisterCounts.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace swell::object {
namespace {

constexpr unsigned kSgprsWithInitBug = 96, kSgprGranule = 8;

unsigned blocksLessOne(unsigned count, unsigned granule) { return llvm::divideCeil(std::max(count, 1U), granule) - 1; }

/// The fewest VGPRs with which no more than `waves` waves fit, as far as VGPRs can see to that.
unsigned vgprsToLimitWaves(const Target& target, unsigned waves) {
  if (waves == 0 || waves >= target.processor->maxWaves)
    return 0;
  const unsigned most = target.vgprsForWaves(1);
  return std::min(target.vgprsForWaves(std::max(waves, target.wavesWithVgprs(most)) + 1) + 1, most);
}

} // namespace

RegisterCounts RegisterCounts::of(const ir::MachineFunction& function) {
  const Target& target = function.target;
  const ir::Resources& resources = function.resources;
  RegisterCounts counts{.vgprs = resources.vgprs, .agprs = resources.agprs, .sgprs = resources.sgprs};
  if (function.kernel) {
    const ir::KernelRegisters inputs = function.kernel->registers(target);
    counts.vgprs = std::max<unsigned>(counts.vgprs, inputs.vgprs);
    counts.sgprs = std::max<unsigned>(counts.sgprs, inputs.sgprs);
  }
  counts.allocatedVgprs = std::max(target.combinedVgprs(counts.vgprs, counts.agprs),
                                   vgprsToLimitWaves(target, function.kernel ? function.kernel->maxWaves : 0));
  counts.allocatedSgprs = target.has(Feature::SgprInitBug) && function.isEntryPoint()
                              ? kSgprsWithInitBug
                              : counts.sgprs + target.extraSgprs(resources.usesVcc, resources.usesFlatScratch);
  counts.vgprBlocks =
      blocksLessOne(counts.allocatedVgprs, target.waveSize == 32 || target.has(Feature::UnifiedVgprFile) ? 8 : 4);
  counts.sgprBlocks = target.isIn(isa::Gcn) ? blocksLessOne(counts.allocatedSgprs, kSgprGranule) : 0;
  return counts;
}

unsigned occupancyOf(const ir::MachineFunction& function) {
  const Target& target = function.target;
  const auto counts = RegisterCounts::of(function);
  const unsigned lanes = function.kernel ? function.kernel->maxGroupLanes : function.shader->maxGroupLanes;
  return std::min({target.wavesWithVgprs(counts.allocatedVgprs), target.wavesWithSgprs(counts.allocatedSgprs),
                   target.wavesWithLds(function.resources.ldsBytes, lanes)});
}

} // namespace swell::object
