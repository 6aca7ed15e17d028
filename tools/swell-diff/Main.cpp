// swell-diff: compares two compilers' code by running it.

#include "CommandLine.h"
#include "common/Tool.h"
#include "support/Error.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cstdio>

namespace swell::differ {
namespace {

using namespace emu::diff;

/// By Verdict.
constexpr const char* kVerdicts[] = {"same", "differ", "inconclusive"};

const char* nameOf(Verdict verdict) { return kVerdicts[static_cast<size_t>(verdict)]; }

size_t countOf(std::span<const Finding> findings, Verdict verdict) {
  return std::ranges::count(findings, verdict, &Finding::verdict);
}

/// An entry point that only one object has is compared too, and differs.
std::vector<std::string> entryPoints(const Command& command, const Side& a, const Side& b) {
  std::vector<std::string> names = a.object.kernelNames();
  for (const std::string& name : b.object.kernelNames())
    if (!llvm::is_contained(names, name))
      names.push_back(name);
  for (const std::string& name : command.kernels)
    if (!llvm::is_contained(names, name))
      fail("neither object has an entry point named '" + name + "'");
  return command.kernels.empty() ? names : command.kernels;
}

std::vector<Signature> describedFunctions(const Command& command) {
  const std::vector<uint8_t> text = tool::readFile(command.signatures);
  std::vector<Signature> signatures = readSignatures({reinterpret_cast<const char*>(text.data()), text.size()});
  for (const std::string& name : command.kernels)
    if (std::ranges::count(signatures, name, &Signature::name) == 0)
      fail("'" + command.signatures + "' has no function named '" + name + "'");
  if (!command.kernels.empty())
    std::erase_if(signatures, [&](const Signature& each) { return !llvm::is_contained(command.kernels, each.name); });
  return signatures;
}

void print(const Finding& finding) {
  const Usage& b = finding.usage[1];
  const std::string detail =
      finding.verdict != Verdict::Same
          ? finding.reason
          : llvm::formatv("{0} trials reach {1} of B's {2} instructions", finding.trials, b.reached, b.code).str();
  std::printf("%s %s: %s\n", nameOf(finding.verdict), finding.name.c_str(), detail.c_str());
  for (const std::string& survivor : finding.survivors)
    std::printf("  unnoticed: %s\n", survivor.c_str());
  std::fflush(stdout);
}

llvm::json::Object toJson(const Usage& usage) {
  return llvm::json::Object{
      {"instructions", usage.instructions},
      {"cycles", usage.cycles},
      {"reached", usage.reached},
      {"code", usage.code},
      {"share", usage.code ? static_cast<double>(usage.reached) / static_cast<double>(usage.code) : 0}};
}

std::string statisticsJson(std::span<const Finding> findings, const Side& a, const Side& b) {
  std::array totals{coverageOf(a), coverageOf(b)};
  uint64_t mutants = 0, survivors = 0;
  llvm::json::Array entries;
  for (const Finding& finding : findings) {
    for (size_t side = 0; side < totals.size(); ++side) {
      totals[side].instructions += finding.usage[side].instructions;
      totals[side].cycles += finding.usage[side].cycles;
    }
    mutants += finding.mutants;
    survivors += finding.survivors.size();
    entries.push_back(llvm::json::Object{{"name", llvm::json::fixUTF8(finding.name)},
                                         {"verdict", nameOf(finding.verdict)},
                                         {"trials", finding.trials},
                                         {"a", toJson(finding.usage[0])},
                                         {"b", toJson(finding.usage[1])}});
  }
  llvm::json::Object root{{"a", toJson(totals[0])},
                          {"b", toJson(totals[1])},
                          {"mutants", mutants},
                          {"caught", mutants - survivors},
                          {"entries", std::move(entries)}};
  for (Verdict verdict : {Verdict::Same, Verdict::Differ, Verdict::Inconclusive})
    root[nameOf(verdict)] = countOf(findings, verdict);
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(root)));
}

int run(const Command& command) {
  if (command.wantsHelp) {
    std::fwrite(kHelp.data(), 1, kHelp.size(), stdout);
    return 0;
  }
  Side a(command.files[0], tool::readFile(command.files[0])), b(command.files[1], tool::readFile(command.files[1]));
  if (&a.object.processor() != &b.object.processor())
    fail("'" + a.name + "' and '" + b.name + "' are for different processors");
  std::vector<Finding> findings;
  if (command.signatures.empty())
    for (const std::string& name : entryPoints(command, a, b))
      print(findings.emplace_back(compare(a, b, name, command.settings)));
  else
    for (const Signature& signature : describedFunctions(command))
      print(findings.emplace_back(compare(a, b, signature, command.settings)));
  if (!command.statistics.empty())
    tool::writeFile(command.statistics, statisticsJson(findings, a, b));
  std::printf("%zu same, %zu differ, %zu inconclusive\n", countOf(findings, Verdict::Same),
              countOf(findings, Verdict::Differ), countOf(findings, Verdict::Inconclusive));
  return countOf(findings, Verdict::Differ) == 0 ? 0 : 1;
}

} // namespace
} // namespace swell::differ

int main(int argc, char** argv) {
  using namespace swell::differ;
  const std::span<const char* const> words(argv + 1, argv + argc);
  return swell::tool::runProgram("swell-diff", words, [&] { return run(parseCommandLine(words)); });
}
