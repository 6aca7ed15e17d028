// swell-fuzz: compiles random programs, runs them in the emulator, and compares their output with the host's.
#include "../Campaign.h"
#include "Reduce.h"
#include "Trial.h"
#include "target/Target.h"

#include <llvm/ADT/StringExtras.h>

namespace swell::fuzz {
namespace {

constexpr const char* kHelp = R"(usage: swell-fuzz [OPTION]...

Compiles random programs, runs them in the emulator, and compares their output with the host's.

  --processors A,B   choose among these (one or two of each generation)
  --no-budgets       never limit the registers
  --reduce           make a failing program smaller before saving it
)";

struct Command : Campaign {
  static void addOperand(Command& /*command*/, std::string_view word) {
    throw tool::UsageError("unexpected '" + std::string(word) + "'");
  }

  Settings settings{{"gfx600", "gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010",
                     "gfx1030", "gfx1100", "gfx1100", "gfx1150", "gfx1201", "gfx1201"}};
  bool reduces = false;
};

void setProcessors(Command& command, tool::Value value) {
  command.settings.processors.clear();
  for (const llvm::StringRef name : llvm::split(value.text, ','))
    command.settings.processors.push_back(name.str());
}

/// What stays the same while a program shrinks: the first words, without numbers.
std::string kindOf(std::string fault) {
  std::erase_if(fault, llvm::isDigit);
  return fault.substr(0, fault.starts_with("fuzz: ") ? 70 : 12);
}

int run(const Command& command) {
  if (command.wantsHelp) {
    std::printf("%s%s", kHelp, kCampaignHelp);
    return 0;
  }
  for (const std::string& processor : command.settings.processors)
    Target::parse(processor); // one error, and not one for each seed
  return command.run([&](uint32_t seed) { return Trial(seed, command.settings).fault(); },
                     [&](uint32_t seed, const std::string& fault, const std::string& stem) {
                       Trial trial(seed, command.settings);
                       if (command.reduces)
                         reduce(trial.program,
                                [&] { return kindOf(isolated([&] { return trial.fault(); })) == kindOf(fault); });
                       isolated([&] { return trial.save(stem), ""; }); // LLVM may be what crashes
                       return stem + ".ll " + trial.options() + ": " + fault;
                     });
}

} // namespace
} // namespace swell::fuzz

int main(int argc, char** argv) {
  using namespace swell::fuzz;
  using swell::tool::Form, swell::tool::Value;
  return swell::tool::runProgram("swell-fuzz", [&] {
    return run(
        parseCampaign<Command>({argv + 1, argv + argc},
                               {{"--processors", Form::Optional, setProcessors},
                                {"--no-budgets", Form::Flag, [](Command& c, Value) { c.settings.hasBudgets = false; }},
                                {"--reduce", Form::Flag, [](Command& c, Value) { c.reduces = true; }}}));
  });
}
