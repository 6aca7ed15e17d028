// The `swell` program.
#include "CommandLine.h"
#include "Files.h"
#include "Heap.h"
#include "ReaderGuard.h"
#include "driver/Reader.h"
#include "support/Error.h"
#include "target/Target.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace swell {
namespace {

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

void printTimes(const StageTimes& times, unsigned instructions) {
  using Microseconds = std::chrono::duration<double, std::micro>;
  Microseconds total{};
  for (size_t stage = 0; stage < kNumStages; ++stage)
    total += times.spent(static_cast<Stage>(stage));

  auto printRow = [&](std::string_view name, Microseconds spent) {
    llvm::errs() << llvm::left_justify(name, 10)
                 << llvm::format("%10.3f %6.1f%% %10.3f\n", spent.count() / 1000, 100 * (spent / total),
                                 spent.count() / std::max(instructions, 1U));
  };
  llvm::errs() << "stage             ms   share    us/inst  (" << instructions << " IR instructions)\n";
  for (size_t stage = 0; stage < kNumStages; ++stage)
    printRow(kStageNames[stage], times.spent(static_cast<Stage>(stage)));
  printRow("total", total);
}

[[noreturn]] void run(const CommandLine& line) {
  if (isSameFile(line.input, line.output))
    fail(line.output + ": the output would replace the input");
  preferHugePages();
  for (const std::string_view attribute : unknownAttributes(line.compile.import.attributes))
    llvm::errs() << "swell: warning: ignoring '" << attribute << "' in -mattr, which names no feature\n";
  llvm::LLVMContext context;
  StageTimes times;
  const std::unique_ptr<llvm::MemoryBuffer> contents = readFile(line.input);
  const std::unique_ptr<llvm::Module> module = [&] {
    const ReaderGuard guard(contents->getBufferIdentifier());
    return readModule(*contents, context, line.triple);
  }();
  times.charge(Stage::Read);

  writeFile(line.output, compileModule(*module, line.compile, times));
  if (line.timeStages)
    printTimes(times, module->getInstructionCount());
  // The system frees the module faster than its destructor would.
  std::_Exit(EXIT_SUCCESS);
}

} // namespace
} // namespace swell

int main(int argc, char** argv) {
  const std::optional<swell::CommandLine> line = swell::CommandLine::parse(argc, argv);
  if (!line)
    return swell::kBadUsage;
  try {
    swell::run(*line);
  } catch (const swell::Error& error) {
    llvm::errs() << "swell: error: " << error.what() << '\n';
  } catch (const std::bad_alloc&) {
    llvm::errs() << "swell: error: " << line->input << ": out of memory\n";
  }
  return swell::kBadInput;
}
