#include "driver/Compiler.h"

#include "driver/Diagnostics.h"
#include "driver/Resources.h"
#include "driver/Threads.h"
#include "support/Error.h"

#include <llvm/IR/Module.h>

namespace swell {
namespace {

/// A thread starts with cold caches and fresh memory, which takes about this many instructions to pay for.
constexpr size_t kInstructionsPerThread = 5000;

unsigned chooseThreads(const llvm::Module& input, unsigned functions, const CompileOptions& options) {
  // Dumps come in the module's order.
  if (functions < 2 || options.threads == 1 || options.pipeline.printAfter.any())
    return 1;
  const size_t worthwhile = std::min<size_t>(input.getInstructionCount() / kInstructionsPerThread, functions);
  if (worthwhile < 2)
    return 1;
  return std::min<size_t>(worthwhile, options.threads != 0 ? options.threads : availableCores());
}

void compileFunctions(const llvm::Module& input, const CompileOptions& options, StageTimes& times, ir::Module& module) {
  const Importer importer(input, options.import, module);
  module.functions.resize(importer.numFunctions());
  const unsigned threads = chooseThreads(input, importer.numFunctions(), options);
  times.charge(Stage::Import);

  std::vector<StageTimes> threadTimes(threads);
  std::vector<uint16_t> vgprsWithCallees(importer.numFunctions());
  const auto compile = [&](unsigned index, unsigned thread) {
    try {
      ir::Function fn;
      for (unsigned callee : importer.privateCallees(index))
        fn.privateCalleeVgprs = std::max(fn.privateCalleeVgprs, vgprsWithCallees[callee]);
      importer.importFunction(index, fn);
      threadTimes[thread].charge(Stage::Import);
      module.functions[index] = compileFunction(fn, options.pipeline, threadTimes[thread]);
      vgprsWithCallees[index] = std::max(fn.privateCalleeVgprs, module.functions[index].resources.vgprs);
    } catch (const Error& error) {
      fail(inFunction(importer.functionName(index), error.what()));
    }
  };
  for (const std::vector<unsigned>& round : importer.rounds())
    forEachInParallel(round.size(), std::min<size_t>(threads, round.size()), [&](unsigned i, unsigned thread) { compile(round[i], thread); });
  for (const StageTimes& spent : threadTimes)
    times.absorb(spent);
}

template <class Step>
auto namingModule(const llvm::Module& input, Step step) {
  try {
    return step();
  } catch (const Error& error) {
    fail(input.getModuleIdentifier() + ": " + error.what());
  }
}

} // namespace

ir::Module buildModule(const llvm::Module& input, const CompileOptions& options, StageTimes& times) {
  return namingModule(input, [&] {
    ir::Module module;
    // Before import does it for each function, and blames the first.
    if (!options.import.cpu.empty())
      module.target = Target::parse(options.import.cpu, options.import.attributes);
    compileFunctions(input, options, times, module);
    addCalleeResources(module);
    return module;
  });
}

std::string compileModule(const llvm::Module& input, const CompileOptions& options, StageTimes& times) {
  const ir::Module module = buildModule(input, options, times);
  std::string output = namingModule(input, [&] { return writeModule(module, options.fileType); });
  times.charge(Stage::Object);
  return output;
}

} // namespace swell
