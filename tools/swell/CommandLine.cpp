#include "CommandLine.h"

#include "LlcOptions.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace swell {
namespace {

namespace cl = llvm::cl;

constexpr const char* kOverview = "compiles LLVM IR, as text or bitcode, for AMD GPUs\n\n"
                                  "  swell -mcpu=gfx1100 kernel.bc -o kernel.hsaco\n";

struct Extension {
  std::string_view text;
  FileType type;
};

/// The first of each type is the one that a default name gets.
constexpr Extension kExtensions[] = {{".s", FileType::Assembly},    {".o", FileType::Object},
                                     {".obj", FileType::Object},    {".hsaco", FileType::CodeObject},
                                     {".co", FileType::CodeObject}, {".so", FileType::CodeObject}};

/// The values of -filetype.
enum class Format : uint8_t { Assembly, Object, CodeObject, Null };
constexpr FileType kTypeOfFormat[] = {FileType::Assembly, FileType::Object, FileType::CodeObject, FileType::Object};

/// By ExplanationFormat.
constexpr std::string_view kExplanationExtensions[] = {".txt", ".json", ".html"};

enum class Contraction : uint8_t { Off, On, Fast };

struct Options {
  cl::OptionCategory main{"Compilation options"};
  cl::list<std::string> inputs{cl::Positional, cl::desc("IN.ll|IN.bc|-..."), cl::cat(main)};
  cl::opt<std::string> output{
      "o", cl::desc("The output, -, or a directory/ (default: the input's name with another extension)"),
      cl::value_desc("file"), cl::cat(main)};
  cl::opt<Format> format{
      "filetype", cl::desc("What to write (default: by the output's extension, or else assembly)"),
      cl::values(clEnumValN(Format::Assembly, "asm", "Assembly for llvm-mc (.s)"),
                 clEnumValN(Format::Object, "obj", "A relocatable object (.o)"),
                 clEnumValN(Format::CodeObject, "hsaco", "A linked code object, ready to load (.hsaco, .co)"),
                 clEnumValN(Format::Null, "null", "Nothing")),
      cl::cat(main)};
  cl::opt<std::string> triple{"mtriple", cl::desc("Replaces the module's target triple"), cl::value_desc("triple"),
                              cl::cat(main)};
  cl::opt<std::string> cpu{"mcpu", cl::desc("The processor, or help (default: the functions' target-cpu)"),
                           cl::value_desc("gfx"), cl::cat(main)};
  cl::list<std::string> attributes{"mattr", cl::desc("Features to turn on or off, such as +wavefrontsize64"),
                                   cl::value_desc("+a,-b"), cl::cat(main)};
  cl::opt<std::string> level{"O",
                             cl::desc("0 to 3, which all give the same code"),
                             cl::value_desc("level"),
                             cl::Prefix,
                             cl::init("2"),
                             cl::cat(main)};
  cl::opt<Contraction> contraction{"fp-contract", cl::desc("Where to fuse a floating-point multiply and add"),
                                   cl::init(Contraction::On),
                                   cl::values(clEnumValN(Contraction::Fast, "fast", "Anywhere"),
                                              clEnumValN(Contraction::On, "on", "Where the IR allows it (default)"),
                                              clEnumValN(Contraction::Off, "off", "The same as on")),
                                   cl::cat(main)};
  cl::opt<std::string> denormals{"denormal-fp-math",
                                 cl::desc("ieee, or preserve-sign to flush, where the IR does not say"),
                                 cl::value_desc("mode"), cl::cat(main)};
  cl::opt<std::string> denormals32{"denormal-fp-math-f32", cl::desc("The same, for float alone"),
                                   cl::value_desc("mode"), cl::cat(main)};
  cl::opt<unsigned> codeObjectVersion{"amdhsa-code-object-version",
                                      cl::desc("4, 5 or 6 (the default), for a module that names none"),
                                      cl::value_desc("n"), cl::cat(main)};
  cl::opt<unsigned> threads{"j", cl::desc("How many files or functions to compile at once (default: one per core)"),
                            cl::value_desc("n"), cl::Prefix, cl::cat(main)};

  cl::OptionCategory inspection{"Inspection options"};
  cl::opt<std::string> explain{
      "explain",
      cl::desc("Says what limits occupancy, and what causes waterfall loops and spills, instead of writing code"),
      cl::value_desc("text|json|html"), cl::ValueOptional, cl::cat(inspection)};
  cl::list<std::string> printAfter{"print-after",
                                   cl::desc("Prints the IR to standard error after these stages, or all"),
                                   cl::value_desc("stage,..."), cl::CommaSeparated, cl::cat(inspection)};
  cl::opt<bool> timeStages{"time-stages", cl::desc("Prints the time spent in each stage to standard error"),
                           cl::cat(inspection)};
  cl::opt<unsigned> repeat{"repeat", cl::desc("Compiles n more times; --time-stages shows the fastest"),
                           cl::value_desc("n"), cl::cat(inspection)};
  cl::opt<bool> check{"check", cl::desc("Verifies the IR after each stage, and checks allocation, waits and hazards"),
                      cl::cat(inspection)};
  cl::opt<unsigned> maxVgprs{"max-vgprs", cl::desc("Spills to stay within this many VGPRs"), cl::value_desc("n"),
                             cl::cat(inspection)};
  cl::opt<unsigned> maxSgprs{"max-sgprs", cl::desc("Spills to stay within this many SGPRs"), cl::value_desc("n"),
                             cl::cat(inspection)};

