// How many dwords are live at each instruction, and which peaks the spills are for.
#include "explain/Recorder.h"

#include "analysis/Liveness.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace swell::explain {
namespace {

using namespace ir;

/// By File.
constexpr Bank kBanks[] = {Bank::Vgpr, Bank::Sgpr, Bank::Agpr};
/// Of each register file; the rest are counted with the least of these.
constexpr size_t kMostPeaks = 8;
constexpr size_t kMostValues = 6;

/// The values of one register file, on a walk backward through a block.
class LiveValues {
public:
  LiveValues(const Function& fn, File file) : fn_(fn), bank_(kBanks[file]), liveness_(fn, bank_) {}

  void enterFromEnd(BlockId block) {
    values_.clear();
    dwords_ = 0;
    liveness_.liveOut(block).forEach([&](ValueId id) { add(Value::temp(id)); });
  }

  /// Returns the greater of what is live before and after the instruction. The last call of `atPeak` sees that.
  unsigned stepBack(const Inst& inst, llvm::function_ref<void()> atPeak = nullptr) {
    llvm::for_each(inst.results(), [&](Value result) { add(result); });
    const unsigned after = dwords_;
    if (atPeak)
      atPeak();
    if (inst.op == Op::Phi) // which all take effect at once
      return after;
    for (const Value result : inst.results())
      if (result.isTemp() && values_.erase(result.id()))
        dwords_ -= widthOf(result);
    llvm::for_each(inst.operands(), [&](Value operand) { add(operand); });
    if (atPeak && dwords_ > after)
      atPeak();
    return std::max(after, dwords_);
  }

  std::vector<NamedValue> largest() const {
    std::map<std::string, NamedValue> byName;
    for (const ValueId id : values_)
      if (const NamedValue value = describeValue(fn_, Value::temp(id)); !value.name.empty())
        byName.try_emplace(value.name, value).first->second.dwords += widthOf(Value::temp(id));
    std::vector<NamedValue> values;
    llvm::append_range(values, llvm::make_second_range(byName));
    std::ranges::sort(values, {}, [](const NamedValue& value) { return std::pair(~value.dwords, value.name); });
    values.resize(std::min(values.size(), kMostValues));
    return values;
  }

private:
  unsigned widthOf(Value value) const { return fn_.bankOf(value) == Bank::Mask ? fn_.target.maskDwords() : 1; }
  void add(Value value) {
    if (value.isTemp() && fileOf(fn_.bankOf(value)) == bank_ && values_.insert(value.id()).second)
      dwords_ += widthOf(value);
  }

  const Function& fn_;
  Bank bank_;
  Liveness liveness_;
  llvm::DenseSet<ValueId> values_;
  unsigned dwords_ = 0;
};

/// A spill is for the highest peak between it and its first reload.
class SpillFinder {
public:
  SpillFinder(const Function& fn, std::span<const Pressure> pressures, File file)
      : fn_(fn), pressures_(pressures), file_(file) {}

  std::vector<Spill> run() {
    // What comes before the inputs saves registers for the caller.
    bool started = false;
    for (const Block& block : fn_.blocks) {
      for (const Inst* inst : block.insts) {
        advance(*inst);
        started |= inst->op == Op::Inputs;
        if (started && inst->op == Op::Move)
          visitMove(*inst);
      }
    }
    for (const size_t store : llvm::make_second_range(stores_))
      charge(store);
    mergePeaks();
    return highestPeaks();
  }

private:
  uint32_t pressureAt(size_t index) const { return pressures_[index][file_]; }

  void advance(const Inst& inst) {
    while (!maxima_.empty() && pressureAt(maxima_.back()) < pressureAt(insts_.size()))
      maxima_.pop_back();
    maxima_.push_back(insts_.size());
    insts_.push_back(&inst);
  }

  void visitMove(const Inst& move) {
    for (const auto [to, from] : llvm::zip(move.results(), move.operands())) {
      if (!from.isRegister())
        continue;
      if (const auto store = stores_.find(from.reg); store != stores_.end()) {
        charge(store->second);
        stores_.erase(store);
      } else if (spill::isSlot(to.reg) && !spill::isSlot(from.reg) && fileOf(from.reg) == kBanks[file_]) {
        stores_.try_emplace(to.reg, insts_.size() - 1);
      }
    }
  }

