// Source: LLVM's SISchedule.td, and for the rates the manuals and Mesa's aco_statistics.cpp.
#include "target/Costs.h"

#include "target/Matrices.h"

namespace swell {
namespace {

struct UnitCosts {
  IssueCost gcn, rdna;
};

/// Indexed by Unit. GCN's unit of time is four cycles, and RDNA's one.
constexpr UnitCosts kCosts[] = {
    {{1, 1}, {1, 1}},    // Control
    {{1, 1}, {1, 2}},    // Salu
    {{1, 5}, {1, 20}},   // Smem
    {{1, 1}, {1, 5}},    // Valu
    {{4, 4}, {4, 10}},   // Trans
    {{8, 8}, {16, 38}},  // Double
    {{0, 0}, {32, 36}},  // Matrix
    {{1, 5}, {1, 20}},   // Lds
    {{1, 80}, {1, 320}}, // Vmem
    {{1, 80}, {1, 320}}, // Flat
    {{1, 4}, {1, 16}},   // Export
};
static_assert(std::size(kCosts) == static_cast<size_t>(Unit::Export) + 1);

constexpr UnitCosts kQuarterRate = {{4, 4}, {4, 8}};
constexpr IssueCost kCompactWmma = {16, 20};

constexpr IssueCost unpipelined(unsigned time) { return {static_cast<uint16_t>(time), static_cast<uint16_t>(time)}; }

} // namespace

IssueCost issueCostOf(const Target& target, Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  const bool isQuarterRate = info.has(trait::QuarterRate) && !target.has(Feature::FullRateDouble);
  const UnitCosts& costs = isQuarterRate ? kQuarterRate : kCosts[static_cast<size_t>(info.unit)];
  if (target.isIn(isa::Rdna))
    return info.unit == Unit::Matrix && target.isIn(isa::Gfx12) ? kCompactWmma : costs.rdna;
  if (info.unit == Unit::Matrix)
    return unpipelined(mfmaPasses(target, opcode));
  if (info.unit == Unit::Double && (target.has(Feature::FullRateDouble) || target.has(Feature::HalfRateDouble)))
    return unpipelined(target.has(Feature::FullRateDouble) ? 1 : 2);
  return costs.gcn;
}

} // namespace swell
