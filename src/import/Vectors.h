// Instructions that only rearrange components. With constant indices they emit nothing.
#pragma once

#include "import/Context.h"

#include <llvm/IR/Instructions.h>

namespace swell::import {

void lowerExtractElement(Context& cx, const llvm::ExtractElementInst& inst);
void lowerInsertElement(Context& cx, const llvm::InsertElementInst& inst);
void lowerShuffle(Context& cx, const llvm::ShuffleVectorInst& inst);
void lowerExtractValue(Context& cx, const llvm::ExtractValueInst& inst);
void lowerInsertValue(Context& cx, const llvm::InsertValueInst& inst);
void lowerBitCast(Context& cx, const llvm::BitCastInst& inst);
void lowerFreeze(Context& cx, const llvm::FreezeInst& inst);

/// `choices[index >> firstBit]`, by a tree of selects. It is any of them if the index is too large.
ir::Value selectByIndex(ir::Builder& builder, ir::Type type, Values choices, ir::Value index, unsigned firstBit = 0);
/// Puts `element`, which may be several values, in place of those at `index`.
void replaceByIndex(ir::Builder& builder, ir::Type type, std::span<ir::Value> values, const Values& element,
                    ir::Value index);

inline ir::Type typeOfComponents(Shape shape) { return shape.isBoolean() ? ir::Type::Bool : ir::Type::I32; }

} // namespace swell::import
