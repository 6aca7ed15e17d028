#include "CommandLine.h"

#include "common/Tool.h"

namespace swell::differ {

constexpr std::string_view kHelp = R"(usage: swell-diff A B [options]

Runs every kernel and shader of two objects made from one module on the same made-up inputs, and compares what they
store and export. A is the reference: inputs on which it faults, or races, count as invalid.

options:
  --kernel NAME        compare only this entry point; may be repeated
  --signatures FILE    compare the functions that this JSON file describes, and what they return
  --seed N             choose the inputs (default 1)
  --effort N           try N times as long to reach more code (default 1)
  --trials N           give each entry point at most N trials
  --edges              also try huge numbers, NaNs and the ends of ranges
  --tolerance X        let floats differ by X times the larger, or X if both are below 1 (default 0)
  --strict             count it against B if it breaks the rules that llc is known to break
  --discipline         B must also read only where A does, keep the same bytes in LDS, and wait where A does
  --wave-size 32|64    of shaders whose objects do not say (default: told from the code)
  --group-size N       the lanes in a shader's work-group (default one wave)
  --mutants N          also damage B's code N times for each entry point, and list the damage that goes unnoticed
  --stats FILE.json    write the verdicts, instructions, modelled cycles and coverage
  --help, --version    print this text, or the version

The last line is "N same, N differ, N inconclusive".
Exit status: 0 if none differ, 1 if any does or an input is bad, 2 for bad usage.
)";

namespace {

using namespace tool;

double parseTolerance(Value value) {
  const std::string text(value.text);
  char* end = nullptr;
  const double tolerance = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(tolerance >= 0 && tolerance < 1))
    throw UsageError("--tolerance takes a number from 0 to below 1, not '" + text + "'");
  return tolerance;
}

// clang-format off
constexpr Option<Command> kOptions[] = {
    {"--kernel",     Form::Optional, [](Command& c, Value v) { c.kernels.emplace_back(v.text); }},
    {"--signatures", Form::Optional, [](Command& c, Value v) { c.signatures = v.text; }},
    {"--seed",       Form::Optional, [](Command& c, Value v) { c.settings.seed = v.number(); }},
    {"--effort",     Form::Optional, [](Command& c, Value v) { c.settings.effort = v.number(1, 10000); }},
    {"--trials",     Form::Optional, [](Command& c, Value v) { c.settings.maxTrials = v.number(1, UINT32_MAX); }},
    {"--edges",      Form::Flag,     [](Command& c, Value) { c.settings.triesEdges = true; }},
    {"--tolerance",  Form::Optional, [](Command& c, Value v) { c.settings.tolerance = parseTolerance(v); }},
    {"--strict",     Form::Flag,     [](Command& c, Value) { c.settings.strict = true; }},
    {"--discipline", Form::Flag,     [](Command& c, Value) { c.settings.discipline = true; }},
    {"--wave-size",  Form::Optional, [](Command& c, Value v) { c.settings.waveSize = v.waveSize(); }},
    {"--group-size", Form::Optional, [](Command& c, Value v) { c.settings.groupLanes = v.number(1, 1024); }},
    {"--mutants",    Form::Optional, [](Command& c, Value v) { c.settings.mutants = v.number(); }},
    {"--stats",      Form::Optional, [](Command& c, Value v) { c.statistics = v.text; }},
    {"--help",       Form::Flag,     [](Command& c, Value) { c.wantsHelp = true; }},
    {"-h",           Form::Flag,     [](Command& c, Value) { c.wantsHelp = true; }},
};
// clang-format on

} // namespace

Command parseCommandLine(std::span<const char* const> words) {
  Command command;
  parseOptions<Command>(words, kOptions, command,
                        [](Command& c, std::string_view word) { c.files.emplace_back(word); });
  if (!command.wantsHelp && command.files.size() != 2)
    throw UsageError("two objects must be given, not " + std::to_string(command.files.size()));
  command.settings.modelsCycles = !command.statistics.empty();
  return command;
}

} // namespace swell::differ
