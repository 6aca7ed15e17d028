#include "flow/MaskCode.h"

namespace swell::flow {

using namespace ir;

struct MaskCode::Ops {
  Op move, both, either, firstOnly, saveAndKeep, saveAndDrop;
};

const MaskCode::Ops& MaskCode::ops() const {
  static constexpr Ops kByWaveSize[] = {
      {Op::s_mov_b32, Op::s_and_b32, Op::s_or_b32, Op::s_and_not1_b32, Op::s_and_saveexec_b32,
       Op::s_and_not0_saveexec_b32},
      {Op::s_mov_b64, Op::s_and_b64, Op::s_or_b64, Op::s_and_not1_b64, Op::s_and_saveexec_b64,
       Op::s_and_not0_saveexec_b64},
  };
  return kByWaveSize[fn_.target.maskDwords() - 1];
}

Value MaskCode::emit(Op op, Value result, std::initializer_list<Value> operands) {
  fn_.append(block_, fn_.create(op, {result}, operands));
  return result;
}

void MaskCode::update(Op op, Value mask, Value operand) {
  Value old = mask;
  old.tied = true;
  emit(op, mask, {old, operand});
}

bool MaskCode::isZeroInInactiveLanes(Value mask) const {
  const Inst* def = fn_.defOf(mask);
  return def != nullptr && def->block == block_ && def->isMachine() && def->info().format == Format::Vopc;
}

/// Defines `result` if it is present, and otherwise emits as little as it can.
Value MaskCode::intersect(Lanes lanes, Value value, Value result) {
  const bool everyLane = value == Value::boolean(true);
  const auto into = [&](bool last) { return last && result.present() ? result : temporary(); };
  Value mask = fn_.exec();
  if (lanes.condition.present() && !lanes.negated && isZeroInInactiveLanes(lanes.condition))
    mask = lanes.condition;
  else if (lanes.condition.present())
    mask = emit(lanes.negated ? ops().firstOnly : ops().both, into(everyLane), {mask, lanes.condition});

  if (!everyLane)
    mask = mask == fn_.exec() && isZeroInInactiveLanes(value) ? value : emit(ops().both, into(true), {mask, value});
  if (!result.present() || mask == result)
    return mask;
  return emit(mask.isTemp() ? Op::Copy : ops().move, result, {mask});
}

void MaskCode::clear(Value mask) { emit(ops().move, mask, {Value::boolean(false)}); }

void MaskCode::collect(Value mask, bool first, Lanes lanes, Value value) {
  if (value.isUndef() || value == Value::boolean(false)) {
    if (first)
      clear(mask);
  } else if (first) {
    intersect(lanes, value, mask);
  } else {
    update(ops().either, mask, intersect(lanes, value, {}));
  }
}

void MaskCode::merge(Value mask, Value value) {
  update(ops().firstOnly, mask, fn_.exec());
  collect(mask, false, {}, value);
}

void MaskCode::setExec(Value mask) { emit(ops().move, fn_.exec(), {mask}); }

void MaskCode::narrowExec(Lanes lanes, Value saved) {
  const Op saveAndNarrow = lanes.negated ? ops().saveAndDrop : ops().saveAndKeep;
  if (saved.present() && hasInstruction(fn_.target, toOpcode(saveAndNarrow))) {
    emit(saveAndNarrow, saved, {lanes.condition});
    return;
  }
  if (saved.present())
    emit(ops().move, saved, {fn_.exec()});
  emit(lanes.negated ? ops().firstOnly : ops().both, fn_.exec(), {fn_.exec(), lanes.condition});
}

} // namespace swell::flow