  void charge(size_t store) {
    Peak& peak = peaks_.try_emplace(*std::ranges::lower_bound(maxima_, store), Peak{store}).first->second;
    peak.firstStore = std::min(peak.firstStore, store);
    ++peak.dwords;
  }

  /// The instruction's own, or else that of the nearest one before it that has one.
  std::string sourceAt(size_t index) const {
    while (index != 0 && insts_[index]->location == 0)
      --index;
    return fn_.source.describe(insts_[index]->location);
  }

  /// Peaks with no real dip between them are one, at its highest point.
  void mergePeaks() {
    const uint32_t budget = std::array{fn_.budget.vgprs, fn_.budget.sgprs, fn_.budget.agprs}[file_];
    std::vector<std::pair<size_t, Peak>> merged;
    size_t end = 0; // of the last one's slopes
    for (const auto& [index, peak] : peaks_) {
      const uint32_t floor = std::min(pressureAt(index), budget) * 7 / 8;
      size_t first = index;
      while (first > end && pressureAt(first - 1) >= floor)
        --first;
      if (merged.empty() || first > end)
        merged.emplace_back(index, Peak{peak.firstStore});
      auto& [top, whole] = merged.back();
      for (end = std::max(end, first); end < pressures_.size() && pressureAt(end) >= floor; ++end)
        top = pressureAt(end) > pressureAt(top) ? end : top;
      whole = {std::min(whole.firstStore, peak.firstStore), whole.dwords + peak.dwords};
    }
    peaks_ = {merged.begin(), merged.end()};
  }

  std::vector<Spill> highestPeaks() const {
    std::vector<Spill> spills;
    for (const auto& [index, peak] : peaks_)
      spills.push_back({.file = file_, .dwords = peak.dwords, .peak = pressureAt(index), .peakRow = index});
    std::ranges::sort(spills, {}, [](const Spill& spill) { return std::pair(~spill.peak, spill.peakRow); });
    for (; spills.size() > kMostPeaks; spills.pop_back())
      spills[kMostPeaks - 1].dwords += spills.back().dwords;
    if (spills.empty())
      return spills;
    LiveValues live(fn_, file_);
    for (Spill& spill : spills) {
      spill.source = sourceAt(peaks_.at(spill.peakRow).firstStore);
      spill.peakSource = sourceAt(spill.peakRow);
      const Inst* peak = insts_[spill.peakRow];
      live.enterFromEnd(peak->block);
      for (auto inst = fn_.blocks[peak->block].insts.rbegin(); *inst != peak; ++inst)
        live.stepBack(**inst);
      live.stepBack(*peak, [&] { spill.live = live.largest(); });
    }
    return spills;
  }

  struct Peak {
    size_t firstStore;
    unsigned dwords = 0;
  };

  const Function& fn_;
  std::span<const Pressure> pressures_;
  File file_;
  std::vector<const Inst*> insts_;
  std::vector<size_t> maxima_;         ///< the instructions so far whose pressure no later one exceeds
  llvm::DenseMap<Reg, size_t> stores_; ///< by slot, those that have not been reloaded
  std::map<size_t, Peak> peaks_;
};

} // namespace

std::vector<Pressure> measurePressure(const Function& fn) {
  std::vector<Pressure> pressures;
  std::array<LiveValues, kNumFiles> live = {{{fn, Vgprs}, {fn, Sgprs}, {fn, Agprs}}};
  for (const auto [id, block] : llvm::enumerate(fn.blocks)) {
    const size_t first = pressures.size();
    pressures.resize(first + block.insts.size(), first != 0 ? pressures.back() : Pressure());
    // A block that only steers the wave is on no lane's path.
    const bool hasLanes = id == 0 || !block.preds.empty();
    for (const File file : {Vgprs, Sgprs, Agprs}) {
      live[file].enterFromEnd(id);
      for (size_t index = block.insts.size(); (hasLanes || file == Sgprs) && index-- != 0;)
        pressures[first + index][file] = live[file].stepBack(*block.insts[index]);
    }
  }
  return pressures;
}

std::vector<Spill> findSpills(const Function& fn, std::span<const Pressure> pressures) {
  std::vector<Spill> spills;
  for (const File file : {Vgprs, Agprs, Sgprs})
    llvm::append_range(spills, SpillFinder(fn, pressures, file).run());
  return spills;
}

} // namespace swell::explain
