#include "emu/diff/Caller.h"

#include "emu/Garbage.h"
#include "emu/Scratch.h"
#include "emu/semantics/Values.h"
#include "support/Error.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace swell::emu::diff {
namespace {

using Pointee = ArgumentKind::Pointee;

constexpr uint64_t kReturnAddress = 0x5c00'0000'0000;
constexpr Reg kReturnSgpr = 30, kStackSgpr = 32, kItemIdVgpr = reg::vgpr(31);
/// Each lane's scratch has the caller's frame, and then room for the arguments on the stack and for the callee.
constexpr uint32_t kFrameBytes = 1024, kScratchBytes = 4096;
constexpr unsigned kVgprs = 256;

constexpr PreloadedSgprs kHiddenInputs[] = {
    {Preload::DispatchPointer, 4, 2}, {Preload::QueuePointer, 6, 2}, {Preload::KernargPointer, 8, 2},
    {Preload::DispatchId, 10, 2},     {Preload::GroupIdX, 12, 1},    {Preload::GroupIdY, 13, 1},
    {Preload::GroupIdZ, 14, 1},
};

/// The registers that can hold arguments. The rest of the arguments are on the stack.
struct ArgumentRegisters {
  uint64_t sgprs; ///< a bit for each
  unsigned vgprs;
};

ArgumentRegisters argumentRegisters(Convention convention, const Target& target) {
  // Mesa's shaders have a pointer in the first two.
  if (convention == Convention::Shader)
    return {~uint64_t{3}, kVgprs};
  if (convention == Convention::Graphics)
    return {0x3fff'fff0, 32};
  return {target.has(Feature::ArchitectedScratch) ? 0x3fff'000fu : 0x3fff'0000u, 31};
}

bool sgprSurvives(Convention convention, unsigned sgpr) {
  if (convention == Convention::Graphics)
    return (sgpr >= 4 && sgpr < kReturnSgpr) || sgpr == kStackSgpr || sgpr == kStackSgpr + 1 || sgpr >= 64;
  return sgpr >= kStackSgpr && (sgpr / 8 % 2 == 0 || sgpr >= 96);
}

bool vgprSurvives(unsigned vgpr) { return vgpr >= 40 && vgpr / 8 % 2 == 1; }

bool takes(const Signature& signature, Pointee pointee) {
  return std::ranges::any_of(signature.arguments, [&](auto argument) { return argument.kind->pointee == pointee; });
}

/// A wave with fewer registers and no scratch starts sooner.
struct Needs {
  unsigned vgprs = 32;
  bool agprs = false;
  bool scratch = false;

  void add(const mc::Inst& inst) {
    const llvm::StringRef name = inst.info().name;
    const Format format = inst.info().format;
    const bool calls = inst.opcode == Opcode::s_getpc_b64 || inst.opcode == Opcode::s_swappc_b64;
    if (calls || name.contains("movrel") || name.contains("gpr_idx"))
      vgprs = kVgprs;
    agprs |= calls;
    scratch |= calls || format == Format::Scratch || format == Format::Flat || format == Format::Mubuf;
    for (mc::Operand operand : std::span(inst.operands).first(inst.numOperands)) {
      agprs |= operand.isAgpr();
      if (operand.isVectorReg() && !operand.isAgpr())
        vgprs = std::max<unsigned>(vgprs, operand.code - reg::kVgpr0 + operand.dwords);
    }
  }
};

Needs needsOf(const Side& side, const CodeObject::Symbol& function, const Signature& signature, const Target& target) {
  const size_t passed = std::max(signature.arguments.size(), signature.results.size());
  Needs needs{.vgprs = static_cast<unsigned>(std::max<size_t>(passed, 32)),
              .scratch = takes(signature, Pointee::Scratch)};
  for (uint32_t position : side.instructionsOf(function, target))
    if (const std::optional<mc::Decoded> decoded = mc::decode(target, side.code().subspan(position)))
      for (const mc::Inst& inst : std::span(decoded->insts).first(decoded->count))
        needs.add(inst);
  return needs;
}

/// A single lane cannot race, and seldom meets an operand that makes the result poison.
uint64_t chooseLanes(const Wave& wave, uint32_t seed) {
  Dice dice(seed, 2);
  const uint64_t one = uint64_t{1} << dice.below(wave.size), some = dice.bits() | uint64_t{dice.bits()} << 32;
  return dice.oneIn(3) ? one : dice.oneIn(2) ? one | (some & wave.allLanes()) : wave.allLanes();
}

uint32_t fitted(uint32_t word, const ArgumentKind& kind, unsigned index, unsigned lane) {
  if (kind.pointee == Pointee::Lds)
    return 256 + index % 3 * 16384 + lane * 256;
  if (kind.pointee == Pointee::Scratch)
    return 128 + index % 3 * 256;
  if (kind.extendedBits == 0)
    return word;
  return kind.isSigned ? extractField(static_cast<i32>(word), 0, kind.extendedBits)
                       : extractField(word, 0, kind.extendedBits);
}

} // namespace

Kernel describeCall(const Side& side, const Signature& signature) {
  const auto functions = side.object.functions();
  const auto function = std::ranges::find(functions, signature.name, &CodeObject::Symbol::name);
  if (function == functions.end() || (function->size != 0 && !side.object.codeAt(function->address)))
    fail(side.name + ": no function named '" + signature.name + "'");
  const Processor& processor = side.object.processor();
  Target target{&processor, processor.features, 64};
  if (signature.waveSize == 32 && target.has(Feature::Wave32))
    target.waveSize = 32;
  const Needs needs = needsOf(side, *function, signature, target);
  Kernel kernel{.name = signature.name,
                .target = target,
                .entry = function->address,
                .exit = kReturnAddress,
                .ldsBytes = signature.exposesLds || signature.convention == Convention::Shader ? processor.ldsBytes : 0,
                .scratchBytes = kScratchBytes,
                .vgprs = std::min((needs.vgprs + 7) & -8, kVgprs),
                .agprs = needs.agprs && target.has(Feature::Agprs) ? kVgprs : 0,
                .mode = signature.mode,
                .hasScratch = needs.scratch};
  if (signature.convention == Convention::C)
    kernel.preloads.assign(std::begin(kHiddenInputs), std::end(kHiddenInputs));
  if (signature.convention == Convention::Shader) {
    // An empty one may lie past the end of the code.
    kernel.entry = function->size != 0 ? function->address : side.addressOf(0);
    // One with no result ends by itself, and a function that it calls may come next.
    if (!signature.results.empty() || function->size == 0)
      kernel.exit = kernel.entry + function->size;
    kernel.stage = StageInfo{signature.stage};
  } else if (function->size == 0) {
    kernel.entry = kernel.exit = side.addressOf(0);
  }
  return kernel;
}

void Caller::call(Wave& wave, Inputs& inputs, Provenance* provenance, Provenance::Origins* origins) {
  const uint32_t seed = inputs.trial().varying.seed;
  if (needsWholeWave_ || signature_.convention != Convention::Shader)
    wave.write(mc::Operand::of(reg::kExec, 2), needsWholeWave_ ? wave.allLanes() : chooseLanes(wave, seed));
  if (signature_.convention != Convention::Shader) {
    wave.write(mc::Operand::of(kReturnSgpr, 2), kReturnAddress);
    for (unsigned lane = 0; lane < wave.size; ++lane)
      wave.lanes(kItemIdVgpr)[lane] = lane;
    prepareFrame(wave, seed);
  }
  exec_ = wave.exec();
  passArguments(wave, inputs, provenance, origins);
  sgprs_ = wave.sgprs;
  vgprs_ = wave.vgprs;
}

void Caller::prepareFrame(Wave& wave, uint32_t seed) {
  wave.sgprs[kStackSgpr] = kFrameBytes;
  if (!wave.target.has(Feature::ArchitectedScratch)) {
    std::ranges::copy(scratchDescriptor(wave.target), wave.sgprs.begin());
    wave.write(mc::Operand::of(0, 2), wave.pair(0) + kScratchWaveOffset);
    wave.sgprs[kStackSgpr] *= wave.size;
    wave.flatScratch = flatScratchOfWave(wave.target, wave.scratchBytes);
  }
  if (!takes(signature_, Pointee::Scratch))
    return;
  frames_.resize(size_t{kFrameBytes} * wave.size);
  Garbage(seed).fill(frames_);
  for (size_t lane = 0; lane < wave.size; ++lane)
    std::copy_n(&frames_[lane * kFrameBytes], kFrameBytes, &wave.scratch[lane * wave.scratchBytes]);
}

void Caller::passArguments(Wave& wave, Inputs& inputs, Provenance* provenance, Provenance::Origins* origins) const {
  ArgumentRegisters free = argumentRegisters(signature_.convention, wave.target);
  unsigned vgprs = 0, stackOffset = kFrameBytes;
  for (unsigned index = 0; index < signature_.arguments.size(); ++index) {
    const auto [isScalar, kind] = signature_.arguments[index];
    Provenance::Origin origin;
    const auto word = [&](unsigned lane) {
      const Key key = keyOf(Space::Argument, index << 8 | (isScalar ? 0 : lane));
      const uint32_t value = provenance
                                 ? inputs.decide(key, provenance->noteInput(index, key, origin) | kind->uses, isScalar)
                                 : inputs.at(key);
      return fitted(value, *kind, index, isScalar ? 0 : lane);
    };
    Reg place = reg::kNull;
    if (isScalar && free.sgprs != 0 && !kind->isOnStack) {
      place = static_cast<Reg>(std::countr_zero(std::exchange(free.sgprs, free.sgprs & (free.sgprs - 1))));
      wave.sgprs[place] = word(0);
    } else if (vgprs < free.vgprs && !kind->isOnStack) {
      place = reg::vgpr(vgprs++);
      forEachLane(signature_.convention == Convention::Shader ? wave.allLanes() : exec_,
                  [&](unsigned lane) { wave.lanes(place)[lane] = word(lane); });
    } else if (stackOffset < wave.scratchBytes) {
      forEachLane(exec_, [&](unsigned lane) {
        const uint32_t value = word(lane);
        std::memcpy(&wave.scratch[lane * wave.scratchBytes + stackOffset], &value, sizeof value);
      });
      stackOffset += 4;
    }
    if (origins && place != reg::kNull)
      (*origins)[place] = origin;
  }
}

void Caller::checkSurvivors(Wave& wave) const {
  const auto clobbered = [](unsigned reg) { fault("calling-convention", registerName(reg) + " has not survived"); };
  if (wave.exec() != exec_)
    clobbered(reg::kExec);
  for (unsigned sgpr = 0; sgpr < reg::kVcc; ++sgpr)
    if (sgprSurvives(signature_.convention, sgpr) && wave.sgprs[sgpr] != sgprs_[sgpr])
      clobbered(sgpr);
  const unsigned vgprs = reg::kAgpr0 - wave.agprGap;
  for (size_t row = 0; row < vgprs_.size() / wave.size; ++row) {
    const bool isAgpr = row >= vgprs;
    const bool survives = isAgpr ? row - vgprs >= 32 && wave.target.has(Feature::UnifiedVgprFile)
                                 : vgprSurvives(row) && row >= signature_.results.size();
    if (survives &&
        !std::equal(&vgprs_[row * wave.size], &vgprs_[row * wave.size] + wave.size, &wave.vgprs[row * wave.size]))
      clobbered(isAgpr ? reg::kAgpr0 + row - vgprs : reg::kVgpr0 + row);
  }
}

void Caller::recordFrame(const Wave& wave, World& world) const {
  for (size_t lane = 0; lane < frames_.size() / kFrameBytes; ++lane)
    world.recordChanges(keyOf(Space::Frame, lane << 16), std::span(frames_).subspan(lane * kFrameBytes, kFrameBytes),
                        &wave.scratch[lane * wave.scratchBytes]);
}

void Caller::takeResults(Wave& wave, World& world) const {
  for (unsigned reg = 0; reg < reg::kEnd; ++reg)
    wave.waits.checkRead(reg);
  if (signature_.convention != Convention::Shader)
    checkSurvivors(wave);
  recordFrame(wave, world);
  unsigned sgprs = 0, vgprs = 0;
  for (unsigned index = 0; index < signature_.results.size(); ++index) {
    const auto [isScalar, mask] = signature_.results[index];
    const uint32_t* values = isScalar ? &wave.sgprs[sgprs++] : wave.lanes(reg::vgpr(vgprs++));
    forEachLane(isScalar ? 1 : exec_ & wave.exec(), [&](unsigned lane) {
      world.record(keyOf(Space::Result, lane << 16 | index), values[lane] & mask, ~0u, index);
    });
  }
}

} // namespace swell::emu::diff
