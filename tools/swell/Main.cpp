// The `swell` program.
#include "Batch.h"
#include "CommandLine.h"
#include "ReaderGuard.h"
#include "common/Files.h"
#include "common/Heap.h"
#include "driver/Reader.h"
#include "support/Error.h"
#include "support/Threads.h"
#include "target/Target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace swell {
namespace {

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

void printTimes(const StageTimes& times, unsigned instructions) {
  using Microseconds = std::chrono::duration<double, std::micro>;
  const Microseconds total = times.total();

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

void addDefaultAttributes(llvm::Module& module, std::span<const FunctionAttribute> attributes) {
  for (const auto& [name, value] : attributes)
    for (llvm::Function& function : module)
      if (!function.hasFnAttribute(name))
        function.addFnAttr(name, value);
}

/// A name in a message may hold any character.
std::string asOneLine(std::string_view message) {
  std::string line;
  for (const unsigned char c : message)
    line += c < ' ' && c != '\t' ? "\\" + llvm::utohexstr(c, /*LowerCase=*/false, /*Width=*/2) : std::string(1, c);
  return line;
}

[[noreturn]] void compileOrThrow(const CommandLine& line, const Job& job) {
  if (isSameFile(job.input, job.output))
    fail(job.output + ": the output would replace the input");
  preferHugePages();
  llvm::LLVMContext context;
  StageTimes times;
  const std::unique_ptr<llvm::MemoryBuffer> contents = readInput(job.input);
  const std::unique_ptr<llvm::Module> module = [&] {
    const ReaderGuard guard(contents->getBufferIdentifier(), contents->getBufferSize());
    return readModule(*contents, context, line.triple);
  }();
  addDefaultAttributes(*module, line.defaultAttributes);
  times.charge(Stage::Read);

  const StageTimes reading = times;
  writeFile(job.output, line.explanation ? explainModule(*module, line.compile, *line.explanation, times)
                                         : compileModule(*module, line.compile, times));
  for (unsigned round = 0; round < line.repeats; ++round) {
    StageTimes again;
    again.absorb(reading);
    compileModule(*module, line.compile, again);
    again.charge(Stage::Object);
    if (again.total() < times.total())
      times = again;
  }
  if (line.timeStages)
    printTimes(times, module->getInstructionCount());
  // The system frees the module faster than its destructor would.
  std::_Exit(EXIT_SUCCESS);
}

[[noreturn]] void compileAndExit(const CommandLine& line, const Job& job) {
  try {
    compileOrThrow(line, job);
  } catch (const Error& error) {
    llvm::errs() << "swell: error: " << asOneLine(error.what()) << '\n';
  } catch (const std::bad_alloc&) {
    llvm::errs() << "swell: error: " << job.input << ": out of memory\n";
  }
  std::_Exit(kBadInput);
}

int run(CommandLine line) {
  for (const std::string_view attribute : unknownAttributes(line.compile.import.attributes))
    llvm::errs() << "swell: warning: ignoring '" << attribute << "' in -mattr, which names no feature\n";
  if (line.jobs.size() == 1)
    compileAndExit(line, line.jobs.front());

  const unsigned cores = line.compile.threads != 0 ? line.compile.threads : availableCores();
  const unsigned processes = std::min<size_t>(cores, line.jobs.size());
  line.compile.threads = cores / processes;
  return runBatch(line.jobs, processes, [&](const Job& job) { compileAndExit(line, job); }) ? EXIT_SUCCESS : kBadInput;
}

} // namespace
} // namespace swell

int main(int argc, char** argv) {
  swell::reportFailedWrites();
  std::optional<swell::CommandLine> line = swell::CommandLine::parse(argc, argv);
  return line ? swell::run(std::move(*line)) : swell::kBadUsage;
}
