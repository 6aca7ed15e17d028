// What a vector instruction can do to its sources for free: change their signs, pick their halves, and take them from
// other lanes.
#include "select/Patterns.h"

#include "ir/fold/Expression.h"
#include "mc/Immediates.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

namespace {

/// How many sign operations one source may absorb.
constexpr unsigned kMaxSigns = 3;
constexpr unsigned kAllLaneGroups = 0xf;

/// Whether an operation changes only a float's sign, and how.
Op signOperationOf(const Inst& def, DataType type) {
  const bool narrow = type == DataType::F16;
  if (def.op == Op::FNeg || def.op == Op::FAbs)
    return (def.type == Type::F32) != narrow ? def.op : Op::Count;
  if (narrow || def.type != Type::I32)
    return Op::Count;
  if (def.op == Op::Xor && def.operand(1).isConstant(0x80000000))
    return Op::FNeg;
  return def.op == Op::And && def.operand(1).isConstant(0x7fffffff) ? Op::FAbs : Op::Count;
}

/// Takes FNegs of both halves off a value, and returns whether they were odd in number.
bool peelPackedNegation(const Selection& s, Value& value) {
  const Inst* def = s.visible(value, Op::FNeg);
  if (def == nullptr || def->type != Type::V2F16)
    return false;
  value.set(def->operand(0));
  return true;
}

/// In a packed instruction `abs` negates high halves, and `opSelHi` says where the high half of a source comes from.
void foldPacked(const Selection& s, Form& form, unsigned index, DataType type) {
  Value& value = form.sources[index].lo;
  const unsigned bit = 1U << index;
  form.mods.opSelHi |= bit;
  if (type == DataType::V2F16 && peelPackedNegation(s, value)) {
    form.mods.neg ^= bit;
    form.mods.abs ^= bit;
  }
  if (value.isConstant() && value.bits() >> 16 == (value.bits() & 0xffff)) {
    const uint32_t half = type == DataType::V2I16 ? static_cast<int16_t>(value.bits()) : value.bits() & 0xffff;
    if (inlineConstantCode(s.fn.target, half, type)) {
      value.set(imm(half));
      form.mods.opSelHi &= ~bit;
    }
  } else if (const Inst* pack = s.visible(value, Op::Pack)) {
    const Half low = halfOf(s, pack->operand(0)), high = halfOf(s, pack->operand(1));
    if (high.dword.isTemp() && (low.dword == high.dword || low.dword.isUndef())) {
      value.set(high.dword);
      form.mods.opSel |= low.high ? bit : 0;
      form.mods.opSelHi &= high.high ? ~0U : ~bit;
    }
  }
}

void foldHalf(const Selection& s, Form& form, unsigned index, DataType type) {
  Value& value = form.sources[index].lo;
  const unsigned bit = 1U << index;
  const Half half = halfOf(s, value);
  if (!s.isVgpr(half.dword) || (half.high && !s.takes(form, trait::OpSel)))
    return;
  value.set(half.dword);
  form.mods.opSel |= half.high ? bit : 0;
  if (type == DataType::F16 && form.info().has(trait::SourceModifiers) && (form.mods.abs & bit) == 0 &&
      peelPackedNegation(s, value))
    form.mods.neg ^= bit;
}

/// The x for which op(x, y) is y, where lanes that a DPP move leaves alone can simply keep y.
bool isIdentity(Op op, uint32_t bits) {
  constexpr std::pair<Op, uint32_t> kIdentities[] = {
      {Op::v_add_nc_u32, 0}, {Op::v_add_co_u32, 0},      {Op::v_or_b32, 0},
      {Op::v_xor_b32, 0},    {Op::v_max_u32, 0},         {Op::v_and_b32, ~0U},
      {Op::v_min_u32, ~0U},  {Op::v_min_i32, INT32_MAX}, {Op::v_max_i32, 0x80000000},
  };
  return std::ranges::find(kIdentities, std::pair(op, bits)) != std::end(kIdentities);
}

const Inst* dppMoveOf(const Selection& s, Value value) {
  const Inst* def = s.visible(value, Op::v_mov_b32);
  return def != nullptr && def->mods.dpp != mc::Dpp::None && def->mods.dpp != mc::Dpp::Sdwa &&
                 !def->mods.fetchInactive && def->block == s.block && s.uses.count(value) == 1 &&
                 s.isVgpr(def->operand(0))
             ? def
             : nullptr;
}

/// What SDWA can extract for a source of this type.
std::optional<Field> selectableFieldOf(const Selection& s, Value value, DataType type) {
  const Inst* def = s.nearby(value);
  if (def == nullptr || def->type != Type::I32 || (type != DataType::B32 && !is16Bit(type)))
    return std::nullopt;
  std::optional<Field> field = fieldOf(*def);
  if (!field || !s.isVgpr(field->source) || (field->width != 8 && field->width != 16) ||
      field->offset % field->width != 0)
    return std::nullopt;
  if (is16Bit(type) && field->width == 16)
    field->isSigned = false;
  else if (type != DataType::B32 && type != DataType::B16)
    return std::nullopt;
  return field;
}

} // namespace

