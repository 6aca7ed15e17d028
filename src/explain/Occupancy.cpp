#include "explain/Recorder.h"

#include "object/RegisterCounts.h"

#include <ranges>

namespace swell::explain {
namespace {

/// `wavesWith` never rises with the amount.
Limit limitOf(std::string resource, unsigned used, llvm::function_ref<unsigned(unsigned)> wavesWith) {
  Limit limit{std::move(resource), used, wavesWith(used)};
  const auto amounts = std::views::iota(0U, used);
  const auto tooMuch =
      std::ranges::partition_point(amounts, [&](unsigned less) { return wavesWith(less) > limit.waves; });
  if (tooMuch != amounts.begin())
    limit.forMore = *tooMuch - 1;
  return limit;
}

} // namespace

Occupancy explainOccupancy(const ir::MachineFunction& function) {
  const Target& target = function.target;
  const auto counts = object::RegisterCounts::of(function);
  const unsigned lanes = function.kernel ? function.kernel->maxGroupLanes : function.shader->maxGroupLanes;
  Occupancy occupancy{object::occupancyOf(function), target.processor->maxWaves};
  std::vector<Limit>& limits = occupancy.limits;
  limits.push_back(limitOf(counts.agprs != 0 ? "VGPRs and AGPRs" : "VGPRs",
                           target.combinedVgprs(counts.vgprs, counts.agprs),
                           [&](unsigned vgprs) { return target.wavesWithVgprs(vgprs); }));
  limits.push_back(
      limitOf("SGPRs", counts.allocatedSgprs, [&](unsigned sgprs) { return target.wavesWithSgprs(sgprs); }));
  const unsigned wavesOfGroups = target.wavesWithLds(0, lanes);
  limits.push_back({"lanes in a work-group", lanes, wavesOfGroups});
  if (target.wavesWithLds(function.resources.ldsBytes, lanes) < wavesOfGroups)
    limits.push_back(limitOf("bytes of LDS", function.resources.ldsBytes,
                             [&](unsigned bytes) { return target.wavesWithLds(bytes, lanes); }));
  if (const unsigned allowed = target.wavesWithVgprs(counts.allocatedVgprs); allowed < limits.front().waves)
    limits.push_back({"as the most in \"amdgpu-waves-per-eu\"", function.kernel->maxWaves, allowed});
  return occupancy;
}

} // namespace swell::explain
