// What stands in for an instruction that the target lacks. A pattern that would gain nothing from the substitute asks
// the target first; the others need not.
#include "select/Patterns.h"

#include "support/Error.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

namespace {

using enum Op;

/// Emits all but the last instruction, and returns that. New values are divergent if `like` is.
using Expansion = Form (*)(Selection& s, const Form& form, Value like);

template <Op kOther>
Form renamed(Selection&, const Form& form, Value) {
  Form other = form;
  other.op = kOther;
  return other;
}

template <Op kOther>
Form reversed(Selection&, const Form& form, Value) {
  return {kOther, {form.sources[1], form.sources[0]}};
}

template <Op kOuter>
Form afterShift(Selection& s, const Form& form, Value like) {
  return {kOuter, {form.sources[2], s.compute({v_lshlrev_b32, {form.sources[1], form.sources[0]}}, like)}};
}

Form addTwice(Selection& s, const Form& form, Value like) {
  return {v_add_nc_u32, {form.sources[2], s.compute({v_add_nc_u32, {form.sources[0], form.sources[1]}}, like)}};
}

template <bool kLowIsHigh, bool kHighIsHigh>
Form packScalars(Selection& s, const Form& form, Value like) {
  const auto apply = [&](Op op, Value value, uint32_t operand) {
    if (!value.isTemp())
      return imm(op == s_lshr_b32   ? value.bits() >> operand
                 : op == s_lshl_b32 ? value.bits() << operand
                                    : value.bits() & operand);
    return op == s_and_b32 && (s.fn.knownZero(value) | operand) == ~0U ? value
                                                                       : s.compute({op, {value, imm(operand)}}, like);
  };
  const Value low = form.sources[0].lo, high = form.sources[1].lo;
  if (kLowIsHigh && s.has(s_pack_ll_b32_b16))
    return {s_pack_ll_b32_b16, {apply(s_lshr_b32, low, 16), high}};
  return {s_or_b32,
          {kLowIsHigh ? apply(s_lshr_b32, low, 16) : apply(s_and_b32, low, 0xffff),
           kHighIsHigh ? apply(s_and_b32, high, 0xffff0000) : apply(s_lshl_b32, high, 16)}};
}

/// Each rotation of a source brings some bytes into place, and masks merge them.
Form permuteByRotations(Selection& s, const Form& form, Value like) {
  constexpr unsigned kFirstSign = 8, kZero = 12;
  if (!form.sources[2].isConstant())
    unsupported("a permutation of bytes with variable selectors on this processor");
  std::array<uint32_t, kFirstSign> masks{}; // by source, and then by rotation
  uint32_t zeros = 0, ones = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    const unsigned selector = form.sources[2].lo.bits() >> 8 * byte & 0xff;
    if (selector >= kFirstSign && selector < kZero)
      unsupported("a permutation of bytes that selects signs on this processor");
    (selector < kFirstSign ? masks[(selector & 4) | ((selector - byte) & 3)]
     : selector == kZero   ? zeros
                           : ones) |= 0xffU << 8 * byte;
  }
  Form last(v_mov_b32, {imm(0)});
  const auto valueOf = [&](const Form& step) {
    return step.op == v_mov_b32 ? step.sources[0].lo : s.compute(step, like);
  };
  for (unsigned index = 0, placed = 0; index < masks.size(); placed |= masks[index++]) {
    if (masks[index] == 0)
      continue;
    const Value source = form.sources[1 - index / 4].lo;
    const int amount = 8 * (index % 4);
    const Form rotated = !source.isTemp() ? Form(v_mov_b32, {imm(std::rotr(source.bits(), amount))})
                         : amount == 0    ? Form(v_mov_b32, {source})
                                          : Form(v_alignbit_b32, {source, source, imm(amount)});
    last = placed == 0 ? rotated : Form(v_bfi_b32, {imm(masks[index]), valueOf(rotated), valueOf(last)});
  }
  if (zeros != 0)
    last = {v_and_b32, {imm(~zeros), valueOf(last)}};
  return ones != 0 ? Form(v_or_b32, {imm(ones), valueOf(last)}) : last;
}

constexpr std::pair<Op, Expansion> kSubstitutes[] = {
    {v_add_nc_u32, renamed<v_add_co_u32>},
    {v_sub_nc_u32, renamed<v_sub_co_u32>},
    {v_fma_f16, renamed<v_fma_legacy_f16>},
    {v_lshlrev_b64, reversed<v_lshl_b64>},
    {v_lshrrev_b64, reversed<v_lshr_b64>},
    {v_ashrrev_i64, reversed<v_ashr_i64>},
    {v_lshl_add_u32, afterShift<v_add_nc_u32>},
    {v_lshl_or_b32, afterShift<v_or_b32>},
    {v_add3_u32, addTwice},
    {v_perm_b32, permuteByRotations},
    {s_pack_ll_b32_b16, packScalars<false, false>},
    {s_pack_lh_b32_b16, packScalars<false, true>},
    {s_pack_hl_b32_b16, packScalars<true, false>},
    {s_pack_hh_b32_b16, packScalars<true, true>},
};

} // namespace

Form substitute(Selection& s, Form form, Value like) {
  while (!s.has(form.op)) {
    const auto* row = std::ranges::find(kSubstitutes, form.op, &std::pair<Op, Expansion>::first);
    if (row == std::end(kSubstitutes))
      fail(std::string(s.fn.target.processor->name) + " has no instruction " + std::string(nameOf(form.op)));
    form = row->second(s, form, like);
  }
  return form;
}

} // namespace swell::isel
