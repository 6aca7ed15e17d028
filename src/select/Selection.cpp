#include "select/Selection.h"

#include "select/Patterns.h"

#include <algorithm>

namespace swell::isel {

using namespace ir;

Value Selection::complementOf(Value value) const {
  const Inst* def = visible(value, Op::Xor);
  return def != nullptr && def->operand(1).isConstant(~0U) ? def->operand(0) : Value{};
}

Value Selection::newValue(Bank bank, Value like) {
  const Value value = fn.addValue(bank);
  fn.info(value).divergent = fn.isDivergent(like);
  uses.grow();
  return value;
}

void Selection::addUnusedResult(Slots& slots, const OperandInfo& def) {
  const unsigned dwords = def.dwords != 0 ? def.dwords : fn.target.maskDwords();
  if (fn.target.has(Feature::NullRegister))
    slots.push_back(Value::physical(reg::kNull, dwords));
  else
    slots.push_back(newValue(dwords == fn.target.maskDwords() ? Bank::Mask : Bank::Sgpr));
}

Selection::Slots Selection::resultsOf(const Form& form, std::span<const Value> given) {
  const InstructionInfo& info = form.info();
  Slots slots;
  for (unsigned def = 0; def < info.numDefs; ++def) {
    const unsigned first = slots.size();
    const unsigned dwords = info.def(def).dwords != 0 ? info.def(def).dwords : fn.target.maskDwords();
    if (first >= given.size() || !given[first].present()) {
      addUnusedResult(slots, info.def(def));
      continue;
    }
    slots.push_back(given[first].plain());
    if (!given[first].isTemp() || fn.bankOf(given[first]) == Bank::Mask)
      continue;
    for (unsigned i = first + 1; i < first + dwords; ++i) {
      slots.push_back(i < given.size() ? given[i].plain() : newValue(fn.bankOf(given[first]), given[first]));
      slots.back().joined = true;
    }
  }
  return slots;
}

void Selection::place(Inst& inst) {
  inst.block = block;
  inst.location = location;
  if (inst.isMachine()) {
    inst.type = Type::None;
    inst.flags = inst.info().has(trait::ReadsScc | trait::ReadsM0) ? flag::Glued : 0;
  }
  out.push_back(&inst);
}

Inst& Selection::emit(const Form& form, std::initializer_list<Value> results) {
  if (!has(form.op))
    return emit(substitute(*this, form, results.size() != 0 ? *results.begin() : Value{}), results);
  Inst& inst = fn.create(form.op, resultsOf(form, results), form.slots());
  inst.mods = form.mods;
  for (const Value& operand : inst.operands())
    uses.retain(operand);
  place(inst);
  return inst;
}

Value Selection::compute(const Form& form, Value like) {
  const OperandClass kind = form.info().def(0).operandClass;
  const Value result = newValue(kind == OperandClass::Vgpr   ? Bank::Vgpr
                                : kind == OperandClass::Sgpr ? Bank::Sgpr
                                                             : Bank::Mask,
                                like);
  emit(form, {result});
  return result;
}

void Selection::drop(Inst& inst) {
  for (const Value& operand : inst.operands())
    uses.release(operand);
}

void Selection::forward(Inst& inst, Value with) {
  uses.retain(with, uses.count(inst.result()));
  replacements.add(inst.result(), with);
  drop(inst);
}

Inst& Selection::finish(Inst& inst, const Form& form) {
  if (!has(form.op))
    return finish(inst, substitute(*this, form, inst.result()));
  Inst& selected = finish(inst, form.op, resultsOf(form, inst.results()), form.slots());
  selected.mods = form.mods;
  return selected;
}

/// The spans may not be parts of `inst`, whose memory is reused if the slots fit.
Inst& Selection::finish(Inst& inst, Op op, std::span<const Value> results, std::span<const Value> operands) {
  for (const Value& operand : operands)
    uses.retain(operand);
  drop(inst);
  Inst& selected =
      results.size() + operands.size() <= inst.slots().size() ? inst : fn.create(op, results.size(), operands.size());
  selected.op = op;
  selected.numResults = results.size();
  selected.numOperands = operands.size();
  selected.mods = inst.mods;
  selected.access = inst.access;
  for (unsigned i = 0; i < results.size(); ++i)
    fn.define(selected, i, results[i]);
  std::ranges::copy(operands, selected.operands().begin());
  place(selected);
  return selected;
}

} // namespace swell::isel
