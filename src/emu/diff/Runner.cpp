#include "emu/diff/Runner.h"

#include "emu/Dispatch.h"
#include "emu/Garbage.h"
#include "emu/diff/Payloads.h"
#include "support/Error.h"

namespace swell::emu::diff {
namespace {

/// Long enough that only a wave which polls loses its turn, so that both sides interleave their waves alike.
constexpr int64_t kTurn = 1 << 22;
constexpr size_t kFirstImageAddress = 3;
constexpr size_t kMaxResults = 1 << 22;

bool isBarrier(const Instruction& instruction) {
  return instruction.info->unit == Unit::Control && instruction.info->name.starts_with("s_barrier");
}

} // namespace

Runner::Runner(Side& side, Kernel kernel, std::span<const Launch> launches, bool strict, const Signature* signature)
    : side(side), kernel(std::move(kernel)), launches_(launches), prepared_(launches.size()), strict_(strict),
      lastRun_(side.code().size()), exposesLds_(signature && signature->exposesLds) {
  if (signature && signature->convention != Convention::Kernel)
    caller_.emplace(*signature, side.hasMatrixInstruction(this->kernel));
  forgetCode();
}

Run Runner::run(Inputs& inputs, const RunOptions& options) {
  Run run;
  run_ = &run;
  inputs_ = &inputs;
  options_ = options;
  ++runs_;
  if (options_.provenance)
    options_.provenance->startRun();
  side.resetVariables();
  try {
    const size_t shape = inputs.trial().shape * launches_.size() >> 32;
    if (!prepared_[shape])
      prepared_[shape] = prepareLaunch(kernel, launches_[shape], side.world);
    const Extent& size = launches_[shape].groupSize;
    run.hasPartialWave = size[0] * size[1] * size[2] % kernel.target.waveSize != 0;
    grid_ = &prepared_[shape]->grid;
    side.world.startRun(inputs, prepared_[shape]->fixed, options);
    run.cycles = dispatch(side.object, kernel, *grid_, side.world,
                          {.seed = inputs.trial().varying.seed + options.disturbance,
                           .maxInstructions = options.maxInstructions,
                           .modelCycles = options.modelsCycles,
                           .reversed = options.disturbance % 2 != 0,
                           .turn = kTurn,
                           .monitor = this,
                           .program = &*program_})
                     .cycles;
    side.recordVariables();
    run.outputs = side.world.takeOutputs();
  } catch (const Error& error) {
    run.fault = error.what();
  }
  run.oddities = side.world.oddities();
  run.extraReads = side.world.takeExtraReads();
  waves_.clear();
  currentWave_ = nullptr;
  return run;
}

void Runner::startWave(Wave& wave, unsigned index) {
  WaveState& state = waves_[&wave] = {++phases_, nullptr, std::vector<LastWrite>(kernel.stage ? kernel.vgprs : 0),
                                      options_.provenance ? std::make_unique<Provenance::Origins>() : nullptr};
  if (options_.watchesLds && index == 0)
    std::fill_n(wave.lds, (wave.ldsBytes + 3) / 4 * 4, LdsHistory::kUnwritten);
  wave.executed = Dice(options_.disturbance).bits(); // clocks are as arbitrary as garbage
  if (kernel.stage)
    wave.stage = {&side.world, kernel.stage->stage, index};
  if (kernel.stage && !caller_)
    startStage(wave, index, kernel, *grid_, *inputs_, options_.provenance, state.origins.get());
  if (kernel.stage && kernel.stage->stage == Stage::Pixel)
    coverPixels(wave, inputs_->trial().varying.seed);
  if (caller_)
    caller_->call(wave, *inputs_, options_.provenance, state.origins.get());
  if (exposesLds_ && index == 0)
    Garbage(inputs_->trial().varying.seed).fill(std::span(wave.lds, wave.ldsBytes));
  if (index == 0 && (exposesLds_ || (kernel.stage && kernel.stage->stage == Stage::Local)))
    initialLds_.assign(wave.lds, wave.lds + wave.ldsBytes);
}

void Runner::beforeInstruction(Wave& wave, const Instruction& instruction) {
  if (std::exchange(currentWave_, &wave) != &wave)
    current_ = &waves_[&wave];
  if (options_.results && current_->previous)
    logResults(wave, *current_->previous);
  run_->waves += !current_->previous;
  current_->previous = &instruction;
  ++run_->instructions;
  const uint32_t position = side.positionOf(instruction.address);
  if (lastRun_[position] != runs_ && (instruction.info->unit <= Unit::Smem || wave.exec() != 0)) {
    lastRun_[position] = runs_;
    run_->reached.push_back(position);
  }
  if (kernel.stage)
    trackQuads(wave, instruction);
  if (options_.seeksPayloads && !run_->readPayload)
    run_->readPayload = readsPayload(wave, instruction);
  if (isBarrier(instruction))
    current_->phase = ++phases_;
  if (!instruction.isValu() && instruction.info->unit != Unit::Salu)
    run_->lapses |= lapsesAt(wave, instruction);
  side.world.startInstruction(instruction, position, current_->phase);
  if (options_.provenance)
    options_.provenance->trace(wave, instruction, *current_->origins);
}

/// A sample may run without its helper lanes, as long as they have computed its address.
void Runner::trackQuads(const Wave& wave, const Instruction& instruction) {
  const auto writesOf = [&](mc::Operand operand) {
    const std::span all(current_->writes);
    return operand.isVectorReg() && !operand.isAgpr() ? all.subspan(operand.code - reg::kVgpr0, operand.dwords)
                                                      : all.first(0);
  };
  if (instruction.info->format == Format::Mimg) {
    // Only a pixel shader keeps its quads together.
    const bool keepsQuads = kernel.stage && kernel.stage->stage == Stage::Pixel;
    uint64_t computed = keepsQuads ? ~uint64_t{0} : wave.exec();
    for (mc::Operand address : instruction.inst.sources().subspan(kFirstImageAddress))
      for (const LastWrite& write : writesOf(address))
        computed &= write.lanes & (write.isInLoop ? wave.exec() : ~uint64_t{0});
    side.world.setAddressedLanes(computed);
  }
  for (mc::Operand result : instruction.writes)
    std::ranges::fill(writesOf(result), LastWrite{wave.exec(), instruction.address});
  // A lane that was killed in a loop is left with the values of some iteration, and which is the compiler's choice.
  if (const auto distance = static_cast<int16_t>(instruction.mods().imm);
      instruction.info->has(trait::Branch) && distance < 0)
    for (LastWrite& write : current_->writes)
      write.isInLoop |= instruction.address - write.address <= 4u * -distance;
}

void Runner::logResults(Wave& wave, const Instruction& instruction) {
  const bool isFloat = instruction.semantics->result == Type::F32 || instruction.semantics->result == Type::F64;
  for (mc::Operand result : instruction.writes)
    for (unsigned dword = 0; result.isVectorReg() && dword < result.dwords && options_.results->size() < kMaxResults;
         ++dword)
      forEachLane(wave.exec(), [&](unsigned lane) {
        options_.results->push_back({side.positionOf(instruction.address), wave.lanes(result.code + dword)[lane],
                                     isFloat && result == instruction.def(0)});
      });
}

void Runner::afterReturn(Wave& wave) { caller_->takeResults(wave, side.world); }

void Runner::passBarrier(std::span<const uint8_t> lds) {
  if (options_.watchesLds)
    run_->lds.add(lds);
}

/// The stage before tessellation leaves its results in LDS.
void Runner::endGroup(std::span<const uint8_t> lds) {
  passBarrier(lds);
  side.world.recordChanges(keyOf(Space::Lds, 0), initialLds_, lds.data());
}

} // namespace swell::emu::diff
