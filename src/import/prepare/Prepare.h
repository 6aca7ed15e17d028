// Rewrites, in LLVM IR, the few constructs that stand for other code.
//
// Needs:      a verified module.
// Guarantees: no call of OpenCL's printf, no list of constructors or destructors, no module-level assembly, and no
//             invoke. A musttail call of a function by itself is a loop, unless the frame stands in the way.
// Cost:       a glance at each function and its uses.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace swell::import {

void prepareModule(llvm::Module& module);

// Its steps.

/// A call writes a record to the runtime's buffer, and the format goes into the metadata.
void expandPrintf(llvm::Module& module);
/// They go into .init_array and .fini_array, which two kernels walk for the loader.
void expandConstructors(llvm::Module& module);
/// Each function that it defines becomes one whose body is inline assembly.
void expandModuleAssembly(llvm::Module& module);

} // namespace swell::import
