// WMMA: D = A B + C on 16 by 16 matrices, whatever EXEC is.
//
// Each run of 16 lanes holds its own copy of A, a row in each lane, and of B, a column in each lane. With n such runs,
// run g computes rows g, g + n and so on of D from its copies: a row in each VGPR, and a column in each lane.
// Source: "RDNA 3 Instruction Set Architecture", 7.9.

#include "emu/Wave.h"
#include "emu/semantics/MatrixProduct.h"
#include "emu/semantics/Values.h"

namespace swell::emu {
namespace {

using enum Opcode;

constexpr unsigned kSide = 16;

/// By element or row, then by lane. Sums of small integers are exact in it too.
using Square = std::array<double, kSide * kSide>;

template <class Element>
struct FloatInputs {
  static constexpr unsigned kBits = 16;

  static double element(u32 dword, unsigned shift, const mc::Modifiers& mods, unsigned source) {
    const u32 isNegated = (shift == 0 ? mods.neg : mods.abs) >> source & 1;
    return fromBits<Element>(dword >> shift ^ isNegated << 15);
  }
};

template <unsigned Width>
struct IntegerInputs {
  static constexpr unsigned kBits = Width;

  static i32 element(u32 dword, unsigned shift, const mc::Modifiers& mods, unsigned source) {
    const bool isSigned = mods.neg >> source & 1;
    return isSigned ? extractField(static_cast<i32>(dword), shift, Width)
                    : static_cast<i32>(extractField(dword, shift, Width));
  }
};

template <class Inputs>
Square readFactor(Wave& wave, const Instruction& instruction, unsigned source, unsigned firstLane) {
  Square factor;
  const mc::Modifiers mods = instruction.mods();
  for (unsigned k = 0; k < kSide; ++k) {
    const u32* lanes = wave.lanes(instruction.source(source).code + k * Inputs::kBits / 32) + firstLane;
    for (size_t lane = 0; lane < kSide; ++lane)
      factor[k * kSide + lane] = Inputs::element(lanes[lane], k * Inputs::kBits % 32, mods, source);
  }
  return factor;
}

/// Whether a run's copies of A and B equal those of the run before, as they should, and no result has overwritten them.
bool repeatsFactors(Wave& wave, const Instruction& instruction, unsigned firstLane) {
  for (const mc::Operand factor : {instruction.source(0), instruction.source(1)}) {
    for (unsigned dword = 0; dword < factor.dwords; ++dword) {
      const u32* lanes = wave.lanes(factor.code + dword) + firstLane;
      if (factor.overlaps(instruction.def(0)) || std::memcmp(lanes, lanes - kSide, kSide * sizeof(u32)) != 0)
        return false;
    }
  }
  return true;
}

/// A 16-bit accumulator is in the half that op_sel chooses, and the other half of the result is kept.
template <class Accumulator>
u32 accumulate(double product, u32 addendBits, u32 old, const mc::Modifiers& mods) {
  if constexpr (std::is_integral_v<Accumulator>) {
    const i64 sum = static_cast<i64>(product) + static_cast<i32>(addendBits);
    return mods.clamp ? saturate<i32>(sum) : static_cast<i32>(sum);
  } else {
    constexpr u32 kField = sizeof(Accumulator) == 2 ? 0xffff : ~0u;
    const unsigned shift = sizeof(Accumulator) == 2 && mods.opSel & 4 ? 16 : 0;
    double addend = fromBits<Accumulator>(addendBits >> shift);
    addend = mods.abs & 4 ? std::abs(addend) : addend;
    addend = mods.neg & 4 ? -addend : addend;
    return u32{toBits(Accumulator(product + addend))} << shift | (old & ~(kField << shift));
  }
}

template <class Inputs, class Accumulator>
void multiply(Wave& wave, const Instruction& instruction) {
  const mc::Modifiers mods = instruction.mods();
  const Source& c = instruction.sources[2];
  const auto constant = static_cast<u32>(sizeof(Accumulator) == 2 ? (wave.read(c) & 0xffff) * 0x1'0001 : wave.read(c));
  const unsigned runs = wave.size / kSide;
  Square products;
  for (unsigned run = 0; run < runs; ++run) {
    if (run == 0 || !repeatsFactors(wave, instruction, kSide * run)) {
      products = {};
      addProduct<8>(products.data(), readFactor<Inputs>(wave, instruction, 0, kSide * run).data(),
                    readFactor<Inputs>(wave, instruction, 1, kSide * run).data(), kSide, kSide);
    }
    for (unsigned vgpr = 0; vgpr < kSide / runs; ++vgpr) {
      const double* row = &products[(vgpr * runs + run) * kSide];
      std::array<u32, kSide> addends;
      addends.fill(constant);
      if (c.kind == Source::Kind::Vgpr)
        std::memcpy(addends.data(), wave.lanes(c.reg + vgpr) + kSide * run, sizeof addends);
      u32* __restrict results = wave.lanes(instruction.def(0).code + vgpr) + kSide * run;
      for (size_t column = 0; column < kSide; ++column)
        results[column] = accumulate<Accumulator>(row[column], addends[column], results[column], mods);
    }
  }
}

template <class Inputs, class Accumulator>
constexpr Semantics wmma(Opcode opcode) {
  return {.opcode = opcode,
          .execute = multiply<Inputs, Accumulator>,
          .quirks = quirk::OwnModifiers,
          .sources = {Type::None, Type::None, kTypeOf<Accumulator>}};
}

constexpr Semantics kRows[] = {
    wmma<FloatInputs<Half>, float>(v_wmma_f32_16x16x16_f16),
    wmma<FloatInputs<Bfloat>, float>(v_wmma_f32_16x16x16_bf16),
    wmma<FloatInputs<Half>, Half>(v_wmma_f16_16x16x16_f16),
    wmma<FloatInputs<Bfloat>, Bfloat>(v_wmma_bf16_16x16x16_bf16),
    wmma<IntegerInputs<8>, i32>(v_wmma_i32_16x16x16_iu8),
    wmma<IntegerInputs<4>, i32>(v_wmma_i32_16x16x16_iu4),
};

} // namespace

std::optional<Semantics> matrixSemantics(Opcode opcode) { return findRow(kRows, opcode); }

} // namespace swell::emu
