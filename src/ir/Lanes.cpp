#include "ir/Lanes.h"

#include <algorithm>

namespace swell::ir {
namespace {

bool isWave64(const Builder& builder) { return builder.function().target.waveSize == 64; }
Type ballotType(const Builder& builder) { return isWave64(builder) ? Type::I64 : Type::I32; }

Tuple resultsOf(const Inst& inst) { return inst.numResults == 2 ? Tuple(inst.resultPair()) : Tuple(inst.result()); }

} // namespace

Tuple ballot(Builder& builder, Value condition) {
  return resultsOf(builder.emit(Op::Ballot, ballotType(builder), slotsOf(ballotType(builder)), {condition}));
}

Value inverseBallot(Builder& builder, const Tuple& lanes) {
  return builder.emit(Op::InverseBallot, ballotType(builder), 1, std::span<const Value>(lanes)).result();
}

Value anyInQuad(Builder& builder, Value condition) {
  const Op widen = isWave64(builder) ? Op::s_wqm_b64 : Op::s_wqm_b32;
  return inverseBallot(builder, resultsOf(builder.machine(widen, {ballot(builder, condition)})));
}

Value firstLaneWhere(Builder& builder, Value condition) {
  return builder.machine(isWave64(builder) ? Op::s_ctz_i32_b64 : Op::s_ctz_i32_b32, {ballot(builder, condition)})
      .result();
}

bool readsAttribute(const Function& fn, const Inst& inst) {
  return inst.op != Op::Phi && std::ranges::any_of(inst.operands(), [&](Value operand) {
           return operand.isTemp() && fn.defOf(operand)->op == Op::lds_param_load;
         });
}

} // namespace swell::ir
