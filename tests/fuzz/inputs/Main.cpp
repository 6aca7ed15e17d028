// swell-fuzz-input: gives damaged input to Swell's readers.
#include "../Campaign.h"
#include "Readers.h"
#include "support/Error.h"

#include <cstring>

namespace swell::fuzz {
namespace {

constexpr const char* kHelp = R"(usage: swell-fuzz-input READER [SAMPLE]... [OPTION]...

Damages the samples and gives them to a reader, which may refuse them but not crash, hang or report an internal error.

  machine-code       the decoder and the printer; needs no samples
  assembly           the parser and the encoder; needs no samples
  swell-ir           the parser of what --print-after prints
  code-object        the emulator's loader, and the emulator
  llvm-ir            `swell`, from the PATH, on text or bitcode
  command-line       the programs on the PATH; a sample has a command on each line

)";

struct Command : Campaign {
  static void addOperand(Command& command, std::string_view word) {
    if (command.reader != nullptr) {
      const std::vector<uint8_t> bytes = tool::readFile(std::string(word));
      command.samples.emplace_back(bytes.begin(), bytes.end());
      return;
    }
    const auto reader = std::ranges::find(readers(), word, &Reader::name);
    if (reader == readers().end())
      throw tool::UsageError("no reader is named '" + std::string(word) + "'");
    command.reader = &*reader;
  }

  const Reader* reader = nullptr;
  Samples samples;
};

std::string faultOf(const Command& command, uint32_t seed) {
  Random random(seed);
  const std::string input = command.reader->makeInput(random, command.samples);
  try {
    return command.reader->read(random, input);
  } catch (const Error& error) {
    return std::strstr(error.what(), "internal error") != nullptr ? error.what() : "";
  }
}

int run(const Command& command) {
  if (command.wantsHelp) {
    std::printf("%s%s", kHelp, kCampaignHelp);
    return 0;
  }
  if (command.reader == nullptr || command.reader->needsSamples == command.samples.empty())
    throw tool::UsageError("name a reader, and samples if it needs them");
  return command.run([&](uint32_t seed) { return faultOf(command, seed); },
                     [&](uint32_t seed, const std::string& fault, const std::string& stem) {
                       const std::string path = stem + "." + std::string(command.reader->name);
                       isolated([&] { // making the input may be what crashes
                         Random random(seed);
                         return writeFile(path, command.reader->makeInput(random, command.samples)), "";
                       });
                       return path + ": " + fault;
                     });
}

} // namespace
} // namespace swell::fuzz

int main(int argc, char** argv) {
  using namespace swell::fuzz;
  return swell::tool::runProgram("swell-fuzz-input",
                                 [&] { return run(parseCampaign<Command>({argv + 1, argv + argc}, {})); });
}
