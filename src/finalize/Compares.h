// Relations between vector comparisons, which follow from the order of the instruction table.
#pragma once

#include "target/Instructions.h"

namespace swell::finalizer {

/// RDNA's v_cmpx_* for a v_cmp_* that RDNA has.
constexpr Opcode writingExec(Opcode compare) {
  constexpr int kDistance = static_cast<int>(Opcode::v_cmpx_f_f16) - static_cast<int>(Opcode::v_cmp_f_f16);
  return static_cast<Opcode>(static_cast<int>(compare) + kDistance);
}

/// The v_cmp_* that is true where this one is false. A test of classes has none.
constexpr std::optional<Opcode> negationOf(Opcode compare) {
  using enum Opcode;
  // The predicates of one type, read backwards, are their negations.
  constexpr std::pair<Opcode, Opcode> kRuns[] = {
      {v_cmp_f_f16, v_cmp_t_f16},   {v_cmp_f_f32, v_cmp_t_f32},   {v_cmp_f_f64, v_cmp_t_f64},
      {v_cmp_lt_i16, v_cmp_ge_i16}, {v_cmp_lt_u16, v_cmp_ge_u16}, {v_cmp_f_i32, v_cmp_t_i32},
      {v_cmp_f_u32, v_cmp_t_u32},   {v_cmp_f_i64, v_cmp_t_i64},   {v_cmp_f_u64, v_cmp_t_u64},
  };
  for (const auto& [first, last] : kRuns)
    if (compare >= first && compare <= last)
      return static_cast<Opcode>(static_cast<int>(first) + static_cast<int>(last) - static_cast<int>(compare));
  return std::nullopt;
}

} // namespace swell::finalizer
