// Scalar instructions on lane masks, at either wave size.
#pragma once

#include "ir/Function.h"

namespace swell::flow {

/// A set of lanes: the active ones, or those of them in which a condition has a certain value.
struct Lanes {
  ir::Value condition; ///< absent for all active lanes
  bool negated = false;
};

/// Appends to one block.
class MaskCode {
public:
  MaskCode(ir::Function& fn, ir::BlockId block) : fn_(fn), block_(block) {}

  void clear(ir::Value mask);
  /// Adds to `mask` those of `lanes` in which `value` is true. If `first`, this defines the mask.
  void collect(ir::Value mask, bool first, Lanes lanes, ir::Value value = ir::Value::boolean(true));
  /// Updates the bits of `mask` that belong to active lanes.
  void merge(ir::Value mask, ir::Value value);
  void setExec(ir::Value mask);
  /// Turns off all other lanes. If `saved` is present, it is defined as what EXEC was before.
  void narrowExec(Lanes lanes, ir::Value saved);

private:
  struct Ops;
  const Ops& ops() const;
  ir::Value emit(ir::Op op, ir::Value result, std::initializer_list<ir::Value> operands);
  ir::Value temporary() { return fn_.addValue(ir::Bank::Mask); }
  void update(ir::Op op, ir::Value mask, ir::Value operand);
  bool isZeroInInactiveLanes(ir::Value mask) const;
  ir::Value intersect(Lanes lanes, ir::Value value, ir::Value result);

  ir::Function& fn_;
  ir::BlockId block_;
};

} // namespace swell::flow
