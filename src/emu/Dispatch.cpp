// The dispatcher: starts work-groups and gives their waves turns.
//
// A wave runs until it ends, reaches a barrier or uses up its turn. Work-groups start in order, and one more becomes
// resident whenever a turn runs out, so a wave that spins on a lock or a flag never starves the wave that it waits for.
// The order is the same in every run.

#include "emu/Dispatch.h"

#include "emu/Fault.h"
#include "emu/Garbage.h"
#include "emu/InitialState.h"
#include "emu/Program.h"
#include "emu/Wave.h"
#include "support/Error.h"

#include <algorithm>
#include <list>

namespace swell::emu {
namespace {

/// As many as the largest processor of the generation holds: 192 SIMDs of 16.
constexpr size_t kMaxResidentWaves = 3072;

struct WorkGroup {
  Extent id;
  std::vector<uint8_t> lds;
  std::deque<Wave> waves;
  uint64_t barriers = 0; ///< that any wave has signalled

  bool any(Wave::State state) const { return std::ranges::find(waves, state, &Wave::state) != waves.end(); }
};

class Dispatcher {
public:
  Dispatcher(const CodeObject& object, const Kernel& kernel, const Grid& grid, Memory& memory, const Options& options)
      : kernel_(kernel), grid_(grid), memory_(memory), options_(options),
        program_(options.program ? *options.program : ownProgram_.emplace(object, kernel, options.strict)),
        garbage_(options.seed), wavesPerGroup_((grid.groupLanes() - 1) / kernel.target.waveSize + 1) {}

  Outcome run() {
    while (!resident_.empty() || hasGroupsLeft()) {
      if (hasGroupsLeft() && (resident_.size() + 1) * wavesPerGroup_ <= kMaxResidentWaves)
        startGroup();
      for (auto group = resident_.begin(); group != resident_.end();)
        group = runGroup(*group) ? resident_.erase(group) : std::next(group);
    }
    outcome_.warnings = program_.warnings();
    return outcome_;
  }

private:
  bool hasGroupsLeft() const { return nextGroup_[2] < grid_.groups[2]; }

  uint32_t inTurn(uint32_t position, uint32_t count) const {
    return options_.reversed ? count - 1 - position : position;
  }

  void startGroup() {
    WorkGroup& group = resident_.emplace_back();
    for (unsigned axis = 0; axis < 3; ++axis)
      group.id[axis] = inTurn(nextGroup_[axis], grid_.groups[axis]);
    group.lds.resize((grid_.ldsBytes + 3) / 4 * 4);
    garbage_.fill(group.lds);
    for (unsigned index = 0; index < wavesPerGroup_; ++index)
      startWave(group, index);
    for (unsigned index = 0; options_.monitor && index < wavesPerGroup_; ++index)
      options_.monitor->startWave(group.waves[index], index);
    for (unsigned axis = 0; ++nextGroup_[axis] == grid_.groups[axis] && axis < 2; ++axis)
      nextGroup_[axis] = 0;
  }

  void startWave(WorkGroup& group, unsigned index) {
    Wave& wave = group.waves.emplace_back(kernel_.target, program_, memory_, kernel_.vgprs, kernel_.agprs);
    wave.barrier.signalledInGroup = &group.barriers;
    wave.lds = group.lds.data();
    wave.ldsBytes = grid_.ldsBytes;
    wave.scratchBytes = grid_.scratchBytes;
    wave.scratch.resize(size_t{grid_.scratchBytes} * wave.size);
    if (options_.modelCycles)
      wave.cycleModel = std::make_unique<CycleModel>(kernel_.target);

    garbage_.fill(wave.scratch);
    garbage_.fill(wave.sgprs);
    garbage_.fill(wave.vgprs);
    wave.scc = garbage_.next() & 1;

    setInitialState(wave, kernel_, grid_, {group.id, index, wavesPerGroup_, outcome_.waves++ % 2 == 0});
  }

  /// Lets the waves go on whose barrier all the others have signalled.
  static void releaseBarriers(WorkGroup& group) {
    uint64_t complete = UINT64_MAX;
    for (const Wave& wave : group.waves)
      if (wave.state != Wave::State::Ended)
        complete = std::min(complete, wave.barrier.signalled);
    for (Wave& wave : group.waves)
      if (wave.state == Wave::State::AtBarrier && wave.barrier.awaited <= complete)
        wave.state = Wave::State::Running;
  }

