// swell-run: runs one kernel in the emulator.

#include "CommandLine.h"
#include "support/Error.h"

#include <bit>
#include <cstdio>

namespace swell::run {
namespace {

struct Output {
  std::string path;
  const emu::Region* buffer;
};

/// Allocates the buffers, and returns those to be saved.
std::vector<Output> bindArguments(Command& command, emu::Memory& memory) {
  std::vector<Output> outputs;
  std::vector<emu::Argument>& arguments = command.launch.arguments;
  for (const ArgumentSpec& spec : command.arguments) {
    const auto* buffer = std::get_if<BufferSpec>(&spec);
    if (!buffer) {
      arguments.push_back(std::get<emu::Argument>(spec));
      continue;
    }
    const bool hasInput = !buffer->input.empty(), hasOutput = !buffer->output.empty();
    const emu::Region& region = memory.allocate(
        hasInput ? readFile(buffer->input) : std::vector<uint8_t>(buffer->bytes), hasOutput,
        "argument " + std::to_string(arguments.size()) + " (" + (hasInput ? buffer->input : buffer->output) + ")");
    const auto pointer = std::bit_cast<std::array<uint8_t, 8>>(region.address);
    arguments.emplace_back(emu::ValueArgument(pointer.begin(), pointer.end()));
    if (hasOutput)
      outputs.push_back({buffer->output, &region});
  }
  return outputs;
}

std::string statisticsJson(const emu::Outcome& outcome) {
  return "{\n  \"waves\": " + std::to_string(outcome.waves) +
         ",\n  \"instructions\": " + std::to_string(outcome.instructions) +
         ",\n  \"cycles\": " + std::to_string(outcome.cycles) + "\n}\n";
}

emu::Outcome runKernel(const Command& command, emu::Memory& memory) {
  const std::vector<uint8_t> file = readFile(command.code);
  try {
    const emu::CodeObject object(file, memory);
    const emu::Kernel kernel = object.kernel(command.kernel);
    return emu::dispatch(object, kernel, emu::prepareGrid(kernel, command.launch, memory), memory, command.options);
  } catch (const Error& error) {
    fail(command.code + ": " + error.what());
  }
}

void run(Command command) {
  if (command.wantsHelp) {
    std::fwrite(kHelp.data(), 1, kHelp.size(), stdout);
    return;
  }
  emu::Memory memory;
  const std::vector<Output> outputs = bindArguments(command, memory);
  const emu::Outcome outcome = runKernel(command, memory);
  for (const std::string& warning : outcome.warnings)
    std::fprintf(stderr, "swell-run: warning: %s: %s\n", command.code.c_str(), warning.c_str());
  for (const auto& [path, buffer] : outputs)
    writeFile(path, {reinterpret_cast<const char*>(buffer->bytes.data()), buffer->bytes.size()});
  if (!command.statistics.empty())
    writeFile(command.statistics, statisticsJson(outcome));
}

} // namespace
} // namespace swell::run

int main(int argc, char** argv) {
  using namespace swell::run;
  try {
    run(parseCommandLine({argv + 1, argv + argc}));
    return 0;
  } catch (const UsageError& error) {
    std::fprintf(stderr, "swell-run: error: %s\nTry 'swell-run --help'.\n", error.what());
    return 2;
  } catch (const swell::Error& error) {
    std::fprintf(stderr, "swell-run: error: %s\n", error.what());
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "swell-run: error: out of memory\n");
  }
  return 1;
}