  // More of llc's. Code for a GPU is position-independent and small, whatever is asked.
  cl::opt<std::string> architecture{"march", cl::Hidden}, language{"x", cl::Hidden};
  cl::opt<std::string> relocationModel{"relocation-model", cl::Hidden}, codeModel{"code-model", cl::Hidden};
  cl::opt<bool> verify{"verify-machineinstrs", cl::Hidden}, timePasses{"time-passes", cl::Hidden};
  cl::opt<bool> printAfterAll{"print-after-all", cl::Hidden};
};

struct UsageError {
  std::string message;
};

unsigned inRange(const cl::opt<unsigned>& option, unsigned least, unsigned most) {
  if (option.getNumOccurrences() != 0 && (option < least || option > most))
    throw UsageError{(option.ArgStr.size() == 1 ? "-" : "--") + option.ArgStr.str() + " must be from " +
                     std::to_string(least) + " to " + std::to_string(most)};
  return option;
}

void checkOneOf(const cl::opt<std::string>& option, std::initializer_list<llvm::StringRef> values) {
  if (option.getNumOccurrences() != 0 && !llvm::is_contained(values, option.getValue()))
    throw UsageError{"-" + option.ArgStr.str() + " must be " + llvm::join(values, " or ") + ", not '" + option + "'"};
}

void checkLlcOptions(const Options& options, const LlcOptions& others) {
  checkOneOf(options.architecture, {"amdgcn"});
  checkOneOf(options.language, {"ir"});
  checkOneOf(options.relocationModel, {"pic", "static", "dynamic-no-pic"});
  checkOneOf(options.codeModel, {"small", "medium", "large"});
  if (const std::string refused = others.refused(); !refused.empty())
    throw UsageError{"Swell has no counterpart of llc's " + refused};
  if (const std::string ignored = others.ignored(); !ignored.empty())
    llvm::errs() << "swell: note: ignoring what only tunes llc: " << ignored << '\n';
}

std::vector<FunctionAttribute> defaultAttributes(const Options& options) {
  std::vector<FunctionAttribute> attributes;
  for (const cl::opt<std::string>* mode : {&options.denormals, &options.denormals32}) {
    checkOneOf(*mode, {"ieee", "preserve-sign", "positive-zero", "dynamic"});
    if (!mode->empty())
      attributes.push_back({mode->ArgStr.str(), *mode});
  }
  return attributes;
}

[[noreturn]] void listProcessors() {
  for (const Processor& processor : allProcessors())
    llvm::outs() << processor.name << '\n';
  std::exit(EXIT_SUCCESS);
}

/// As llc does, Swell reads standard input if no file is named, unless it would only seem to hang.
bool hasImpliedInput(bool hasOptions) {
  namespace fs = llvm::sys::fs;
  fs::file_status status;
  return !fs::status(/*FD=*/0, status) &&
         (fs::is_regular_file(status) || (hasOptions && status.type() != fs::file_type::character_file));
}

std::bitset<kNumStages> parseStages(const cl::list<std::string>& names) {
  // The others leave no IR to print.
  const auto* first = kStageNames.begin() + static_cast<size_t>(Stage::Import);
  const auto* last = kStageNames.begin() + static_cast<size_t>(Stage::Finalize) + 1;
  std::bitset<kNumStages> stages;
  for (const std::string& name : names) {
    if (name != "all" && std::find(first, last, name) == last)
      throw UsageError{"--print-after: no stage is named '" + name + "'; choose from all, " +
                       llvm::join(std::vector<llvm::StringRef>(first, last), ", ")};
    for (const auto* stage = first; stage != last; ++stage)
      if (name == "all" || name == *stage)
        stages.set(stage - kStageNames.begin());
  }
  return stages;
}

FileType chooseFileType(const Options& options) {
  if (options.format.getNumOccurrences() != 0)
    return kTypeOfFormat[static_cast<size_t>(options.format.getValue())];
  const std::string extension = llvm::sys::path::extension(options.output).lower();
  const auto* known = std::ranges::find(kExtensions, extension, &Extension::text);
  return known != std::end(kExtensions) ? known->type : FileType::Assembly;
}

/// By name, or else by the output's extension.
std::optional<ExplanationFormat> chooseExplanation(const Options& options) {
  if (options.explain.getNumOccurrences() == 0)
    return std::nullopt;
  const std::string name = options.explain.empty() ? llvm::sys::path::extension(options.output).substr(1).lower()
                                                   : options.explain.getValue();
  if (!options.explain.empty() && !llvm::is_contained({"text", "json", "html"}, name))
    throw UsageError{"--explain=" + name + " is not one of text, json and html"};
  return name == "json" ? ExplanationFormat::Json : name == "html" ? ExplanationFormat::Html : ExplanationFormat::Text;
}

std::string defaultOutput(llvm::StringRef input, std::string_view extension) {
  if (input == "-")
    return "-";
  if (!input.consume_back(".ll"))
    input.consume_back(".bc");
  return input.str().append(extension);
}

std::vector<Job> planJobs(const Options& options, const CommandLine& line) {
  const bool isBatch = options.inputs.size() > 1;
  const std::string output = line.explanation && !isBatch && options.output.empty() ? "-" : options.output.getValue();
  const std::string_view extension =
      line.explanation ? kExplanationExtensions[static_cast<size_t>(*line.explanation)]
                       : std::ranges::find(kExtensions, line.compile.fileType, &Extension::type)->text;
  const bool intoDirectory = output.ends_with('/') || (isBatch && llvm::sys::fs::is_directory(output));
  if (isBatch && !output.empty() && !intoDirectory)
    throw UsageError{"with several inputs, -o must name a directory"};
  if ((isBatch || intoDirectory) && llvm::is_contained(options.inputs, "-"))
    throw UsageError{"standard input must be the only input, and its output a file"};

  std::vector<Job> jobs;
  llvm::StringMap<llvm::StringRef> writers;
  for (const std::string& input : options.inputs) {
    llvm::SmallString<128> path(output.empty() ? defaultOutput(input, extension) : output);
    if (intoDirectory)
      llvm::sys::path::append(path, defaultOutput(llvm::sys::path::filename(input), extension));
    if (const auto [writer, isNew] = writers.try_emplace(path, input); !isNew)
      throw UsageError{("'" + writer->second + "' and '" + input + "' would both be written to '" + path + "'").str()};
    jobs.push_back({input, std::string(path)});
  }
  return jobs;
}

CommandLine interpret(const Options& options) {
  constexpr unsigned kMostVgprs = 256;
  constexpr unsigned kMostSgprs = 106;
  constexpr unsigned kMostThreads = 1024;
  if (options.inputs.empty())
    throw UsageError{"no input file (use - for standard input)"};
  if (options.level.size() != 1 || options.level[0] < '0' || options.level[0] > '3')
    throw UsageError{"-O" + options.level + " is not one of -O0, -O1, -O2 and -O3"};

  CommandLine line{.triple = options.triple,
                   .defaultAttributes = defaultAttributes(options),
                   .timeStages = options.timeStages || options.timePasses,
                   .repeats = options.repeat,
                   .explanation = chooseExplanation(options)};
  line.compile = {.import = {.cpu = options.cpu,
                             .attributes = llvm::join(options.attributes, ","),
                             .contractAll = options.contraction == Contraction::Fast,
                             .codeObjectVersion = inRange(options.codeObjectVersion, 4, 6)},
                  .pipeline = {.check = options.check || options.verify,
                               .printAfter = parseStages(options.printAfter),
                               .maxVgprs = static_cast<uint16_t>(inRange(options.maxVgprs, 1, kMostVgprs)),
                               .maxSgprs = static_cast<uint16_t>(inRange(options.maxSgprs, 1, kMostSgprs))},
                  .fileType = chooseFileType(options),
                  .threads = inRange(options.threads, 1, kMostThreads)};
  line.jobs = planJobs(options, line);
  if (options.format == Format::Null)
    for (Job& job : line.jobs)
      job.output = "/dev/null";
  return line;
}

} // namespace

std::optional<CommandLine> CommandLine::parse(int argc, const char* const* argv) {
  // LLVM's libraries have registered options of their own, one of them --print-after, which mean nothing here.
  for (cl::Option* option : llvm::to_vector(llvm::make_second_range(cl::getRegisteredOptions())))
    if (!llvm::is_contained({"help", "h", "version"}, option->ArgStr))
      option->removeArgument();

  Options options;
  const LlcOptions llcOptions({argv + 1, argv + argc});
  cl::SetVersionPrinter([](llvm::raw_ostream& out) {
    out << "swell " SWELL_VERSION " (reads the IR of LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(argc, argv, kOverview, &llvm::errs()))
    return std::nullopt;
  if (options.cpu == "help")
    listProcessors();
  if (options.inputs.empty() && hasImpliedInput(argc > 1))
    options.inputs.push_back("-");
  if (options.printAfterAll)
    options.printAfter.push_back("all");
  try {
    checkLlcOptions(options, llcOptions);
    return interpret(options);
  } catch (const UsageError& error) {
    llvm::errs() << "swell: error: " << error.message << ". Try: 'swell --help'\n";
    return std::nullopt;
  }
}

} // namespace swell
