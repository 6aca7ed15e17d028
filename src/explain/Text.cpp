// The report in words.
#include "explain/Report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace swell::explain {
namespace {

using llvm::formatv;

std::string at(const std::string& source) { return source.empty() ? "" : " at " + source; }

std::string counted(unsigned count, const char* noun) {
  return formatv("{0} {1}{2}", count, noun, count != 1 ? "s" : "");
}

Finding describe(const Occupancy& occupancy) {
  Finding finding;
  std::vector<std::string> binding;
  for (const Limit& limit : occupancy.limits) {
    const std::string amount = formatv("{0} {1}", limit.used, limit.resource);
    if (occupancy.binds(limit))
      binding.push_back(amount);
    std::string& detail = finding.details.emplace_back(amount + ": " + counted(limit.waves, "wave"));
    if (limit.forMore)
      detail += formatv("; more with {0} or fewer", *limit.forMore);
  }
  finding.summary = formatv("Occupancy: {0} of {1} waves per SIMD", occupancy.waves, occupancy.mostWaves);
  if (!binding.empty())
    finding.summary += ", limited by " + llvm::join(binding, " and by ");
  return finding;
}

Finding describe(const Waterfall& waterfall) {
  Finding finding{"Waterfall loop for " + waterfall.operation + at(waterfall.source)};
  if (waterfall.operations > 1)
    finding.summary += formatv(", and for {0} more like it", waterfall.operations - 1);
  for (const NamedValue& link : waterfall.chain)
    finding.details.push_back((finding.details.empty() ? "it needs " : "which depends on ") + link.name +
                              at(link.source));
  finding.details.push_back((finding.details.empty() ? "its operand" : "which") +
                            std::string(" differs between lanes: ") + waterfall.cause);
  return finding;
}

Finding describe(const Spill& spill, const FunctionReport& function) {
  Finding finding{formatv("Spill of {0} from {1}{2}: pressure peaks at {3}{4} (row {5}), with a budget of {6}",
                          counted(spill.dwords, "dword"), kFileNames[spill.file], at(spill.source), spill.peak,
                          spill.peakSource.empty() ? "" : " in " + spill.peakSource, spill.peakRow + 1,
                          function.budget[spill.file]),
                  {},
                  spill.peakRow};
  if (spill.peak <= function.budget[spill.file])
    finding.details.emplace_back("calls, reserved registers, alignment or the occupancy leave less room than that");
  for (const NamedValue& value : spill.live)
    finding.details.push_back("live there: " + counted(value.dwords, "dword") + " of " + value.name + at(value.source));
  return finding;
}

} // namespace

std::vector<Finding> findingsOf(const FunctionReport& function) {
  Finding uses{"Uses "};
  for (const File file : {Vgprs, Agprs, Sgprs})
    if (file != Agprs || function.used[file] != 0)
      uses.summary += formatv("{0} {1}, ", function.used[file], kFileNames[file]);
  uses.summary += formatv("and {0} bytes of scratch per lane", function.scratchBytes);
  std::vector<Finding> findings = {uses};
  if (function.occupancy)
    findings.push_back(describe(*function.occupancy));
  for (const Waterfall& waterfall : function.waterfalls)
    findings.push_back(describe(waterfall));
  for (const Spill& spill : function.spills)
    findings.push_back(describe(spill, function));
  return findings;
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text))
    result += llvm::isASCII(letter) && !llvm::isPrint(letter) ? "\\" + llvm::utohexstr(letter, false, 2)
                                                              : std::string(1, letter);
  return result;
}

std::string toText(const Report& report) {
  std::string text = printable(report.input + " for " + report.processor) + "\n";
  for (const FunctionReport& function : report.functions) {
    text += "\n" + function.kind + " " + printable(function.name) + "\n";
    for (const Finding& finding : findingsOf(function)) {
      text += "  " + printable(finding.summary) + "\n";
      for (const std::string& detail : finding.details)
        text += "    " + printable(detail) + "\n";
    }
  }
  return text;
}

} // namespace swell::explain
