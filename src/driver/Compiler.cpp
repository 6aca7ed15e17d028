#include "driver/Compiler.h"

#include "driver/Diagnostics.h"
#include "driver/Resources.h"
#include "support/Error.h"
#include "support/Threads.h"

#include <llvm/IR/Module.h>

namespace swell {
namespace {

// A thread starts with cold caches and fresh memory, which takes about this much work to pay for.
constexpr size_t kCompiledInstructionsPerThread = 5000;
constexpr size_t kEncodedInstructionsPerThread = 20000;

/// `countShares` says for how many threads there is work enough.
template <class Count>
unsigned chooseThreads(size_t functions, const CompileOptions& options, Count countShares) {
  // Dumps come in order.
  if (functions < 2 || options.threads == 1 || options.pipeline.printAfter.any())
    return 1;
  const size_t worthwhile = std::min(countShares(), functions);
  if (worthwhile < 2)
    return 1;
  return std::min<size_t>(worthwhile, options.threads != 0 ? options.threads : availableCores());
}

unsigned threadsToCompile(const llvm::Module& input, const Importer& importer, std::span<const unsigned> functions,
                          const CompileOptions& options) {
  return chooseThreads(functions.size(), options, [&] {
    size_t instructions = 0;
    for (const unsigned index : functions)
      if (const llvm::Function* named = input.getFunction(importer.functionName(index)))
        instructions += named->getInstructionCount();
    return instructions / kCompiledInstructionsPerThread;
  });
}

unsigned threadsToEncode(const ir::Module& module, const CompileOptions& options) {
  return chooseThreads(module.functions.size(), options, [&] {
    size_t instructions = 0;
    for (const ir::MachineFunction& function : module.functions)
      for (const ir::MachineBlock& block : function.blocks)
        instructions += block.insts.size();
    return instructions / kEncodedInstructionsPerThread;
  });
}

void compileFunctions(const llvm::Module& input, const CompileOptions& options, StageTimes& times, ir::Module& module) {
  const Importer importer(input, options.import, module);
  module.functions.resize(importer.numFunctions());
  std::vector<uint16_t> vgprsWithCallees(importer.numFunctions());
  const auto compile = [&](unsigned index, StageTimes& ownTimes) {
    try {
      ir::Function fn;
      for (unsigned callee : importer.privateCallees(index))
        fn.privateCalleeVgprs = std::max(fn.privateCalleeVgprs, vgprsWithCallees[callee]);
      importer.importFunction(index, fn);
      ownTimes.charge(Stage::Import);
      module.functions[index] = compileFunction(fn, options.pipeline, ownTimes);
      vgprsWithCallees[index] = std::max(fn.privateCalleeVgprs, module.functions[index].resources.vgprs);
    } catch (const Error& error) {
      fail(inFunction(importer.functionName(index), error.what()));
    }
  };
  for (const std::vector<unsigned>& round : importer.rounds()) {
    const unsigned threads = threadsToCompile(input, importer, round, options);
    times.charge(Stage::Import);
    std::vector<StageTimes> threadTimes(threads);
    forEachInParallel(round.size(), threads, [&](unsigned i, unsigned thread) {
      compile(round[i], threadTimes[thread]);
      threadTimes[thread].charge(Stage::Finalize); // for freeing the function
    });
    for (const StageTimes& spent : threadTimes)
      times.absorb(spent);
  }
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
  std::string output =
      namingModule(input, [&] { return writeModule(module, options.fileType, threadsToEncode(module, options)); });
  times.charge(Stage::Object);
  return output;
}

} // namespace swell
