// Source: "RDNA 3 Instruction Set Architecture", chapter 15.
#include "mc/Layout.h"

#include "support/Error.h"

namespace swell::mc {
namespace {
namespace gfx11 {

using enum Field;

// clang-format off
constexpr Placement kSop1[] = {{src0, 7, 0}, {op, 15, 8}, {dst, 22, 16}};
constexpr Placement kSop2[] = {{src0, 7, 0}, {src1, 15, 8}, {dst, 22, 16}, {op, 29, 23}};
constexpr Placement kSopk[] = {{imm, 15, 0}, {dst, 22, 16}, {op, 27, 23}};
constexpr Placement kSopc[] = {{src0, 7, 0}, {src1, 15, 8}, {op, 22, 16}};
constexpr Placement kSopp[] = {{imm, 15, 0}, {op, 22, 16}};
constexpr Placement kSmem[] = {{src0, 5, 0, 1}, {dst, 12, 6}, {dlc, 13, 13}, {glc, 14, 14}, {op, 25, 18},
                               {imm, 52, 32}, {src1, 63, 57}};

constexpr Placement kVop1[] = {{src0, 8, 0}, {op, 16, 9}, {dst, 24, 17}};
constexpr Placement kVop2[] = {{src0, 8, 0}, {src1, 16, 9}, {dst, 24, 17}, {op, 30, 25}};
constexpr Placement kVopc[] = {{src0, 8, 0}, {src1, 16, 9}, {op, 24, 17}};
constexpr Placement kVop3[] = {{dst, 7, 0}, {abs, 10, 8}, {opSel, 14, 11}, {clamp, 15, 15}, {op, 25, 16},
                               {src0, 40, 32}, {src1, 49, 41}, {src2, 58, 50}, {omod, 60, 59}, {neg, 63, 61}};
constexpr Placement kVop3Carry[] = {{dst, 7, 0}, {carryOut, 14, 8}, {clamp, 15, 15}, {op, 25, 16},
                                    {src0, 40, 32}, {src1, 49, 41}, {src2, 58, 50}, {omod, 60, 59}, {neg, 63, 61}};
constexpr Placement kVop3p[] = {{dst, 7, 0}, {abs, 10, 8}, {opSel, 13, 11}, {opSelHi, 14, 14, 2}, {clamp, 15, 15},
                                {op, 22, 16}, {src0, 40, 32}, {src1, 49, 41}, {src2, 58, 50}, {opSelHi, 60, 59},
                                {neg, 63, 61}};
constexpr Placement kVinterp[] = {{dst, 7, 0}, {wait, 10, 8}, {opSel, 14, 11}, {clamp, 15, 15}, {op, 22, 16},
                                  {src0, 40, 32}, {src1, 49, 41}, {src2, 58, 50}, {neg, 63, 61}};
constexpr Placement kDualX[] = {{src0, 8, 0}, {src1, 16, 9}, {op, 25, 22}, {dst, 63, 56}};
constexpr Placement kDualY[] = {{op, 21, 17}, {src0, 40, 32}, {src1, 48, 41}, {dst, 55, 49, 1}};
constexpr Placement kDpp16[] = {{dppSrc, 7, 0}, {imm, 16, 8}, {fetchInactive, 18, 18}, {boundCtrl, 19, 19},
                                {neg, 20, 20}, {abs, 21, 21}, {neg, 22, 22, 1}, {abs, 23, 23, 1},
                                {bankMask, 27, 24}, {rowMask, 31, 28}};
constexpr Placement kDpp8[] = {{dppSrc, 7, 0}, {imm, 31, 8}};

constexpr Placement kLdsDir[] = {{dst, 7, 0}, {imm, 15, 8}, {wait, 19, 16}, {op, 21, 20}};
constexpr Placement kDs[] = {{imm, 15, 0}, {gds, 17, 17}, {op, 25, 18},
                             {src0, 39, 32}, {src1, 47, 40}, {src2, 55, 48}, {dst, 63, 56}};
constexpr Placement kMubuf[] = {{imm, 11, 0}, {slc, 12, 12}, {dlc, 13, 13}, {glc, 14, 14}, {op, 25, 18},
                                {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2}, {tfe, 53, 53}, {offen, 54, 54},
                                {idxen, 55, 55}, {src3, 63, 56}};
constexpr Placement kMtbuf[] = {{imm, 11, 0}, {slc, 12, 12}, {dlc, 13, 13}, {glc, 14, 14}, {op, 18, 15},
                                {format, 25, 19}, {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2}, {offen, 54, 54},
                                {idxen, 55, 55}, {src3, 63, 56}};
constexpr Placement kMimg[] = {{nsa, 0, 0}, {dim, 4, 2}, {unorm, 7, 7}, {dmask, 11, 8}, {slc, 12, 12}, {dlc, 13, 13},
                               {glc, 14, 14}, {r128, 15, 15}, {a16, 16, 16}, {d16, 17, 17}, {op, 25, 18},
                               {src3, 39, 32}, {dst, 47, 40}, {src1, 52, 48, 2}, {tfe, 53, 53}, {lwe, 54, 54},
                               {src2, 62, 58, 2}};
constexpr Placement kFlat[] = {{imm, 12, 0}, {dlc, 13, 13}, {glc, 14, 14}, {slc, 15, 15}, {op, 24, 18},
                               {src0, 39, 32}, {src1, 47, 40}, {src2, 54, 48}, {hasVaddr, 55, 55}, {dst, 63, 56}};
constexpr Placement kExp[] = {{dmask, 3, 0}, {imm, 9, 4}, {done, 11, 11}, {rowEnable, 13, 13},
                              {src0, 39, 32}, {src1, 47, 40}, {src2, 55, 48}, {src3, 63, 56}};

/// Where one tag extends another, the longer comes first.
constexpr Shape kMatchOrder[] = {
    Shape::Vop1, Shape::Vopc, Shape::Vop2, Shape::Vop3, Shape::Sopp, Shape::Sopc, Shape::Sop1, Shape::Sopk,
    Shape::Sop2, Shape::DualX, Shape::Ds, Shape::Global, Shape::Smem, Shape::Vop3p, Shape::Mubuf, Shape::Scratch,
    Shape::Flat, Shape::Mtbuf, Shape::Mimg, Shape::Vinterp, Shape::LdsDir, Shape::Exp};

constexpr Layouts kLayouts{
    .byShape = {{
        {Shape::Pseudo,    0, 0,          0,          {}},
        {Shape::Sop1,      1, 0xbe800000, 0xff800000, kSop1},
        {Shape::Sop2,      1, 0x80000000, 0xc0000000, kSop2},
        {Shape::Sopk,      1, 0xb0000000, 0xf0000000, kSopk},
        {Shape::Sopc,      1, 0xbf000000, 0xff800000, kSopc},
        {Shape::Sopp,      1, 0xbf800000, 0xff800000, kSopp},
        {Shape::Smem,      2, 0xf4000000, 0xfc000000, kSmem},
        {Shape::Vop1,      1, 0x7e000000, 0xfe000000, kVop1},
        {Shape::Vop2,      1, 0x00000000, 0x80000000, kVop2},
        {Shape::Vopc,      1, 0x7c000000, 0xfe000000, kVopc},
        {Shape::Vop3,      2, 0xd4000000, 0xfc000000, kVop3},
        {Shape::Vop3p,     2, 0xcc000000, 0xff000000, kVop3p},
        {Shape::Vinterp,   2, 0xcd000000, 0xff000000, kVinterp},
        {Shape::LdsDir,    1, 0xce000000, 0xff000000, kLdsDir},
        {Shape::Ds,        2, 0xd8000000, 0xfc000000, kDs},
        {Shape::Mubuf,     2, 0xe0000000, 0xfc000000, kMubuf},
        {Shape::Mtbuf,     2, 0xe8000000, 0xfc000000, kMtbuf},
        {Shape::Mimg,      2, 0xf0000000, 0xfc000000, kMimg},
        {Shape::Flat,      2, 0xdc000000, 0xfc030000, kFlat},
        {Shape::Global,    2, 0xdc020000, 0xfc030000, kFlat},
        {Shape::Scratch,   2, 0xdc010000, 0xfc030000, kFlat},
        {Shape::Exp,       2, 0xf8000000, 0xfc000000, kExp},
        {Shape::Vop3Carry, 2, 0xd4000000, 0xfc000000, kVop3Carry},
        {Shape::DualX,     2, 0xc8000000, 0xfc000000, kDualX},
        {Shape::DualY,     2, 0xc8000000, 0xfc000000, kDualY},
        {Shape::Dpp16,     1, 0,          0,          kDpp16},
        {Shape::Dpp8,      1, 0,          0,          kDpp8},
    }},
    .matchOrder = kMatchOrder,
    .longVopc = 0, .longVop2 = 256, .longVop1 = 384, .firstVop3 = 512};
// clang-format on

} // namespace gfx11

constexpr bool isInShapeOrder(const Layouts& layouts) {
  for (size_t i = 0; i < layouts.byShape.size(); ++i)
    if (layouts.byShape[i].shape != static_cast<Shape>(i))
      return false;
  return true;
}
static_assert(isInShapeOrder(gfx11::kLayouts));

} // namespace

const Layouts& layoutsOf(Generation generation) {
  if (generation != Generation::Gfx11)
    unsupported("machine code for this generation of processors");
  return gfx11::kLayouts;
}

} // namespace swell::mc