  /// Runs until the group ends, which it reports, or until one of its waves needs another turn.
  bool runGroup(WorkGroup& group) {
    for (Wave& wave : group.waves)
      wave.turn = options_.turn;
    for (;;) {
      for (unsigned index = 0; index < wavesPerGroup_; ++index)
        runWave(group, inTurn(index, wavesPerGroup_));
      if (group.any(Wave::State::Running))
        return false;
      if (!group.any(Wave::State::AtBarrier))
        break;
      if (options_.monitor)
        options_.monitor->passBarrier(group.lds);
      releaseBarriers(group);
    }
    if (options_.modelCycles)
      countCycles(group);
    if (options_.monitor)
      options_.monitor->endGroup(group.lds);
    return true;
  }

  void countCycles(const WorkGroup& group) {
    const Target& target = kernel_.target;
    const unsigned residents = std::min({target.wavesWithVgprs(target.combinedVgprs(kernel_.vgprs, kernel_.agprs)),
                                         target.wavesWithSgprs(kernel_.sgprs.value_or(0)),
                                         target.wavesWithLds(grid_.ldsBytes, grid_.groupLanes())});
    for (const Wave& wave : group.waves) {
      outcome_.cycles += wave.cycleModel->cycles(residents);
      outcome_.loneCycles += wave.cycleModel->cycles(1);
    }
  }

  void runWave(WorkGroup& group, unsigned index) {
    Wave& wave = group.waves[index];
    uint64_t address = wave.pc == kernel_.exit ? kernel_.entry : wave.pc;
    try {
      for (; wave.state == Wave::State::Running && wave.turn > 0 && wave.pc != kernel_.exit; --wave.turn) {
        address = wave.pc;
        step(wave);
      }
      if (wave.state == Wave::State::Running && wave.pc == kernel_.exit)
        noteReturn(wave);
    } catch (const Fault& fault) {
      fail(report(fault, address, group, index));
    }
  }

  void step(Wave& wave) {
    const Instruction* instruction = &program_.at(wave.pc);
    if (instruction->hasVariants || wave.mode.indexesVgprs())
      instruction = &program_.variant(*instruction, wave);
    if (++outcome_.instructions > options_.maxInstructions)
      fault("instruction-limit",
            "the kernel has not ended after " + std::to_string(options_.maxInstructions) + " instructions");

    if (instruction->info->format == Format::Vinterp)
      wave.wait(Counter::Exp, instruction->mods().wait);
    wave.waits.issue(*instruction);
    wave.hazards.issue(*instruction, wave.waits);
    if (wave.cycleModel)
      wave.cycleModel->issue(*instruction);
    if (options_.monitor)
      options_.monitor->beforeInstruction(wave, *instruction);
    ++wave.executed;
    const uint64_t next = wave.pc += instruction->bytes;
    instruction->execute(wave, *instruction);

    if (wave.pc != next && wave.cycleModel)
      wave.cycleModel->takeBranch();
    if (wave.state != Wave::State::Ended && wave.pc != kernel_.exit)
      program_.requireCodeAt(wave.pc);
  }

  void noteReturn(Wave& wave) {
    wave.state = Wave::State::Ended;
    if (options_.monitor)
      options_.monitor->afterReturn(wave);
  }

  std::string report(const Fault& fault, uint64_t address, const WorkGroup& group, unsigned index) const {
    const Wave& wave = group.waves[index];
    std::string text = std::string(fault.rule) + ": " + fault.message + "\n  at " + program_.describe(address) +
                       "\n  in kernel '" + kernel_.name + "', work-group (" + std::to_string(group.id[0]) + "," +
                       std::to_string(group.id[1]) + "," + std::to_string(group.id[2]) + "), wave " +
                       std::to_string(index);
    if (fault.lane || wave.exec() != 0)
      text += ", lane " + std::to_string(fault.lane.value_or(wave.firstActiveLane()));
    return text + " (exec " + hex(wave.exec()) + ")";
  }

  const Kernel& kernel_;
  const Grid& grid_;
  Memory& memory_;
  const Options& options_;
  std::optional<Program> ownProgram_;
  Program& program_;
  Garbage garbage_;
  const unsigned wavesPerGroup_;
  Extent nextGroup_{};
  std::list<WorkGroup> resident_;
  Outcome outcome_;
};

} // namespace

Outcome dispatch(const CodeObject& object, const Kernel& kernel, const Grid& grid, Memory& memory,
                 const Options& options) {
  return Dispatcher(object, kernel, grid, memory, options).run();
}

} // namespace swell::emu
