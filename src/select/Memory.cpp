// Loads, stores and atomics, whose sizes and addresses `regbank` has made legal.
#include "select/Patterns.h"

#include "analysis/Addressing.h"
#include "ir/fold/Simplifier.h"
#include "support/Error.h"

#include <algorithm>
#include <bit>

namespace swell::isel {

using namespace ir;

namespace {

using enum Op;
using Slots = llvm::SmallVector<Value, 16>;

struct ByFormat {
  Op flat, global, scratch, buffer, lds;

  Op operator[](Format format) const {
    return format == Format::Global    ? global
           : format == Format::Ds      ? lds
           : format == Format::Mubuf   ? buffer
           : format == Format::Scratch ? scratch
                                       : flat;
  }
};

// clang-format off
#define ROW(name, lds) ByFormat{flat_##name, global_##name, scratch_##name, buffer_##name, lds}
/// By dwords, less one.
constexpr ByFormat kLoads[] = {ROW(load_b32, ds_load_b32), ROW(load_b64, ds_load_b64),
                              ROW(load_b96, ds_load_b96), ROW(load_b128, ds_load_b128)};
constexpr ByFormat kStores[] = {ROW(store_b32, ds_store_b32), ROW(store_b64, ds_store_b64),
                               ROW(store_b96, ds_store_b96), ROW(store_b128, ds_store_b128)};
/// For the whole dword, the low half and the high half; then for u8, i8, u16 and i16.
constexpr ByFormat kNarrowLoads[3][4] = {
    {ROW(load_u8, ds_load_u8), ROW(load_i8, ds_load_i8), ROW(load_u16, ds_load_u16), ROW(load_i16, ds_load_i16)},
    {ROW(load_d16_u8, ds_load_u8_d16), ROW(load_d16_i8, ds_load_i8_d16),
     ROW(load_d16_b16, ds_load_u16_d16), ROW(load_d16_b16, ds_load_u16_d16)},
    {ROW(load_d16_hi_u8, ds_load_u8_d16_hi), ROW(load_d16_hi_i8, ds_load_i8_d16_hi),
     ROW(load_d16_hi_b16, ds_load_u16_d16_hi), ROW(load_d16_hi_b16, ds_load_u16_d16_hi)},
};
/// From the low half and from the high half; then by bytes, less one.
constexpr ByFormat kNarrowStores[2][2] = {
    {ROW(store_b8, ds_store_b8), ROW(store_b16, ds_store_b16)},
    {ROW(store_d16_hi_b8, ds_store_b8_d16_hi), ROW(store_d16_hi_b16, ds_store_b16_d16_hi)},
};
#undef ROW

struct ScalarLoadRow {
  uint8_t bytes;
  bool signExtend;
  Op global, buffer;
};

#define ROW(bytes, signExtend, type) {bytes, signExtend, s_load_##type, s_buffer_load_##type}
constexpr ScalarLoadRow kScalarLoads[] = {
    ROW(4, false, b32), ROW(8, false, b64), ROW(16, false, b128), ROW(32, false, b256), ROW(64, false, b512),
    ROW(12, false, b96), ROW(1, false, u8), ROW(1, true, i8), ROW(2, false, u16), ROW(2, true, i16)};
#undef ROW

struct AtomicRow {
  Op op;
  Type type;
  ByFormat returning;
  Op ldsWithoutResult;
};

#define ROW(op, type, name, ldsReturning, lds) \
    AtomicRow{op, Type::type, {flat_atomic_##name, global_atomic_##name, Count, buffer_atomic_##name, ldsReturning}, lds}
#define LIKE(op, type, name, suffix) ROW(op, type, name##_##suffix, ds_##name##_rtn_##suffix, ds_##name##_##suffix)
#define BOTH(op, name, kind, type) LIKE(op, type##32, name, kind##32), LIKE(op, type##64, name, kind##64)
/// Of the rows for an operation, the first whose instruction the target has.
constexpr AtomicRow kAtomics[] = {
    ROW(AtomicSwap, I32, swap_b32, ds_storexchg_rtn_b32, Count), ROW(AtomicSwap, I64, swap_b64, ds_storexchg_rtn_b64, Count),
    ROW(AtomicCompareSwap, I32, cmpswap_b32, ds_cmpstore_rtn_b32, ds_cmpstore_b32),
    ROW(AtomicCompareSwap, I64, cmpswap_b64, ds_cmpstore_rtn_b64, ds_cmpstore_b64),
    ROW(AtomicCompareSwap, I32, cmpswap_b32, ds_cmpst_rtn_b32, ds_cmpst_b32),
    ROW(AtomicCompareSwap, I64, cmpswap_b64, ds_cmpst_rtn_b64, ds_cmpst_b64),
    BOTH(AtomicAdd, add, u, I), BOTH(AtomicSub, sub, u, I), BOTH(AtomicInc, inc, u, I), BOTH(AtomicDec, dec, u, I),
    BOTH(AtomicSMin, min, i, I), BOTH(AtomicSMax, max, i, I), BOTH(AtomicUMin, min, u, I), BOTH(AtomicUMax, max, u, I),
    ROW(AtomicAnd, I32, and_b32, ds_and_rtn_b32, ds_and_b32), ROW(AtomicAnd, I64, and_b64, ds_and_rtn_b64, ds_and_b64),
    ROW(AtomicOr, I32, or_b32, ds_or_rtn_b32, ds_or_b32),     ROW(AtomicOr, I64, or_b64, ds_or_rtn_b64, ds_or_b64),
    ROW(AtomicXor, I32, xor_b32, ds_xor_rtn_b32, ds_xor_b32), ROW(AtomicXor, I64, xor_b64, ds_xor_rtn_b64, ds_xor_b64),
    ROW(AtomicSubSat, I32, csub_u32, ds_sub_clamp_rtn_u32, ds_sub_clamp_u32), LIKE(AtomicSubCond, I32, cond_sub, u32),
    BOTH(AtomicFAdd, add, f, F), BOTH(AtomicFMin, min, f, F), BOTH(AtomicFMax, max, f, F),
    LIKE(AtomicFAdd, V2F16, pk_add, f16), LIKE(AtomicFAdd, V2I16, pk_add, bf16),
};
#undef BOTH
#undef LIKE
#undef ROW
// clang-format on

Format formatOf(const Selection& s, const Inst& inst) { return vectorFormatFor(s.fn.target, inst.access.space); }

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

/// Scratch or global memory through a buffer instruction. The descriptor of the latter spans all memory from a scalar
/// base, or from 0.
Address addressAsBuffer(const Selection& s, Inst& inst, std::span<const Value> base, bool isInVgprs) {
  constexpr uint32_t kAllRecords = ~0U, kDwordFormat = 0xf000;
  Address address;
  if (inst.access.space == Space::Scratch) {
    inst.mods.offen = !base[0].isConstant(0);
    addTuple(address.before, base.first(inst.mods.offen));
    address.after.push_back(Value::physical(s.fn.scratchDescriptor(), 4));
  } else {
    const Value offset = inst.operand(address::kOffset);
    inst.mods.setAddr64(isInVgprs);
    inst.mods.offen = offset.present();
    addTuple(address.before, isInVgprs ? base : std::span(&offset, 1));
    addTuple(address.after, std::array{isInVgprs ? imm(0) : base[0], isInVgprs ? imm(0) : base[1], imm(kAllRecords),
                                       imm(kDwordFormat)});
  }
  address.after.push_back(imm(0));
  return address;
}

Address addressOf(const Selection& s, Inst& inst) {
  if (inst.access.space == Space::Buffer)
    return bufferAddress(inst);
  const Format format = formatOf(s, inst);
  const std::span<const Value> base = inst.operands().first(inst.operand(address::kBaseHi).present() ? 2 : 1);
  const bool isInVgprs = s.isVgpr(base.front()) || s.isVgpr(base.back());
  if (format == Format::Mubuf)
    return addressAsBuffer(s, inst, base, isInVgprs);
  const Value offset = inst.operand(address::kOffset);
  Address address;
  if (format == Format::Flat || format == Format::Ds || isInVgprs) {
    addTuple(address.before, base);
    address.after.emplace_back();
  } else if (format == Format::Scratch) {
    address.before.push_back(offset);
    address.after.push_back(base[0].isConstant(0) && inst.mods.imm >= 0 ? Value{} : base[0].plain());
  } else {
    address.before.push_back(offset.present() ? offset : imm(0));
    addTuple(address.after, base);
  }
  return address;
}

void finishAccess(Selection& s, Inst& inst, Op op, std::span<const Value> results, std::span<const Value> data,
                  bool tied = false) {
  if (!s.has(op))
    fail(std::string(s.fn.target.processor->name) + " has no instruction " + std::string(nameOf(op)));
  setCacheBits(s.fn.target, inst);
  auto [operands, after] = addressOf(s, inst);
  if (inst.op == AtomicCompareSwap && inst.access.space == Space::Lds) {
    const std::span<const Value> stored = data.first(data.size() / 2), expected = data.last(data.size() / 2);
    const bool storedFirst = s.has(ds_cmpstore_b32);
    addTuple(operands, storedFirst ? stored : expected);
    addTuple(operands, storedFirst ? expected : stored);
  } else {
    addTuple(operands, data, tied);
    operands.append(after);
  }
  if (tied && data.size() > results.size())
    for (Value& slot : std::span(operands).subspan(operands.size() - after.size() - (data.size() - results.size())))
      slot.tied = false;
  if (inst.mods.gds)
    s.emit({s_mov_b32, {imm(s.fn.gdsBytes)}}, {Value::physical(reg::kM0)});
  Inst& access = s.finish(inst, op, tupleOf(results), operands);
  if (access.mods.gds)
    access.flags |= flag::Glued;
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
  const unsigned rounded = std::bit_ceil(end - first);
  const bool exists = end - first == 3 && s.has(scalar ? s_load_b96 : ds_load_b96);
  const unsigned count = exists ? 3 : rounded;
  first = std::min<unsigned>(first, all.size() - count);
  const Value offset = inst.operand(inst.access.space == Space::Buffer ? +buffer::kScalarOffset : +address::kOffset);
  const ImmediateRange range = !scalar                                                   ? vectorOffsetsOf(s.fn, inst)
                               : offset.present() && !addsBothScalarOffsets(s.fn.target) ? ImmediateRange{0, 0}
                                                                                         : scalarOffsetsOf(s.fn.target);
  const bool staysAligned = inst.access.space == Space::Lds ||
                            (inst.access.space == Space::Flat && s.fn.target.has(Feature::LdsMisalignedBug));
  if (!range.has(inst.mods.imm + 4 * static_cast<int>(first)) || (staysAligned && first % rounded != 0))
    return all;
  inst.mods.imm += 4 * static_cast<int>(first);
  inst.access.bytes = 4 * count;
  inst.access.alignmentLog2 = std::countr_zero(inst.access.alignment() | 4 * first);
  return all.subspan(first, count);
}

void selectScalarLoad(Selection& s, Inst& inst, std::span<const Value> results) {
  const MemoryAccess access = inst.access;
  const bool isBuffer = access.space == Space::Buffer;
  const Value offset = inst.operand(isBuffer ? +buffer::kScalarOffset : +address::kOffset);
  Slots operands = tupleOf(inst.operands().first(isBuffer ? 4 : 2));
  const bool folds = offset.isConstant() && offset.bits() % 4 == 0 &&
                     scalarOffsetsOf(s.fn.target).has(int64_t{offset.bits()} + inst.mods.imm);
  inst.mods.imm += folds ? static_cast<int32_t>(offset.bits()) : 0;
  operands.push_back(folds ? Value{} : offset);
  const ScalarLoadRow& row = *std::ranges::find_if(kScalarLoads, [&](const ScalarLoadRow& row) {
    return row.bytes == access.bytes && (row.signExtend == access.signExtend || access.bytes >= 4);
  });
  s.finish(inst, isBuffer ? row.buffer : row.global, tupleOf(results), operands);
}

void selectNarrowLoad(Selection& s, Inst& inst) {
  const unsigned kind = 2 * (inst.access.bytes - 1) + inst.access.signExtend;
  const auto found = s.halfLoads.find(inst.result().id());
  if (found == s.halfLoads.end())
    return finishAccess(s, inst, kNarrowLoads[0][kind][formatOf(s, inst)], inst.results(), {});
  const Selection::HalfLoad half = found->second;
  finishAccess(s, inst, kNarrowLoads[1 + half.high][kind][formatOf(s, inst)], inst.results(), {&half.other, 1}, true);
  s.uses.release(half.other);
}

/// Where the bytes of a narrow store come from, without masks and extensions that they do not need.
Half storedHalf(const Selection& s, Value data, unsigned bytes) {
  const Inst* def = s.visible(data);
  const std::optional<Field> field = def != nullptr && def->type == Type::I32 ? fieldOf(*def) : std::nullopt;
  if (field && (field->offset == 0 || (field->offset == 16 && s.has(ds_store_b16_d16_hi))) && field->width >= 8 * bytes)
    return {field->source, field->offset == 16};
  return {data.plain()};
}

} // namespace

void selectLoad(Selection& s, Inst& inst) {
  const std::span<const Value> results = trim(s, inst);
  if (inst.has(flag::Scalar))
    selectScalarLoad(s, inst, results);
  else if (inst.access.bytes < 4)
    selectNarrowLoad(s, inst);
  else
    finishAccess(s, inst, kLoads[results.size() - 1][formatOf(s, inst)], results, {});
}

void selectStore(Selection& s, Inst& inst) {
  const unsigned bytes = inst.access.bytes;
  if (bytes >= 4)
    return finishAccess(s, inst, kStores[bytes / 4 - 1][formatOf(s, inst)], {}, inst.data());
  const Half half = storedHalf(s, inst.data()[0], bytes);
  finishAccess(s, inst, kNarrowStores[half.high][bytes - 1][formatOf(s, inst)], {}, {&half.dword, 1});
}

void selectAtomic(Selection& s, Inst& inst) {
  const Format format = formatOf(s, inst);
  const AtomicRow* row = std::ranges::find_if(kAtomics, [&](const AtomicRow& row) {
    return row.op == inst.op &&
           (inst.op == AtomicFAdd ? row.type == inst.type : slotsOf(row.type) == slotsOf(inst.type)) &&
           row.returning[format] != Count && s.has(row.returning[format]);
  });
  if (row == std::end(kAtomics))
    unsupported("the atomic operation " + std::string(nameOf(inst.op)) + " of this type in this address space");
  const bool isLds = format == Format::Ds;
  const bool mustReturn = isLds ? row->ldsWithoutResult == Count : inst.op == AtomicSubSat || inst.op == AtomicSubCond;
  const bool returns =
      mustReturn || std::ranges::any_of(inst.results(), [&](Value result) { return s.isUsed(result); });
  finishAccess(s, inst, isLds && !returns ? row->ldsWithoutResult : row->returning[format],
               inst.results().first(returns ? inst.numResults : 0), inst.data(), returns && format == Format::Mubuf);
}

} // namespace swell::isel
