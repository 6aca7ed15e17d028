#include "emu/diff/Hints.h"

#include "emu/semantics/Values.h"

namespace swell::emu::diff {
namespace {

using enum Opcode;

constexpr uint32_t kLongestStride = 4096;

/// An instruction whose result follows one of its sources closely enough to be steered by it.
struct Derivation {
  Opcode opcode;
  uint8_t followed;     ///< a bit for each such source
  uint8_t negated = 0;  ///< likewise
  int8_t direction = 0; ///< of a shift: 1 is to the right
  uint8_t amount = 0;   ///< the source that has it
};

constexpr Derivation kDerivations[] = {
    {s_lshr_b32, 1, 0, 1, 1},
    {s_ashr_i32, 1, 0, 1, 1},
    {s_lshl_b32, 1, 0, -1, 1},
    {s_bfe_u32, 1, 0, 1, 1},
    {s_bfe_i32, 1, 0, 1, 1},
    {v_lshrrev_b32, 2, 0, 1, 0},
    {v_ashrrev_i32, 2, 0, 1, 0},
    {v_lshlrev_b32, 2, 0, -1, 0},
    {v_lshrrev_b16, 2, 0, 1, 0},
    {v_bfe_u32, 1, 0, 1, 1},
    {v_bfe_i32, 1, 0, 1, 1},
    {v_lshl_add_u32, 1, 0, -1, 1},
    {v_lshl_or_b32, 1, 0, -1, 1},
    {s_sub_i32, 3, 2},
    {s_sub_u32, 3, 2},
    {v_sub_nc_u32, 3, 2},
    {v_sub_co_u32, 3, 2},
    {v_subrev_nc_u32, 3, 1},
    {v_subrev_co_u32, 3, 1},
    {s_addk_i32, 1},
    {v_add3_u32, 7},
    {s_min_u32, 3},
    {s_min_i32, 3},
    {s_max_i32, 3},
    {v_min_u32, 3},
    {v_min_i32, 3},
    {v_max_i32, 3},
    {s_sext_i32_i16, 1},
    {s_sext_i32_i8, 1},
    {v_and_b16, 3},
};

uint32_t valueOf(Wave& wave, const Source& source, unsigned lane) {
  const auto bits =
      static_cast<uint32_t>(source.kind == Source::Kind::Vgpr ? wave.lanes(source.reg)[lane] : wave.read(source));
  return isHalf(source.type) ? bits >> source.lowShift & 0xffff : bits;
}

Source upperHalfOf(Source source) {
  source.reg += source.kind == Source::Kind::Vgpr || source.kind == Source::Kind::Sgpr;
  source.constant >>= 32;
  return source;
}

bool testsEquality(const Instruction& comparison) {
  const std::string_view name = comparison.info->name;
  return std::ranges::any_of(std::array{"_eq_", "_ne_", "_lg_", "_neq_"},
                             [&](std::string_view part) { return name.find(part) != name.npos; });
}

} // namespace

uint32_t Hint::wordFor(uint32_t word, uint32_t wanted) const {
  const auto change = static_cast<int32_t>(origin.isNegated ? own - wanted : wanted - own);
  return word + (origin.shift >= 0 ? change << origin.shift : change >> -origin.shift);
}

void HintLog::clear() {
  hints_.clear();
  records_.clear();
}

void HintLog::note(Wave& wave, const Instruction& comparison, unsigned operand, Origin origin, Uses uses) {
  Source source = comparison.sources[operand], rival = comparison.sources[1 - operand];
  const bool isDouble = source.type == Type::F64;
  if (isDouble) {
    source = upperHalfOf(source);
    rival = upperHalfOf(rival);
  }
  origin.shift = static_cast<int8_t>(std::min(origin.shift + (isHalf(source.type) ? source.lowShift : 0), 31));
  // A word in an SGPR is often a bound, which should let in the last lane.
  const unsigned lane = origin.lane != Origin::kEveryLane ? origin.lane
                        : source.kind == Source::Kind::Vgpr && rival.kind != Source::Kind::Vgpr
                            ? wave.firstActiveLane()
                            : std::bit_width(wave.exec() | 1) - 1;
  if (comparison.isValu() && !(wave.exec() >> lane & 1))
    return;
  const uint32_t own = valueOf(wave, source, lane), other = valueOf(wave, rival, lane);
  const uint64_t name = comparison.address + operand;
  const uint32_t distance = std::min(own - other, other - own);
  const auto [entry, isNew] = records_.try_emplace(name, Record{hints_.size(), distance});
  Record& record = entry->second;
  const bool isEquality = isNew ? testsEquality(comparison) : hints_[record.first].testsEquality;
  if (!isNew && hints_[record.first].origin.key == origin.key) {
    const uint32_t stride = std::exchange(record.distance, distance) - distance;
    if (stride != 0 && stride <= kLongestStride) {
      ++hints_[record.first].steps;
      hints_[record.first].stride = stride;
    }
  }

  const bool isBelow = uses == use::Float ? fromBits<float>(own) < fromBits<float>(other)
                                          : static_cast<int32_t>(own) < static_cast<int32_t>(other);
  const Relation relation = own == other ? Relation::Equal : isBelow && !isEquality ? Relation::Below : Relation::Above;
  const unsigned bit = 1 << static_cast<unsigned>(relation);
  if (!(record.relations & bit))
    hints_.push_back({name, origin, own, other, uses, relation, isEquality, isDouble});
  record.relations |= bit;
}

Origin derivedOrigin(Wave& wave, const Instruction& instruction, std::span<const Origin> origins) {
  const Derivation* row = std::ranges::find(kDerivations, instruction.opcode(), &Derivation::opcode);
  for (unsigned index = 0; row != std::end(kDerivations) && row->followed >> index != 0; ++index) {
    const Source& source = instruction.sources[index];
    const bool isRegister = source.kind == Source::Kind::Sgpr || source.kind == Source::Kind::Vgpr;
    if (!(row->followed >> index & 1) || !isRegister || origins[source.reg].site == Origin::kNone)
      continue;
    Origin origin = origins[source.reg];
    const int amount = valueOf(wave, instruction.sources[row->amount], wave.firstActiveLane()) % 32;
    origin.shift = static_cast<int8_t>(std::clamp(origin.shift + row->direction * amount, -31, 31));
    origin.isNegated ^= row->negated >> index & 1;
    origin.isDerived = true;
    return origin;
  }
  return {};
}

} // namespace swell::emu::diff