bool takesSdwa(const Selection& s, const Form& form) {
  if (!s.takes(form, trait::Sdwa) || form.mods.dpp != mc::Dpp::None || form.count > 2 || form.mods.opSel != 0)
    return false;
  if (s.fn.target.has(Feature::SdwaScalars))
    return isEncodable(s.fn, form);
  // A constant's copy in a VGPR costs what is saved, and can be shared.
  return form.mods.omod == 0 &&
         std::all_of(form.sources.begin(), form.sources.begin() + form.count,
                     [&](const Source& source) { return s.isVgpr(source.lo) || source.isConstant(); });
}

void foldFields(const Selection& s, Form& form) {
  using namespace mc::sdwa;
  if (!takesSdwa(s, form))
    return;
  unsigned control = kWhole;
  for (unsigned i = 0; i < form.count; ++i) {
    if (const std::optional<Field> field = selectableFieldOf(s, form.sources[i].lo, form.info().source(i).type)) {
      form.sources[i] = field->source;
      control = kSource[i].with(control, (field->width == 8 ? Byte0 : Word0) + field->offset / field->width);
      control = kSignExtend[i].with(control, field->isSigned);
    }
  }
  if (control != kWhole) {
    form.mods.dpp = mc::Dpp::Sdwa;
    form.mods.imm = static_cast<int32_t>(control);
  }
}

void foldSigns(const Selection& s, Form& form, unsigned index, DataType type) {
  Value& value = form.sources[index].top();
  const unsigned bit = 1U << index;
  for (unsigned step = 0; step < kMaxSigns; ++step) {
    const Inst* def = s.visible(value);
    const Op sign = def != nullptr ? signOperationOf(*def, type) : Op::Count;
    if (sign == Op::Count || (sign == Op::FAbs && !form.info().has(trait::SourceModifiers)))
      return;
    if (sign == Op::FAbs)
      form.mods.abs |= bit;
    else if ((form.mods.abs & bit) == 0)
      form.mods.neg ^= bit;
    value.set(def->operand(0));
  }
}

void foldSourceModifiers(const Selection& s, Form& form) {
  const InstructionInfo& info = form.info();
  if (!info.has(trait::SourceModifiers | trait::NegOnly | trait::OpSel) || info.has(trait::ShortOnly))
    return;
  const bool packed = info.format == Format::Vop3p;
  if (packed && (!s.takes(form, trait::OpSel) || info.source(0).type == DataType::F32 || form.mods.opSel != 0 ||
                 (form.mods.opSelHi != 0 && form.mods.opSelHi != 7)))
    return;
  if (packed)
    form.mods.opSelHi = 7;
  for (unsigned i = 0; i < std::min<unsigned>(info.numSources, 3); ++i) {
    const DataType type = info.source(i).type;
    if (packed) {
      foldPacked(s, form, i, type);
    } else if (info.source(i).operandClass == OperandClass::VectorSource && (form.mods.opSel >> i & 1) == 0) {
      if ((type == DataType::F32 || type == DataType::F64 || type == DataType::F16) &&
          info.has(trait::SourceModifiers | trait::NegOnly))
        foldSigns(s, form, i, type);
      if (is16Bit(type) && info.has(trait::OpSel))
        foldHalf(s, form, i, type);
    }
  }
}

/// The move must be in the same block, where the same lanes are active.
void foldDpp(const Selection& s, Form& form) {
  const InstructionInfo& info = form.info();
  if (!info.has(trait::Dpp) || form.count == 0 || !s.takes(form, trait::Dpp))
    return;
  const bool second = dppMoveOf(s, form.sources[0].lo) == nullptr;
  const Inst* move = second && !info.has(trait::Commutes) ? nullptr : dppMoveOf(s, form.sources[second].lo);
  if (move == nullptr || form.mods.dpp != mc::Dpp::None || form.count != info.numSources || form.op == Op::v_mov_b32 ||
      info.has(trait::TiedAccumulator | trait::OpSel) || info.format == Format::Vop3p)
    return;
  for (unsigned i = 0; i < form.count; ++i)
    if (info.source(i).operandClass != OperandClass::LaneMask && !s.isVgpr(form.sources[i].lo))
      return;

  const bool hasLongForm = infoOf(s.fn.target, Opcode::v_fma_f32).has(trait::Dpp);
  if (!hasLongForm && (form.count > 2 || form.mods.clamp || form.mods.omod != 0 ||
                       ((form.mods.neg | form.mods.abs) != 0 && move->mods.dpp == mc::Dpp::Lanes8)))
    return;

  const Value old = move->numOperands > 1 ? move->operand(1) : Value::undef();
  const bool allLanes = move->mods.dpp == mc::Dpp::Lanes8 ||
                        (move->mods.rowMask == kAllLaneGroups && move->mods.bankMask == kAllLaneGroups);
  const bool writesAll =
      allLanes && (move->mods.dpp == mc::Dpp::Lanes8 || move->mods.boundCtrl || old.isUndef() || old.isConstant(0));
  if (!writesAll && !(old.isConstant() && isIdentity(form.op, old.bits()) && !form.mods.clamp))
    return;
  if (second)
    form.commute();
  form.sources[0] = move->operand(0);
  form.mods.dpp = move->mods.dpp;
  form.mods.imm = move->mods.imm;
  form.mods.rowMask = move->mods.rowMask;
  form.mods.bankMask = move->mods.bankMask;
  form.mods.boundCtrl = move->mods.dpp == mc::Dpp::Row16 && (writesAll || move->mods.boundCtrl);
  if (!writesAll)
    form.addOld(form.sources[1].lo);
}

} // namespace swell::isel
