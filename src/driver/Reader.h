// LLVM IR from text or bitcode.
#pragma once

#include <memory>
#include <string_view>

namespace llvm {
class LLVMContext;
class MemoryBufferRef;
class Module;
} // namespace llvm

namespace swell {

/// Returns a verified module for the HSA runtimes, with the target's data layout. `contents` must be followed by a null
/// character, as an llvm::MemoryBuffer is. `triple`, unless it is empty, replaces the module's own, as in llc.
///
/// A failure's message starts with the buffer's name. LLVM's bitcode reader may crash on a damaged file.
std::unique_ptr<llvm::Module> readModule(llvm::MemoryBufferRef contents, llvm::LLVMContext& context,
                                         std::string_view triple);

} // namespace swell
