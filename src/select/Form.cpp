#include "select/Form.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

namespace {

unsigned swapLowBits(unsigned bits) { return (bits & ~3U) | (bits & 1) << 1 | (bits >> 1 & 1); }

/// One slot holds a double's high half, or an integer's low half.
bool fitsOneSlot(uint64_t bits, DataType type) {
  return type == DataType::F64 ? static_cast<uint32_t>(bits) == 0
                               : static_cast<int64_t>(bits) == static_cast<int32_t>(bits);
}

} // namespace

void Form::commute() {
  op = toOp(info().swapped);
  std::swap(sources[0], sources[1]);
  mods.neg = swapLowBits(mods.neg);
  mods.abs = swapLowBits(mods.abs);
  mods.opSel = swapLowBits(mods.opSel);
  mods.opSelHi = swapLowBits(mods.opSelHi);
}

llvm::SmallVector<Value, 2 * Form::kMaxSources> Form::slots() const {
  llvm::SmallVector<Value, 2 * kMaxSources> all;
  for (const Source& source : std::span(sources).first(count)) {
    all.push_back(source.lo);
    if (source.isPair()) {
      all.push_back(source.hi);
      all.back().joined = true;
    }
  }
  return all;
}

bool isMixedPrecision(Op op) {
  return op == Op::v_fma_mix_f32 || op == Op::v_fma_mixlo_f16 || op == Op::v_fma_mixhi_f16;
}

ConstantBus::ConstantBus(const Function& fn, Op op, bool takesLiteral)
    : fn_(fn), free_(infoOf(toOpcode(op)).isValu() ? constantBusLimit(fn.target, toOpcode(op)) : Form::kMaxSources),
      takesLiteral_(takesLiteral) {}

bool ConstantBus::admit(Source source, DataType type) {
  if (fn_.bankOf(source.lo) == Bank::Vgpr || fn_.bankOf(source.hi) == Bank::Vgpr ||
      (source.lo.isUndef() && !source.hi.isTemp()))
    return true;
  if (source.isPair() && source.isConstant()) {
    const uint64_t bits = Pair{source.lo, source.hi}.bits();
    return fitsOneSlot(bits, type) && admitConstant(bits, type);
  }
  if (source.isConstant())
    return admitConstant(type == DataType::F64 ? uint64_t{source.lo.bits()} << 32
                                               : static_cast<uint64_t>(static_cast<int32_t>(source.lo.bits())),
                         type);
  return admitRegister(source);
}

bool ConstantBus::admitRegister(Source source) {
  if (std::find(registers_.begin(), registers_.begin() + numRegisters_, source) != registers_.begin() + numRegisters_)
    return true;
  if (!takeSlot())
    return false;
  registers_[numRegisters_++] = source;
  return true;
}

bool ConstantBus::admitConstant(uint64_t bits, DataType type) {
  if (inlineConstantCode(fn_.target, bits, type))
    return true;
  const std::optional<uint32_t> literal = literalFor(bits, type);
  if (!literal || !takesLiteral_)
    return false;
  if (literal_)
    return literal_ == literal;
  if (!takeSlot())
    return false;
  literal_ = literal;
  return true;
}

bool isEncodable(const Function& fn, const Form& form) {
  const InstructionInfo& info = form.info();
  ConstantBus bus(fn, form.op, !isMixedPrecision(form.op));
  for (unsigned i = 0; i < info.numSources; ++i)
    if (!bus.admit(form.sources[i], info.source(i).type))
      return false;
  return hasInstruction(fn.target, toOpcode(form.op));
}

} // namespace swell::isel
