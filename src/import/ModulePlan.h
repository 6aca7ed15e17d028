// What must be known of the whole module before any function is imported.
//
// Needs:      a verified module.
// Guarantees: each live function has a target, a register budget that its callers' kernels can afford, and the hidden
//             inputs that it or its callees read. LDS is laid out. Nothing changes afterwards, so threads may share it.
// Cost:       a glance at each instruction, and the uses of functions and LDS variables.
#pragma once

#include "import/Globals.h"
#include "import/Import.h"
#include "import/KernelInfo.h"
#include "support/Error.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/CallingConv.h>
#include <llvm/IR/Intrinsics.h>

#include <optional>
#include <vector>

namespace llvm {
class CallBase;
class GlobalVariable;
} // namespace llvm

namespace swell::import {

struct FunctionPlan {
  const llvm::Function* source = nullptr; ///< null for the unknown target of an indirect call
  llvm::CallingConv::ID convention = llvm::CallingConv::C;
  bool isKernel = false;
  std::optional<ir::ShaderStage> stage; ///< of a shader
  bool isLive = false;
  bool isAddressTaken = false;
  bool movesStack = false;                ///< it has a dynamic alloca, and then is among its own callees
  bool hasWholeWaveCode = false;          ///< it asks for a value that inactive lanes compute too
  bool callsIndirectly = false;           ///< then all functions whose address is taken are among its callees
  std::vector<unsigned> callees, callers; ///< indices into ModulePlan::functions
  ir::HiddenInputs inputs;

  // Of live functions with a body.
  Target target;
  LaunchBounds bounds;
  ir::RegisterBudget budget;

  KernargLayout kernargs; ///< of a kernel

  // Of entry points.
  uint32_t ldsBytes = 0; ///< dynamic LDS starts here
  bool usesDynamicLds = false;

  /// Of the variables that a kernel or its own code names. Any that is missing belongs to no kernel that calls it.
  llvm::SmallDenseMap<const llvm::GlobalVariable*, uint32_t, 2> ldsOffsets;

  bool isEntryPoint() const { return isKernel || stage; }
  bool runsWholeWave() const { return convention == llvm::CallingConv::AMDGPU_Gfx_WholeWave; }
  bool hasGraphicsConvention() const { return convention == llvm::CallingConv::AMDGPU_Gfx || runsWholeWave(); }
  /// Shaders and amdgpu_gfx functions have only their arguments.
  bool takesHiddenInputs() const { return !stage && !hasGraphicsConvention(); }
};

class ModulePlan {
public:
  ModulePlan(const llvm::Module& source, const ImportOptions& options, ir::Module& output);

  const llvm::Module& source;
  const ImportOptions options;
  const ir::Abi abi;
  const unsigned codeObjectVersion;
  const GlobalSymbols symbols;
  const std::vector<ir::Symbol>& symbolTable;
  /// All but intrinsics, in the module's order.
  std::vector<FunctionPlan> functions;

  /// With no operating system, the first of the two symbols in which the loader describes scratch.
  ir::SymbolId scratchSymbol = 0;

  /// LLVM numbers these when they are first asked for, which only one thread may do.
  struct {
    unsigned noFineGrainedMemory, noRemoteMemory, ignoreDenormalMode, noClobber, ldsKernelId;
  } metadataKinds{};

  unsigned indexOf(const llvm::Function& function) const { return indices_.find(&function)->second; }

private:
  void findCalls();
  void findIndirectCalls();
  void findWholeWaveCode();
  void markLive();
  void chooseTargets();
  void findHiddenInputs();
  void setBudgets();

  llvm::DenseMap<const llvm::Function*, unsigned> indices_;
};

/// The function that a call names, through any alias; null if it is indirect.
const llvm::Function* calleeOf(const llvm::CallBase& call);

/// The hidden inputs that a function's attributes do not disclaim.
ir::HiddenInputs declaredInputs(const llvm::Function& function);

/// What a call must assume of a target that it does not know.
FunctionPlan unknownCallee(llvm::CallingConv::ID convention);

/// The hidden input that an intrinsic gives, if it gives one.
std::optional<ir::HiddenInput> inputReadBy(llvm::Intrinsic::ID intrinsic);

/// Fails, and names the function as the driver does for errors of later stages.
[[noreturn]] void failIn(const FunctionPlan& function, const std::string& message);

} // namespace swell::import
