// The report for programs. docs/explain.md lists the keys.
#include "explain/Report.h"

#include <llvm/Support/JSON.h>

namespace swell::explain {

using llvm::json::Object;
using llvm::json::Value;

namespace {

Value textOrNull(const std::string& text) {
  return text.empty() ? Value(nullptr) : Value(llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text));
}

Value byFile(const Pressure& counts) {
  return Object{{"vgprs", counts[Vgprs]}, {"sgprs", counts[Sgprs]}, {"agprs", counts[Agprs]}};
}

template <class Item, class Convert>
Value listOf(const std::vector<Item>& items, Convert convert) {
  return llvm::json::Array(llvm::map_range(items, convert));
}

Value valueOf(const NamedValue& value) {
  Object object{{"name", textOrNull(value.name)}, {"source", textOrNull(value.source)}};
  if (value.dwords != 0)
    object["dwords"] = value.dwords;
  return object;
}

Value occupancyOf(const Occupancy& occupancy) {
  const auto limitOf = [&](const Limit& limit) -> Value {
    return Object{{"resource", limit.resource},
                  {"used", limit.used},
                  {"waves", limit.waves},
                  {"binding", occupancy.binds(limit)},
                  {"for_more", limit.forMore}};
  };
  return Object{
      {"waves", occupancy.waves}, {"most_waves", occupancy.mostWaves}, {"limits", listOf(occupancy.limits, limitOf)}};
}

Value waterfallOf(const Waterfall& waterfall) {
  return Object{{"operation", waterfall.operation},
                {"source", textOrNull(waterfall.source)},
                {"operations", waterfall.operations},
                {"chain", listOf(waterfall.chain, valueOf)},
                {"cause", waterfall.cause}};
}

Value spillOf(const Spill& spill) {
  return Object{{"file", llvm::StringRef(kFileNames[spill.file]).lower()},
                {"dwords", spill.dwords},
                {"source", textOrNull(spill.source)},
                {"peak", spill.peak},
                {"peak_source", textOrNull(spill.peakSource)},
                {"peak_row", spill.peakRow},
                {"live", listOf(spill.live, valueOf)}};
}

Value rowOf(const Row& row) {
  return Object{{"text", textOrNull(row.text)},
                {"source", textOrNull(row.source)},
                {"pressure", byFile(row.pressure)},
                {"spill_code", row.isSpillCode}};
}

Value functionOf(const FunctionReport& function) {
  return Object{{"name", textOrNull(function.name)},
                {"kind", function.kind},
                {"used", byFile(function.used)},
                {"budget", byFile(function.budget)},
                {"scratch_bytes", function.scratchBytes},
                {"occupancy", function.occupancy ? occupancyOf(*function.occupancy) : nullptr},
                {"waterfalls", listOf(function.waterfalls, waterfallOf)},
                {"spills", listOf(function.spills, spillOf)},
                {"listing", listOf(function.listing, rowOf)}};
}

} // namespace

std::string toJson(const Report& report) {
  std::string text;
  llvm::raw_string_ostream(text) << Value(Object{{"input", textOrNull(report.input)},
                                                 {"processor", report.processor},
                                                 {"functions", listOf(report.functions, functionOf)}})
                                 << '\n';
  return text;
}

} // namespace swell::explain
