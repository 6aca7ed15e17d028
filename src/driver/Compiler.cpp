#include "driver/Compiler.h"

#include "driver/Diagnostics.h"
#include "driver/Resources.h"
#include "support/Error.h"

#include <llvm/IR/Module.h>

namespace swell {
namespace {

void compileFunctions(const llvm::Module& input, const CompileOptions& options, StageTimes& times, ir::Module& module) {
  const Importer importer(input, options.import, module);
  module.functions.reserve(importer.numFunctions());
  for (unsigned index = 0; index < importer.numFunctions(); ++index) {
    try {
      ir::Function fn;
      importer.importFunction(index, fn);
      times.charge(Stage::Import);
      module.functions.push_back(compileFunction(fn, options.pipeline, times));
    } catch (const Error& error) {
      fail(inFunction(importer.functionName(index), error.what()));
    }
  }
}

} // namespace

std::string compileModule(const llvm::Module& input, const CompileOptions& options, StageTimes& times) {
  try {
    ir::Module module;
    // Before import does it for each function, and blames the first.
    if (!options.import.cpu.empty())
      module.target = Target::parse(options.import.cpu, options.import.attributes);
    compileFunctions(input, options, times, module);
    addCalleeResources(module);
    std::string output = writeModule(module, options.fileType);
    times.charge(Stage::Object);
    return output;
  } catch (const Error& error) {
    fail(input.getModuleIdentifier() + ": " + error.what());
  }
}

} // namespace swell
