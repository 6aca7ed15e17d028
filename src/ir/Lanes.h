// Booleans as sets of lanes, at either wave size.
#pragma once

#include "ir/Builder.h"

namespace swell::ir {

/// The active lanes in which the boolean is true, as one or two dwords.
Tuple ballot(Builder& builder, Value condition);
Value inverseBallot(Builder& builder, const Tuple& lanes);
/// Whether the boolean is true in some active lane of this lane's quad.
Value anyInQuad(Builder& builder, Value condition);
/// The number of the first active lane in which it is true.
Value firstLaneWhere(Builder& builder, Value condition);

/// Whether it samples an image at a level of detail that it finds by comparing the lanes of a quad.
inline bool takesDerivatives(const Inst& inst) {
  return inst.isMachine() && inst.info().format == Format::Mimg && inst.info().has(trait::CrossLane);
}

/// Whether it reads, from the other lanes of its quad, an attribute that was loaded from LDS.
bool readsAttribute(const Function& fn, const Inst& inst);

} // namespace swell::ir
