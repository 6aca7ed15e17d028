// Loads, stores and atomics, whose sizes and addresses `regbank` has made legal.
#include "select/Patterns.h"

#include "ir/Offsets.h"
#include "ir/fold/Simplifier.h"
#include "support/Error.h"

#include <algorithm>
#include <bit>

namespace swell::isel {

using namespace ir;

namespace {

using enum Op;
using Slots = llvm::SmallVector<Value, 16>;

struct BySpace {
  Op flat, global, scratch, buffer, lds;

  Op operator[](Space space) const {
    return space == Space::Flat      ? flat
           : space == Space::Scratch ? scratch
           : space == Space::Buffer  ? buffer
           : space == Space::Lds     ? lds
                                     : global;
  }
};

// clang-format off
#define ROW(name, lds) BySpace{flat_##name, global_##name, scratch_##name, buffer_##name, lds}
/// By dwords, less one.
constexpr BySpace kLoads[] = {ROW(load_b32, ds_load_b32), ROW(load_b64, ds_load_b64),
                              ROW(load_b96, ds_load_b96), ROW(load_b128, ds_load_b128)};
constexpr BySpace kStores[] = {ROW(store_b32, ds_store_b32), ROW(store_b64, ds_store_b64),
                               ROW(store_b96, ds_store_b96), ROW(store_b128, ds_store_b128)};
/// For the whole dword, the low half and the high half; then for u8, i8, u16 and i16.
constexpr BySpace kNarrowLoads[3][4] = {
    {ROW(load_u8, ds_load_u8), ROW(load_i8, ds_load_i8), ROW(load_u16, ds_load_u16), ROW(load_i16, ds_load_i16)},
    {ROW(load_d16_u8, ds_load_u8_d16), ROW(load_d16_i8, ds_load_i8_d16),
     ROW(load_d16_b16, ds_load_u16_d16), ROW(load_d16_b16, ds_load_u16_d16)},
    {ROW(load_d16_hi_u8, ds_load_u8_d16_hi), ROW(load_d16_hi_i8, ds_load_i8_d16_hi),
     ROW(load_d16_hi_b16, ds_load_u16_d16_hi), ROW(load_d16_hi_b16, ds_load_u16_d16_hi)},
};
/// From the low half and from the high half; then by bytes, less one.
constexpr BySpace kNarrowStores[2][2] = {
    {ROW(store_b8, ds_store_b8), ROW(store_b16, ds_store_b16)},
    {ROW(store_d16_hi_b8, ds_store_b8_d16_hi), ROW(store_d16_hi_b16, ds_store_b16_d16_hi)},
};
#undef ROW

/// By the logarithm of the dwords.
constexpr Op kScalarLoads[] = {s_load_b32, s_load_b64, s_load_b128, s_load_b256, s_load_b512};
constexpr Op kScalarBufferLoads[] = {s_buffer_load_b32, s_buffer_load_b64, s_buffer_load_b128, s_buffer_load_b256,
                                     s_buffer_load_b512};

struct AtomicRow {
  Op op;
  uint8_t dwords;
  BySpace returning;
  Op ldsWithoutResult;
};

#define ROW(op, dwords, name, lds, type) \
    AtomicRow{op, dwords, {flat_atomic_##name##_##type, global_atomic_##name##_##type, Count, \
                           buffer_atomic_##name##_##type, ds_##lds##_rtn_##type}, ds_##lds##_##type}
#define ROWS(op, name, lds, kind) ROW(op, 1, name, lds, kind##32), ROW(op, 2, name, lds, kind##64)
constexpr AtomicRow kAtomics[] = {
    {AtomicSwap, 1, {flat_atomic_swap_b32, global_atomic_swap_b32, Count, buffer_atomic_swap_b32, ds_storexchg_rtn_b32}, Count},
    {AtomicSwap, 2, {flat_atomic_swap_b64, global_atomic_swap_b64, Count, buffer_atomic_swap_b64, ds_storexchg_rtn_b64}, Count},
    ROWS(AtomicCompareSwap, cmpswap, cmpstore, b),
    ROWS(AtomicAdd, add, add, u), ROWS(AtomicSub, sub, sub, u), ROWS(AtomicInc, inc, inc, u), ROWS(AtomicDec, dec, dec, u),
    ROWS(AtomicSMin, min, min, i), ROWS(AtomicSMax, max, max, i), ROWS(AtomicUMin, min, min, u), ROWS(AtomicUMax, max, max, u),
    {AtomicAnd, 1, {flat_atomic_and_b32, global_atomic_and_b32, Count, buffer_atomic_and_b32, ds_and_rtn_b32}, ds_and_b32},
    {AtomicAnd, 2, {flat_atomic_and_b64, global_atomic_and_b64, Count, buffer_atomic_and_b64, ds_and_rtn_b64}, ds_and_b64},
    {AtomicOr, 1, {flat_atomic_or_b32, global_atomic_or_b32, Count, buffer_atomic_or_b32, ds_or_rtn_b32}, ds_or_b32},
    {AtomicOr, 2, {flat_atomic_or_b64, global_atomic_or_b64, Count, buffer_atomic_or_b64, ds_or_rtn_b64}, ds_or_b64},
    {AtomicXor, 1, {flat_atomic_xor_b32, global_atomic_xor_b32, Count, buffer_atomic_xor_b32, ds_xor_rtn_b32}, ds_xor_b32},
    {AtomicXor, 2, {flat_atomic_xor_b64, global_atomic_xor_b64, Count, buffer_atomic_xor_b64, ds_xor_rtn_b64}, ds_xor_b64},
    ROW(AtomicFAdd, 1, add, add, f32), ROW(AtomicFMin, 1, min, min, f32), ROW(AtomicFMax, 1, max, max, f32),
    {AtomicFMin, 2, {Count, Count, Count, Count, ds_min_rtn_f64}, ds_min_f64},
    {AtomicFMax, 2, {Count, Count, Count, Count, ds_max_rtn_f64}, ds_max_f64},
};
#undef ROWS
#undef ROW
// clang-format on

void addTuple(Slots& slots, std::span<const Value> values, bool tied = false) {
  for (unsigned i = 0; i < values.size(); ++i) {
    slots.push_back(values[i].plain());
    slots.back().joined = i != 0;
    slots.back().tied = tied;
  }
  if (values.empty())
    slots.emplace_back();
}

Slots tupleOf(std::span<const Value> values) {
  Slots slots;
  if (!values.empty())
    addTuple(slots, values);
  return slots;
}

/// A vector memory instruction's operands but for its data, which goes between the two.
struct Address {
  Slots before, after;
};

Address bufferAddress(Inst& inst) {
  const Value index = inst.operand(buffer::kIndex), offset = inst.operand(buffer::kOffset);
  inst.mods.idxen = index.present();
  inst.mods.offen = !offset.isConstant(0);
  Address address;
  addTuple(address.before, inst.operands().subspan(index.present() ? buffer::kIndex : buffer::kOffset,
                                                   inst.mods.idxen + inst.mods.offen));
  addTuple(address.after, inst.operands().first(buffer::kIndex));
  address.after.push_back(inst.operand(buffer::kScalarOffset));
  return address;
}

Address addressOf(const Selection& s, Inst& inst) {
  const Space space = inst.access.space;
  if (space == Space::Buffer)
    return bufferAddress(inst);
  const std::span<const Value> base = inst.operands().first(inst.operand(address::kBaseHi).present() ? 2 : 1);
  const Value offset = inst.operand(address::kOffset);
  Address address;
  if (space == Space::Flat || space == Space::Lds || s.isVgpr(base.front()) || s.isVgpr(base.back())) {
    addTuple(address.before, base);
    address.after.emplace_back();
  } else if (space == Space::Scratch) {
    address.before.push_back(offset);
    address.after.push_back(base[0].isConstant(0) && inst.mods.imm >= 0 ? Value{} : base[0].plain());
  } else {
    address.before.push_back(offset.present() ? offset : imm(0));
    addTuple(address.after, base);
  }
  return address;
}

/// Source: AMDGPUUsage, "Memory Model GFX10-GFX11".
void setCacheBits(const Target& target, Inst& inst) {
  const MemoryAccess access = inst.access;
  if (access.space == Space::Lds || isAtomic(inst.op))
    return;
  const bool loads = inst.op == Load, streams = access.nontemporal && access.isPlain();
  // The waves of a work-group may be on two compute units, each with its own first cache.
  const bool pastFirstCache = access.scope >= (target.has(Feature::CuMode) ? Scope::Agent : Scope::Workgroup);
  inst.mods.glc |= loads ? access.isVolatile || pastFirstCache : streams;
  inst.mods.slc |= streams;
  inst.mods.dlc |= streams || access.isVolatile;
}

void finishAccess(Selection& s, Inst& inst, Op op, std::span<const Value> results, std::span<const Value> data,
                  bool tied = false) {
  setCacheBits(s.fn.target, inst);
  auto [operands, after] = addressOf(s, inst);
  if (inst.op == AtomicCompareSwap && inst.access.space == Space::Lds) {
    addTuple(operands, data.first(data.size() / 2));
    addTuple(operands, data.last(data.size() / 2));
  } else {
    addTuple(operands, data, tied);
    operands.append(after);
  }
  if (tied && data.size() > results.size())
    for (Value& slot : std::span(operands).subspan(operands.size() - after.size() - (data.size() - results.size())))
      slot.tied = false;
  s.finish(inst, op, tupleOf(results), operands);
}

/// The results of a load that remain after dropping unused dwords from its ends.
std::span<const Value> trim(const Selection& s, Inst& inst) {
  const std::span<const Value> all = inst.results();
  if (all.size() == 1 || !inst.access.isPlain())
    return all;
  const bool scalar = inst.has(flag::Scalar);
  unsigned first = 0, end = all.size();
  while (!s.isUsed(all[first]))
    ++first;
  while (!s.isUsed(all[end - 1]))
    --end;
  const unsigned rounded = std::bit_ceil(end - first), count = scalar ? rounded : end - first;
  first = std::min<unsigned>(first, all.size() - count);
  if (!(scalar ? kScalarOffsets : vectorOffsets(inst.access.space)).has(inst.mods.imm + 4 * static_cast<int>(first)) ||
      (inst.access.space == Space::Lds && first % rounded != 0))
    return all;
  inst.mods.imm += 4 * static_cast<int>(first);
  inst.access.bytes = 4 * count;
  inst.access.alignmentLog2 = std::countr_zero(inst.access.alignment() | 4 * first);
  return all.subspan(first, count);
}

void selectScalarLoad(Selection& s, Inst& inst, std::span<const Value> results) {
  const bool isBuffer = inst.access.space == Space::Buffer;
  const Value offset = inst.operand(isBuffer ? +buffer::kScalarOffset : +address::kOffset);
  Slots operands = tupleOf(inst.operands().first(isBuffer ? 4 : 2));
  const bool folds =
      offset.isConstant() && offset.bits() % 4 == 0 && kScalarOffsets.has(int64_t{offset.bits()} + inst.mods.imm);
  inst.mods.imm += folds ? static_cast<int32_t>(offset.bits()) : 0;
  operands.push_back(folds ? Value{} : offset);
  s.finish(inst, (isBuffer ? kScalarBufferLoads : kScalarLoads)[std::countr_zero(results.size())], tupleOf(results),
           operands);
}

void selectNarrowLoad(Selection& s, Inst& inst) {
  const unsigned kind = 2 * (inst.access.bytes - 1) + inst.access.signExtend;
  const auto found = s.halfLoads.find(inst.result().id());
  if (found == s.halfLoads.end())
    return finishAccess(s, inst, kNarrowLoads[0][kind][inst.access.space], inst.results(), {});
  const Selection::HalfLoad half = found->second;
  finishAccess(s, inst, kNarrowLoads[1 + half.high][kind][inst.access.space], inst.results(), {&half.other, 1}, true);
  s.uses.release(half.other);
}

/// Where the bytes of a narrow store come from, without masks and extensions that they do not need.
Half storedHalf(const Selection& s, Value data, unsigned bytes) {
  const Inst* def = s.visible(data);
  const std::optional<Field> field = def != nullptr && def->type == Type::I32 ? fieldOf(*def) : std::nullopt;
  if (field && field->offset % 16 == 0 && field->width >= 8 * bytes)
    return {field->source, field->offset == 16};
  return {data.plain()};
}

} // namespace

void selectLoad(Selection& s, Inst& inst) {
  if (inst.access.bytes < 4)
    return selectNarrowLoad(s, inst);
  const std::span<const Value> results = trim(s, inst);
  if (inst.has(flag::Scalar))
    selectScalarLoad(s, inst, results);
  else
    finishAccess(s, inst, kLoads[results.size() - 1][inst.access.space], results, {});
}

void selectStore(Selection& s, Inst& inst) {
  const unsigned bytes = inst.access.bytes;
  if (bytes >= 4)
    return finishAccess(s, inst, kStores[bytes / 4 - 1][inst.access.space], {}, inst.data());
  const Half half = storedHalf(s, inst.data()[0], bytes);
  finishAccess(s, inst, kNarrowStores[half.high][bytes - 1][inst.access.space], {}, {&half.dword, 1});
}

void selectAtomic(Selection& s, Inst& inst) {
  const Space space = inst.access.space;
  const AtomicRow* row = std::ranges::find_if(
      kAtomics, [&](const AtomicRow& row) { return row.op == inst.op && row.dwords == slotsOf(inst.type); });
  if (row == std::end(kAtomics) || row->returning[space] == Count)
    unsupported("the atomic operation " + std::string(nameOf(inst.op)) + " of this size in this address space");
  const bool isLds = space == Space::Lds;
  const bool returns = (isLds && row->ldsWithoutResult == Count) ||
                       std::ranges::any_of(inst.results(), [&](Value result) { return s.isUsed(result); });
  finishAccess(s, inst, isLds && !returns ? row->ldsWithoutResult : row->returning[space],
               inst.results().first(returns ? inst.numResults : 0), inst.data(), returns && space == Space::Buffer);
}

} // namespace swell::isel
