// Moves between lanes, other than DPP.

#include "emu/Wave.h"
#include "emu/semantics/Valu.h"

namespace swell::emu {
namespace {

using enum Opcode;

u32* lanesOf(Wave& wave, mc::Operand vgpr) { return wave.lanes(vgpr.code); }

u32 scalarSource(const Wave& wave, const Instruction& instruction, unsigned index) {
  return static_cast<u32>(wave.read(instruction.sources[index]));
}

/// Sets each active lane of the result to a function of its number, after all have been computed.
template <class Function>
void gather(Wave& wave, const Instruction& instruction, Function valueFor) {
  LaneArray values;
  forEachLane(wave.exec(), [&](unsigned lane) { values[lane] = valueFor(lane); });
  u32* result = lanesOf(wave, instruction.def(0));
  forEachLane(wave.exec(), [&](unsigned lane) { result[lane] = values[lane]; });
}

void readFirstLane(Wave& wave, const Instruction& instruction) {
  wave.write(instruction.def(0), lanesOf(wave, instruction.source(0))[wave.firstActiveLane()]);
}

void readLane(Wave& wave, const Instruction& instruction) {
  wave.write(instruction.def(0), lanesOf(wave, instruction.source(0))[scalarSource(wave, instruction, 1) % wave.size]);
}

void writeLane(Wave& wave, const Instruction& instruction) {
  lanesOf(wave, instruction.def(0))[scalarSource(wave, instruction, 1) % wave.size] =
      scalarSource(wave, instruction, 0);
}

/// `RowFlip` is 16 to read from the other row of a pair.
template <unsigned RowFlip>
void permuteRows(Wave& wave, const Instruction& instruction) {
  const u64 selectors = u64{scalarSource(wave, instruction, 2)} << 32 | scalarSource(wave, instruction, 1);
  const u32* ownSelectors = instruction.source(1).isVectorReg() ? lanesOf(wave, instruction.source(1)) : nullptr;
  const bool fetchesInactive = instruction.mods().opSel & 1, writesZero = instruction.mods().opSel & 2;
  const u64 readable = fetchesInactive ? wave.allLanes() : wave.exec();
  const u32* source = lanesOf(wave, instruction.source(0));
  const u32* old = lanesOf(wave, instruction.def(0));
  gather(wave, instruction, [&](unsigned lane) {
    const unsigned from =
        ((lane & ~15u) ^ RowFlip) | ((ownSelectors ? ownSelectors[lane] : selectors >> 4 * (lane % 16)) & 15);
    return readable >> from & 1 ? source[from] : writesZero ? 0 : old[lane];
  });
}

void swapWaveHalves(Wave& wave, const Instruction& instruction) {
  const u32* source = lanesOf(wave, instruction.source(0));
  if (wave.size == 64)
    gather(wave, instruction, [&](unsigned lane) { return source[lane ^ 32]; });
}

/// Exchanges the odd runs of `Run` lanes of the first register with the even runs of the second.
template <unsigned Run>
void swapRuns(Wave& wave, const Instruction& instruction) {
  const std::array registers{lanesOf(wave, instruction.def(0)), lanesOf(wave, instruction.source(0))};
  std::array<LaneArray, 2> old;
  for (unsigned i = 0; i < 2; ++i)
    std::copy_n(registers[i], wave.size, old[i].begin());
  const bool fetchesInactive = instruction.mods().opSel & 1, writesZero = instruction.mods().opSel & 2;
  forEachLane(wave.exec(), [&](unsigned lane) {
    const unsigned from = lane ^ Run, receiver = lane & Run ? 0 : 1;
    if (const bool isReadable = fetchesInactive || (wave.exec() >> from & 1); isReadable || writesZero)
      registers[receiver][lane] = isReadable ? old[1 - receiver][from] : 0;
  });
}

unsigned inSameHalf(unsigned lane, unsigned other) { return (lane & 32) | other % 32; }

unsigned addressedLane(Wave& wave, const Instruction& instruction, unsigned lane) {
  const unsigned addressed = (lanesOf(wave, instruction.source(0))[lane] + instruction.mods().imm) / 4;
  return wave.target.has(Feature::HalfWavePermute) ? inSameHalf(lane, addressed) : addressed % wave.size;
}

u32 activeOrZero(const Wave& wave, const u32* lanes, unsigned lane) {
  return wave.exec() >> lane & 1 ? lanes[lane] : 0;
}

void permuteBackward(Wave& wave, const Instruction& instruction) {
  const u32* data = lanesOf(wave, instruction.source(1));
  gather(wave, instruction,
         [&](unsigned lane) { return activeOrZero(wave, data, addressedLane(wave, instruction, lane)); });
}

void permuteFromAnyLane(Wave& wave, const Instruction& instruction) {
  const u32* data = lanesOf(wave, instruction.source(1));
  gather(wave, instruction, [&](unsigned lane) { return data[addressedLane(wave, instruction, lane)]; });
}

void permuteForward(Wave& wave, const Instruction& instruction) {
  const u32* data = lanesOf(wave, instruction.source(1));
  LaneArray received{};
  forEachLane(wave.exec(), [&](unsigned lane) { received[addressedLane(wave, instruction, lane)] = data[lane]; });
  gather(wave, instruction, [&](unsigned lane) { return received[lane]; });
}

unsigned swizzledLane(unsigned pattern, unsigned lane) {
  constexpr unsigned kFft = 0xe000, kRotate = 0xc000, kQuad = 0x8000;
  const unsigned mask = pattern % 32, middle = pattern >> 5 & 31, top = pattern >> 10 & 31;
  if (pattern >= kFft)
    return reverseBits(lane) >> 27 >> std::popcount(mask) | (lane & mask);
  if (pattern >= kRotate)
    return (lane & mask) | ((top & 1 ? lane - middle : lane + middle) & ~mask);
  if (pattern >= kQuad)
    return (lane & ~3u) | (pattern >> 2 * (lane % 4) & 3);
  return ((lane & mask) | middle) ^ top;
}

void swizzle(Wave& wave, const Instruction& instruction) {
  const u32* data = lanesOf(wave, instruction.source(0));
  const auto pattern = static_cast<u16>(instruction.mods().imm);
  gather(wave, instruction,
         [&](unsigned lane) { return activeOrZero(wave, data, inSameHalf(lane, swizzledLane(pattern, lane))); });
}

constexpr Semantics kRows[] = {
    {v_readfirstlane_b32, readFirstLane},
    {v_readlane_b32, readLane},
    {v_writelane_b32, writeLane},
    {v_permlane16_b32, permuteRows<0>},
    {v_permlanex16_b32, permuteRows<16>},
    {v_permlane64_b32, swapWaveHalves},
    {ds_permute_b32, permuteForward},
    {ds_bpermute_b32, permuteBackward},
    {ds_swizzle_b32, swizzle},
    {ds_bpermute_fi_b32, permuteFromAnyLane},
    {v_permlane16_var_b32, permuteRows<0>},
    {v_permlanex16_var_b32, permuteRows<16>},
    {v_permlane16_swap_b32, swapRuns<16>},
    {v_permlane32_swap_b32, swapRuns<32>},
};

} // namespace

std::optional<Semantics> crossLaneSemantics(Opcode opcode) { return findRow(kRows, opcode); }

} // namespace swell::emu
