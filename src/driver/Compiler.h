// From a module of LLVM IR to the bytes of the output file.
#pragma once

#include "driver/Pipeline.h"
#include "import/Import.h"
#include "object/Output.h"

#include <string>

namespace swell {

struct CompileOptions {
  ImportOptions import;
  PipelineOptions pipeline;
  FileType fileType = FileType::Assembly;
  /// The most threads that share the functions, or 0 for one per core. The output and the errors do not depend on it.
  unsigned threads = 1;
};

/// `input` is as `readModule` returns it. A failure's message starts with the module's name, and the function's.
ir::Module buildModule(const llvm::Module& input, const CompileOptions& options, StageTimes& times);

/// The same, and then `writeModule`.
std::string compileModule(const llvm::Module& input, const CompileOptions& options, StageTimes& times);

} // namespace swell
