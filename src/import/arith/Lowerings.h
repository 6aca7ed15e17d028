// The families into which Arithmetic.h's two entry points divide their work. Those that return a bool say whether the
// instruction was theirs.
#pragma once

#include "import/arith/Elements.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {

struct FloatLatitude;

/// Instructions and intrinsics in one numbering, as the tables of rules have them.
constexpr unsigned instructionKey(unsigned opcode) { return llvm::Intrinsic::num_intrinsics + opcode; }

/// Operations whose operands are integers of one width. `key` is an intrinsic or an `instructionKey`.
bool lowerInteger(Context& cx, const llvm::Instruction& inst, unsigned key);
/// A 64-bit division or remainder by a variable.
bool lowerLongDivision(Context& cx, const llvm::Instruction& inst);
void lowerIntegerCompare(Context& cx, const llvm::ICmpInst& compare);
/// Combines the elements of the call's vector by the operation `key`.
void reduceIntegers(Context& cx, const llvm::CallInst& call, unsigned key);

/// Likewise for floats.
bool lowerFloat(Context& cx, const llvm::Instruction& inst, unsigned key);
void lowerFloatCompare(Context& cx, const llvm::Instruction& compare, llvm::CmpInst::Predicate predicate);
void reduceFloats(Context& cx, const llvm::CallInst& call, unsigned key);
FloatLatitude latitudeOf(const Context& cx, const llvm::Instruction& inst);

void lowerCast(Context& cx, const llvm::Instruction& cast, unsigned opcode);
bool lowerConversionIntrinsic(Context& cx, const llvm::CallInst& call, unsigned key);
bool lowerConstrainedIntrinsic(Context& cx, const llvm::CallInst& call);

struct IntrinsicRule {
  unsigned key;
  void (*lower)(Context&, const llvm::CallInst&);
};

/// llvm.amdgcn.*
bool lowerAluIntrinsic(Context& cx, const llvm::CallInst& call);
bool lowerMatrixIntrinsic(Context& cx, const llvm::CallInst& call);
bool lowerNarrowFloatIntrinsic(Context& cx, const llvm::CallInst& call);
bool lowerCrossLaneIntrinsic(Context& cx, const llvm::CallInst& call);

/// The machine instruction that an intrinsic stands for. Fails if the target lacks it.
const ir::Inst& emitFor(Context& cx, const llvm::CallInst& call, ir::Op op, std::span<const ir::Tuple> operands,
                        mc::Modifiers mods = {});
inline const ir::Inst& emitFor(Context& cx, const llvm::CallInst& call, ir::Op op,
                               std::initializer_list<ir::Tuple> operands, mc::Modifiers mods = {}) {
  return emitFor(cx, call, op, std::span(operands), mods);
}

/// Of an argument that must be a constant.
inline uint32_t immediate(const llvm::CallInst& call, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

ir::Value compareIntegers(ir::Builder& builder, llvm::CmpInst::Predicate predicate, unsigned bits, const Values& a,
                          const Values& b);
/// `in` holds an element of each of the instruction's first two operands.
ir::Value compareFloats(Context& cx, const llvm::Instruction& inst, llvm::CmpInst::Predicate predicate, Operands in);

} // namespace swell::import
