// What `swell --explain` says about a module, and the forms in which it says so.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace swell::explain {

/// Register files, as the report numbers them.
enum File : uint8_t { Vgprs, Sgprs, Agprs, kNumFiles };
constexpr std::array<const char*, kNumFiles> kFileNames = {"VGPRs", "SGPRs", "AGPRs"};
using Pressure = std::array<uint32_t, kNumFiles>;

// A `source` is "file:line:column", or empty if it is not known.

struct NamedValue {
  std::string name; ///< as in the input, with what defines it
  std::string source;
  unsigned dwords = 0;
};

/// One thing that bounds the waves of a SIMD.
struct Limit {
  std::string resource;
  unsigned used = 0;
  unsigned waves = 0;
  std::optional<unsigned> forMore; ///< the most that would allow more waves
};

struct Occupancy {
  unsigned waves = 0;
  unsigned mostWaves = 0;
  std::vector<Limit> limits;

  bool binds(const Limit& limit) const { return limit.waves == waves && waves < mostWaves; }
};

struct Waterfall {
  std::string operation;
  std::string source;
  unsigned operations = 1;       ///< that follow each other with the same operands
  std::vector<NamedValue> chain; ///< from the operand back to the first value that differs between lanes
  std::string cause;             ///< why that one does
};

/// The spills that make room for one peak of pressure.
struct Spill {
  File file = Vgprs;
  unsigned dwords = 0;
  std::string source; ///< of the first of them
  unsigned peak = 0;
  std::string peakSource;
  size_t peakRow = 0;           ///< in the listing
  std::vector<NamedValue> live; ///< the largest values at the peak
};

struct Row {
  std::string text; ///< an instruction or a label
  std::string source;
  Pressure pressure{}; ///< the dwords that are live, whether in registers or spilled
  bool isSpillCode = false;
};

struct FunctionReport {
  std::string name;
  std::string kind;
  Pressure used{}, budget{};
  unsigned scratchBytes = 0;
  std::optional<Occupancy> occupancy; ///< of an entry point
  std::vector<Waterfall> waterfalls;
  std::vector<Spill> spills;
  std::vector<Row> listing;
};

struct Report {
  std::string input;
  std::string processor;
  std::vector<FunctionReport> functions;
};

/// One sentence, with any details under it, and the row of the listing that it is about.
struct Finding {
  std::string summary;
  std::vector<std::string> details;
  std::optional<size_t> row;
};

std::vector<Finding> findingsOf(const FunctionReport& function);

/// Valid UTF-8 with no control characters, whatever the input has called things.
std::string printable(std::string_view text);

std::string toText(const Report& report);
std::string toJson(const Report& report);
/// One page that needs no other file, and has no script.
std::string toHtml(const Report& report);

} // namespace swell::explain
