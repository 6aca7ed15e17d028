#include "explain/Recorder.h"

#include "mc/Codec.h"
#include "object/Conventions.h"

namespace swell::explain {
namespace {

using namespace ir;

bool touchesSpillSlot(const Inst& inst) {
  return inst.op == Op::Move &&
         llvm::any_of(inst.slots(), [](Value slot) { return slot.isRegister() && spill::isSlot(slot.reg); });
}

std::string labelOf(size_t block) { return "bb" + std::to_string(block); }

} // namespace

NamedValue describeValue(const Function& fn, Value value) {
  if (value.id() >= fn.source.valueNames.size() || fn.source.valueNames[value.id()].empty())
    return {};
  return {fn.source.valueNames[value.id()], fn.source.describe(fn.defOf(value)->location)};
}

void Recorder::beforeWaterfalls(const Function& fn) {
  functions_[fn.symbol] = {.name = fn.name,
                           .kind = fn.kernel   ? "kernel"
                                   : fn.shader ? "shader"
                                               : "function",
                           .budget = {fn.budget.vgprs, fn.budget.sgprs, fn.budget.agprs},
                           .waterfalls = findWaterfalls(fn)};
}

void Recorder::afterAllocation(Function& fn) {
  const std::vector<Pressure> pressures = measurePressure(fn);
  functions_[fn.symbol].spills = findSpills(fn, pressures);
  symbols_ = fn.symbols;
  points_.clear();
  firstPointLocation_ = fn.source.locations.size() + 1;
  for (const Block& block : fn.blocks) {
    for (Inst* inst : block.insts) {
      points_.push_back({inst->location, pressures[points_.size()], touchesSpillSlot(*inst)});
      inst->location = fn.source.add(fn.source[inst->location]);
    }
  }
}

void Recorder::addRows(const MachineFunction& code, FunctionReport& report, std::vector<size_t>& firstRows) const {
  Row row;
  for (const auto [index, block] : llvm::enumerate(code.blocks)) {
    if (index != 0)
      report.listing.push_back({labelOf(index) + ":", row.source, row.pressure});
    for (std::span<const mc::Inst> rest = block.insts; !rest.empty();) {
      const mc::Inst& inst = rest.front();
      row.isSpillCode = false;
      if (inst.location >= firstPointLocation_) {
        const size_t point = inst.location - firstPointLocation_;
        firstRows[point] = std::min(firstRows[point], report.listing.size());
        row.pressure = points_[point].pressure;
        row.isSpillCode = points_[point].isSpillCode;
      }
      if (code.source[inst.location].line != 0)
        row.source = code.source.describe(inst.location);
      const mc::Inst* user = object::findSymbolUser(rest);
      const std::string name = inst.info().has(trait::Branch) ? labelOf(inst.mods.imm)
                               : user != nullptr              ? (*symbols_)[user->mods.imm].name
                                                              : "";
      row.text.clear();
      rest = rest.subspan(mc::print(code.target, rest, row.text, name));
      report.listing.push_back(row);
    }
  }
}

void Recorder::afterFinalizing(MachineFunction& code) {
  constexpr size_t kNoRow = SIZE_MAX;
  FunctionReport& report = functions_[code.symbol];
  std::vector<size_t> firstRows(points_.size(), kNoRow);
  addRows(code, report, firstRows);
  // An instruction that left no code is where the next one is.
  size_t next = std::max<size_t>(report.listing.size(), 1) - 1;
  for (size_t& row : llvm::reverse(firstRows))
    next = row = row != kNoRow ? row : next;
  for (Spill& spill : report.spills)
    spill.peakRow = firstRows[spill.peakRow];

  code.source.locations.resize(firstPointLocation_ - 1);
  for (MachineBlock& block : code.blocks)
    for (mc::Inst& inst : block.insts)
      if (inst.location >= firstPointLocation_)
        inst.location = points_[inst.location - firstPointLocation_].location;
}

Report Recorder::report(const Module& module, std::string input) && {
  Report report{std::move(input), module.target.id()};
  for (const MachineFunction& code : module.functions) {
    FunctionReport& function = report.functions.emplace_back(std::move(functions_[code.symbol]));
    function.used = {code.resources.vgprs, code.resources.sgprs, code.resources.agprs};
    function.scratchBytes = code.resources.scratchBytes;
    if (code.isEntryPoint())
      function.occupancy = explainOccupancy(code);
  }
  return report;
}

} // namespace swell::explain
