// swell-run: runs one kernel in the emulator.

#include "CommandLine.h"
#include "common/Heap.h"
#include "emu/Runtime.h"
#include "support/Error.h"

#include <bit>
#include <cstdio>

namespace swell::run {
namespace {

struct Output {
  std::string path;
  const emu::Region* buffer;
};

/// Puts buffers, images and descriptors in memory.
class Binder {
public:
  Binder(emu::Memory& memory, Generation generation, std::optional<uint32_t> addressHigh)
      : memory_(memory), generation_(generation), addressHigh_(addressHigh) {}

  std::vector<emu::Argument> bind(std::span<const ArgumentSpec> specs) {
    std::vector<emu::Argument> arguments;
    for (const ArgumentSpec& spec : specs) {
      name_ = "argument " + std::to_string(arguments.size());
      arguments.push_back(std::visit([&](const auto& kind) { return argumentFor(kind); }, spec));
    }
    return arguments;
  }

  /// Of a buffer that is no explicit argument.
  uint64_t addressOf(const BufferSpec& buffer, std::string name) {
    name_ = std::move(name);
    return allocate(buffer, contentsOf(buffer));
  }

  /// The buffers to be saved.
  const std::vector<Output>& outputs() const { return outputs_; }

private:
  emu::Argument pointer(uint64_t address) const {
    const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(address);
    return emu::ValueArgument(bytes.begin(), bytes.begin() + (addressHigh_ ? 4 : 8));
  }

  /// Memory that an argument points to.
  const emu::Region& place(std::vector<uint8_t> bytes, bool writable, std::string name) {
    constexpr uint64_t kGap = 1 << 20;
    if (!addressHigh_)
      return memory_.allocate(std::move(bytes), writable, std::move(name));
    const uint64_t low = (lowEnd_ + 2 * kGap) & -kGap;
    lowEnd_ = low + bytes.size();
    if (lowEnd_ > UINT32_MAX)
      fail("the buffers do not fit in the range of 32-bit pointers");
    return memory_.map({uint64_t{*addressHigh_} << 32 | low, std::move(bytes), writable, std::move(name)});
  }

  static emu::Argument argumentFor(const emu::Argument& argument) { return argument; }

  emu::Argument argumentFor(const BufferSpec& buffer) { return pointer(allocate(buffer, contentsOf(buffer))); }

  emu::Argument argumentFor(const DescriptorArray& array) {
    std::vector<uint8_t> bytes;
    for (const DescriptorSpec& spec : array)
      std::ranges::copy(std::visit([&](const auto& kind) { return objectFor(kind); }, spec), std::back_inserter(bytes));
    return pointer(place(std::move(bytes), /*writable=*/false, "the descriptors of " + name_).address);
  }

  std::vector<uint8_t> objectFor(const emu::Sampler& sampler) const { return samplerObject(sampler, generation_); }

  std::vector<uint8_t> objectFor(const ImageSpec& spec) {
    const BufferSpec buffer{spec.input, spec.output, spec.bytes()};
    std::vector<uint8_t> texels = contentsOf(buffer);
    if (texels.size() != spec.bytes())
      fail("'" + spec.input + "' has " + std::to_string(texels.size()) + " bytes, and the image of " + name_ + " has " +
           std::to_string(spec.bytes()));
    texels.resize(std::min<uint64_t>(texels.size(), spec.residentBytes));
    return imageObject(spec, allocate(buffer, std::move(texels)), generation_);
  }

  static std::vector<uint8_t> contentsOf(const BufferSpec& buffer) {
    return buffer.input.empty() ? std::vector<uint8_t>(buffer.bytes) : readFile(buffer.input);
  }

  uint64_t allocate(const BufferSpec& buffer, std::vector<uint8_t> contents) {
    const std::string& file = buffer.input.empty() ? buffer.output : buffer.input;
    const emu::Region& region =
        place(std::move(contents), !buffer.output.empty(), file.empty() ? name_ : name_ + " (" + file + ")");
    if (region.writable)
      outputs_.push_back({buffer.output, &region});
    return region.address;
  }

  emu::Memory& memory_;
  Generation generation_;
  std::optional<uint32_t> addressHigh_;
  uint64_t lowEnd_ = 0;
  std::string name_;
  std::vector<Output> outputs_;
};

std::string statisticsJson(const emu::Outcome& outcome) {
  return "{\n  \"waves\": " + std::to_string(outcome.waves) +
         ",\n  \"instructions\": " + std::to_string(outcome.instructions) +
         ",\n  \"cycles\": " + std::to_string(outcome.cycles) +
         ",\n  \"lone_cycles\": " + std::to_string(outcome.loneCycles) + "\n}\n";
}

/// Names the code object in the errors of a step.
auto blamingCode(const Command& command, auto step) {
  try {
    return step();
  } catch (const Error& error) {
    fail(command.code + ": " + error.what());
  }
}

void run(Command command) {
  if (command.wantsHelp) {
    std::fwrite(kHelp.data(), 1, kHelp.size(), stdout);
    return;
  }
  preferHugePages();
  emu::Memory memory;
  const std::vector<uint8_t> file = readFile(command.code);
  const emu::CodeObject object = blamingCode(command, [&] { return emu::CodeObject(file, memory); });
  const emu::Kernel kernel =
      blamingCode(command, [&] { return object.kernel(command.kernel, command.stage.waveSize); });
  Binder binder(memory, kernel.target.generation(), command.stage.addressHigh);
  command.launch.arguments = binder.bind(command.arguments);
  if (command.printfBuffer)
    command.launch.printfBuffer = binder.addressOf(*command.printfBuffer, "the printf buffer");
  std::optional<StageHost> host;
  if (kernel.stage)
    command.options.monitor = &host.emplace(kernel, command.launch, command.stage);
  const emu::Outcome outcome = blamingCode(command, [&] {
    return emu::dispatchOnce(object, kernel, emu::prepareGrid(kernel, command.launch, memory), memory, command.options);
  });
  for (const std::string& warning : outcome.warnings)
    std::fprintf(stderr, "swell-run: warning: %s: %s\n", command.code.c_str(), warning.c_str());
  for (const auto& [path, buffer] : binder.outputs())
    writeFile(path, {reinterpret_cast<const char*>(buffer->bytes.data()), buffer->bytes.size()});
  if (!command.stage.exports.empty())
    writeFile(command.stage.exports, host ? host->log() : "");
  if (!command.statistics.empty())
    writeFile(command.statistics, statisticsJson(outcome));
}

} // namespace
} // namespace swell::run

int main(int argc, char** argv) {
  using namespace swell::run;
  const std::span<const char* const> words(argv + 1, argv + argc);
  return runProgram("swell-run", words, [&] {
    run(parseCommandLine(words));
    return 0;
  });
}
