// Watches functions go through the pipeline, and reports on them. The code comes out as it would unwatched.
//
// Needs: ImportOptions::keepNames; one function at a time.
// Cost:  a liveness analysis of each register file, and a walk of a block for each peak that is reported.
#pragma once

#include "explain/Report.h"
#include "ir/Function.h"

#include <map>

namespace swell::explain {

class Recorder {
public:
  void beforeWaterfalls(const ir::Function& fn);
  /// Gives each instruction a location of its own, by which its machine code is found again.
  void afterAllocation(ir::Function& fn);
  /// Puts the locations back.
  void afterFinalizing(ir::MachineFunction& code);

  /// Of the finished module.
  Report report(const ir::Module& module, std::string input) &&;

private:
  /// An instruction of the allocated function.
  struct Point {
    uint32_t location;
    Pressure pressure;
    bool isSpillCode;
  };

  void addRows(const ir::MachineFunction& code, FunctionReport& report, std::vector<size_t>& firstRows) const;

  std::map<ir::SymbolId, FunctionReport> functions_;
  std::vector<Point> points_;
  uint32_t firstPointLocation_ = 0;
  const std::vector<ir::Symbol>* symbols_ = nullptr;
};

// What it is built from.

/// Nothing if no value of the input stands for it.
NamedValue describeValue(const ir::Function& fn, ir::Value value);
std::vector<Waterfall> findWaterfalls(const ir::Function& fn);
/// For each instruction of an allocated function, in order.
std::vector<Pressure> measurePressure(const ir::Function& fn);
/// Their `peakRow` is the number of an instruction.
std::vector<Spill> findSpills(const ir::Function& fn, std::span<const Pressure> pressures);
Occupancy explainOccupancy(const ir::MachineFunction& function);

} // namespace swell::explain
