// Where arguments and results go under the C calling convention. Source: the code that LLVM 22 emits.
//
// Each member of a value is cut into dwords. Vectors of 16-bit elements are packed, and all other elements have dwords
// of their own. Arguments fill v0 to v30 and then the stack; `inreg` ones first fill those of s0 to s29 that the hidden
// inputs and any scratch descriptor leave free. A result fills v0 to v31, or else goes to an address that is passed
// before the arguments.
//
// A processor with no 16-bit arithmetic packs nothing, and takes halves and bfloats as floats.
//
// amdgpu_gfx has no hidden inputs, so its arguments fill v0 to v31 and s4 to s29, and its result v0 to v135. So do
// those of amdgpu_gfx_whole_wave, whose first argument is EXEC. A boolean argument goes on the stack, and llc's callers
// extend no argument to a whole dword.
#pragma once

#include "import/Context.h"
#include "import/ModulePlan.h"

#include <llvm/IR/Attributes.h>

namespace swell::import {

constexpr Reg kItemIdRegister = reg::vgpr(31);

/// The SGPRs of the hidden inputs other than the work-item ids.
struct HiddenRegister {
  ir::HiddenInput input;
  Reg reg;
  unsigned dwords;
};

constexpr HiddenRegister kHiddenRegisters[] = {
    {ir::HiddenInput::DispatchPtr, reg::sgpr(4), 2},    {ir::HiddenInput::QueuePtr, reg::sgpr(6), 2},
    {ir::HiddenInput::ImplicitArgPtr, reg::sgpr(8), 2}, {ir::HiddenInput::DispatchId, reg::sgpr(10), 2},
    {ir::HiddenInput::GroupIdX, reg::sgpr(12), 1},      {ir::HiddenInput::GroupIdY, reg::sgpr(13), 1},
    {ir::HiddenInput::GroupIdZ, reg::sgpr(14), 1},      {ir::HiddenInput::LdsKernelId, reg::sgpr(15), 1},
};

constexpr std::array kItemIds = {ir::HiddenInput::ItemIdX, ir::HiddenInput::ItemIdY, ir::HiddenInput::ItemIdZ};

/// Whether every function finds the input in a trap temporary, so that nobody passes it.
inline bool isArchitected(const Target& target, ir::HiddenInput input) {
  return target.has(Feature::ArchitectedGroupIds) && input >= ir::HiddenInput::GroupIdX &&
         input <= ir::HiddenInput::GroupIdZ;
}

inline bool readsItemIds(ir::HiddenInputs inputs) {
  return std::ranges::any_of(kItemIds, [&](ir::HiddenInput id) { return inputs.has(id); });
}

struct Signature {
  /// Its dwords are in `registers`, and those that did not fit are on the stack. A `byval` one is all on the stack.
  struct Argument {
    llvm::SmallVector<Reg, 4> registers;
    uint32_t stackOffset = 0;
    uint32_t stackBytes = 0;
  };

  llvm::SmallVector<Argument, 8> arguments; ///< with one more, a flat pointer, for any that have no names
  uint32_t stackBytes = 0;
  unsigned resultDwords = 0;
  bool returnsInMemory = false; ///< at the address in v0

  /// `type` and `attributes` are those of the call or the definition. Fails on any other convention.
  static Signature of(const Target& target, const FunctionPlan& callee, const llvm::FunctionType& type,
                      const llvm::AttributeList& attributes, const llvm::DataLayout& layout);
};

unsigned passedDwords(const Target& target, llvm::Type* type, const llvm::DataLayout& layout);

/// The dwords in which a result goes to registers: 0 if there is none, or if it is too large.
unsigned resultDwordsOf(const Target& target, const FunctionPlan& function, llvm::Type* type,
                        const llvm::DataLayout& layout);

/// A value as it is passed, extended as `attributes` say.
Values toPassedDwords(Context& cx, const llvm::Value* value, llvm::AttributeSet attributes);
/// The reverse, for dwords that have just arrived.
void defineFromPassedDwords(Context& cx, const llvm::Value& value, std::span<const ir::Value> dwords,
                            llvm::AttributeSet attributes);

/// Adds an operand that must be in `reg`, unless its value does not matter.
void passIn(Values& operands, Reg reg, ir::Value value);
/// The same for a value of the program's, which an SGPR takes from the first active lane.
void passIn(Values& operands, Reg reg, ir::Value value, ir::Builder& builder);
/// Adds operands that put the function's scratch descriptor in the four SGPRs from `first`, unless it is there.
void passScratchDescriptor(Context& cx, Reg first, Values& operands);

/// A new value that arrives in a register, as a result of Inputs or of a Call.
ir::Value arrivingIn(ir::Function& fn, Reg reg);

} // namespace swell::import
