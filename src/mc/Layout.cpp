// Each generation is told as its differences from an earlier one.
// Source: the chapter "Microcode Formats" of each of AMD's instruction set manuals.
#include "mc/Layout.h"

namespace swell::mc {
namespace {

using enum Field;

/// Fields under the names that other generations give to their bits. See `Modifiers`.
constexpr Field scope = omod, addr64 = a16, compr = d16, vm = unorm, waitVmVsrc = done, sc1 = dlc;

// clang-format off
constexpr Placement kSop1[] = {{src0, 7, 0}, {op, 15, 8}, {dst, 22, 16}};
constexpr Placement kSop2[] = {{src0, 7, 0}, {src1, 15, 8}, {dst, 22, 16}, {op, 29, 23}};
constexpr Placement kSopk[] = {{imm, 15, 0}, {dst, 22, 16}, {op, 27, 23}};
constexpr Placement kSopc[] = {{src0, 7, 0}, {src1, 15, 8}, {op, 22, 16}};
constexpr Placement kSopp[] = {{imm, 15, 0}, {op, 22, 16}};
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
constexpr Placement kDpp16[] = {{dppSrc, 7, 0}, {imm, 16, 8}, {fetchInactive, 18, 18}, {boundCtrl, 19, 19},
                                {neg, 20, 20}, {abs, 21, 21}, {neg, 22, 22, 1}, {abs, 23, 23, 1},
                                {bankMask, 27, 24}, {rowMask, 31, 28}};
constexpr Placement kDpp8[] = {{dppSrc, 7, 0}, {imm, 31, 8}};
constexpr Placement kDs[] = {{imm, 15, 0}, {gds, 17, 17}, {op, 25, 18},
                             {src0, 39, 32}, {src1, 47, 40}, {src2, 55, 48}, {dst, 63, 56}};
constexpr Placement kVop3Attribute[] = {{dst, 7, 0}, {abs, 10, 9}, {clamp, 15, 15}, {op, 25, 16}, {imm, 37, 32, 2},
                                        {imm, 39, 38}, {imm, 40, 40, 8}, {src0, 49, 41}, {src1, 58, 50},
                                        {omod, 60, 59}, {neg, 63, 62}};
constexpr Placement kVintrp[] = {{src0, 7, 0}, {imm, 15, 8}, {op, 17, 16}, {dst, 25, 18}};

/// Where one tag extends another, the longer comes first.
constexpr Shape kMatchOrder[] = {
    Shape::Vop1, Shape::Vopc, Shape::Vop2, Shape::MfmaScaled, Shape::Vop3p, Shape::Vop3, Shape::Sopp, Shape::Sopc,
    Shape::Sop1, Shape::Sopk, Shape::Sop2, Shape::DualX, Shape::Ds, Shape::Global, Shape::Smem, Shape::Mtbuf,
    Shape::Mubuf, Shape::Scratch, Shape::Flat, Shape::Mimg, Shape::Sample, Shape::Vinterp, Shape::Vintrp,
    Shape::LdsDir, Shape::Exp};

constexpr uint32_t kTop6 = 0xfc000000, kTop7 = 0xfe000000, kTop8 = 0xff000000, kTop9 = 0xff800000;

/// A run of registers and the code of its first.
struct RegisterRun {
  Reg first;
  uint8_t count, code;
};

constexpr RegisterCodes registerCodes(std::initializer_list<RegisterRun> runs) {
  RegisterCodes codes{};
  codes.codeOf.fill(RegisterCodes::kNone);
  codes.registerOf.fill(RegisterCodes::kNone);
  for (const RegisterRun& run : runs) {
    for (unsigned index = 0; index < run.count; ++index) {
      codes.codeOf[run.first + index] = run.code + index;
      codes.registerOf[run.code + index] = run.first + index;
    }
  }
  return codes;
}

constexpr RegisterRun kVcc = {reg::kVcc, 2, 106}, kExec = {reg::kExec, 2, 126}, kOldM0 = {reg::kM0, 1, 124};
constexpr RegisterRun kTwelveTtmps = {reg::kTtmp0, 12, 112}, kSixteenTtmps = {reg::kTtmp0, 16, 108};
constexpr RegisterRun kFlatScratch = {reg::kFlatScratch, 2, 102}, kXnackMask = {reg::kXnackMask, 2, 104};

constexpr void setLongForms(Layouts& layouts, uint32_t tag) {
  layouts[Shape::Vop3]          = {2, tag, kTop6, kVop3};
  layouts[Shape::Vop3Carry]     = {2, tag, kTop6, kVop3Carry};
  layouts[Shape::Vop3Attribute] = {2, tag, kTop6, kVop3Attribute};
}

constexpr void setImages(Layouts& layouts, std::span<const Placement> placements) {
  layouts[Shape::Mimg] = layouts[Shape::Sample] = {2, 0xf0000000, kTop6, placements};
}

/// The two bits at `segment` tell the three formats apart.
constexpr void setFlatFamily(Layouts& layouts, uint8_t dwords, uint32_t tag, unsigned segment,
                             std::span<const Placement> placements) {
  for (uint32_t index = 0; const Shape shape : {Shape::Flat, Shape::Scratch, Shape::Global})
    layouts[shape] = {dwords, tag | index++ << segment, kTop6 | 3U << segment, placements};
}

namespace gfx6 {
constexpr Placement kSmem[] = {{imm, 7, 0}, {hasOffset, 8, 8}, {src0, 14, 9, 1}, {dst, 21, 15}, {op, 26, 22}};
constexpr Placement kVop3[] = {{dst, 7, 0}, {abs, 10, 8}, {clamp, 11, 11}, {op, 25, 17},
                               {src0, 40, 32}, {src1, 49, 41}, {src2, 58, 50}, {omod, 60, 59}, {neg, 63, 61}};
constexpr Placement kVop3Carry[] = {{dst, 7, 0}, {carryOut, 14, 8}, {op, 25, 17},
                                    {src0, 40, 32}, {src1, 49, 41}, {src2, 58, 50}, {omod, 60, 59}, {neg, 63, 61}};
constexpr Placement kMubuf[] = {{imm, 11, 0}, {offen, 12, 12}, {idxen, 13, 13}, {glc, 14, 14}, {addr64, 15, 15},
                                {op, 16, 16, 8}, {op, 24, 18}, {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2},
                                {slc, 54, 54}, {tfe, 55, 55}, {src3, 63, 56}};
constexpr Placement kMtbuf[] = {{imm, 11, 0}, {offen, 12, 12}, {idxen, 13, 13}, {glc, 14, 14}, {addr64, 15, 15},
                                {op, 18, 16}, {format, 25, 19}, {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2},
                                {slc, 54, 54}, {src3, 63, 56}};
/// Until gfx10, the one bit of `dim` is da.
constexpr Placement kMimg[] = {{dmask, 11, 8}, {unorm, 12, 12}, {glc, 13, 13}, {dim, 14, 14, 2}, {r128, 15, 15},
                               {tfe, 16, 16}, {lwe, 17, 17}, {op, 24, 18}, {slc, 25, 25}, {src3, 39, 32},
                               {dst, 47, 40}, {src1, 52, 48, 2}, {src2, 57, 53, 2}};
constexpr Placement kExp[] = {{dmask, 3, 0}, {imm, 9, 4}, {compr, 10, 10}, {done, 11, 11}, {vm, 12, 12},
                              {src0, 39, 32}, {src1, 47, 40}, {src2, 55, 48}, {src3, 63, 56}};

constexpr Layouts layouts() {
  Layouts all{.matchOrder = kMatchOrder, .longVop1 = 384,
              .registers = registerCodes({{0, 104, 0}, kVcc, kTwelveTtmps, kOldM0, kExec})};
  all[Shape::Sop1]      = {1, 0xbe800000, kTop9, kSop1};
  all[Shape::Sop2]      = {1, 0x80000000, 0xc0000000, kSop2};
  all[Shape::Sopk]      = {1, 0xb0000000, 0xf0000000, kSopk};
  all[Shape::Sopc]      = {1, 0xbf000000, kTop9, kSopc};
  all[Shape::Sopp]      = {1, 0xbf800000, kTop9, kSopp};
  all[Shape::Smem]      = {1, 0xc0000000, 0xf8000000, kSmem};
  all[Shape::Vop1]      = {1, 0x7e000000, kTop7, kVop1};
  all[Shape::Vop2]      = {1, 0x00000000, 0x80000000, kVop2};
  all[Shape::Vopc]      = {1, 0x7c000000, kTop7, kVopc};
  all[Shape::Vop3]      = {2, 0xd0000000, kTop6, kVop3};
  all[Shape::Vop3Carry] = {2, 0xd0000000, kTop6, kVop3Carry};
  all[Shape::Vintrp]    = {1, 0xc8000000, kTop6, kVintrp};
  all[Shape::Ds]        = {2, 0xd8000000, kTop6, kDs};
  all[Shape::Mubuf]     = {2, 0xe0000000, kTop6, kMubuf};
  all[Shape::Mtbuf]     = {2, 0xe8000000, kTop6, kMtbuf};
  all[Shape::Exp]       = {2, 0xf8000000, kTop6, kExp};
  setImages(all, kMimg);
  return all;
}
} // namespace gfx6

namespace gfx7 {
constexpr Placement kFlat[] = {{glc, 16, 16}, {slc, 17, 17}, {op, 24, 18},
                               {src0, 39, 32}, {src1, 47, 40}, {dst, 63, 56}};

constexpr Layouts layouts() {
  Layouts all = gfx6::layouts();
  all.registers = registerCodes({{0, 106, 0}, kVcc, kTwelveTtmps, kOldM0, kExec});
  all[Shape::Flat] = {2, 0xdc000000, kTop6, kFlat};
  return all;
}
} // namespace gfx7

namespace gfx8 {
constexpr Placement kSmem[] = {{src0, 5, 0, 1}, {dst, 12, 6}, {glc, 16, 16}, {hasOffset, 17, 17}, {op, 25, 18},
                               {imm, 51, 32}};
constexpr Placement kDs[] = {{imm, 15, 0}, {gds, 16, 16}, {op, 24, 17},
                             {src0, 39, 32}, {src1, 47, 40}, {src2, 55, 48}, {dst, 63, 56}};
constexpr Placement kMubuf[] = {{imm, 11, 0}, {offen, 12, 12}, {idxen, 13, 13}, {glc, 14, 14}, {op, 16, 16, 8},
                                {slc, 17, 17}, {op, 24, 18}, {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2},
                                {tfe, 55, 55}, {src3, 63, 56}};
constexpr Placement kMtbuf[] = {{imm, 11, 0}, {offen, 12, 12}, {idxen, 13, 13}, {glc, 14, 14}, {op, 18, 15},
                                {format, 25, 19}, {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2}, {slc, 54, 54},
                                {src3, 63, 56}};
constexpr Placement kMimg[] = {{dmask, 11, 8}, {unorm, 12, 12}, {glc, 13, 13}, {dim, 14, 14, 2}, {r128, 15, 15},
                               {tfe, 16, 16}, {lwe, 17, 17}, {op, 24, 18}, {slc, 25, 25}, {src3, 39, 32},
                               {dst, 47, 40}, {src1, 52, 48, 2}, {src2, 57, 53, 2}, {d16, 63, 63}};
constexpr Placement kSdwa[] = {{dppSrc, 7, 0}, {imm, 12, 8}, {clamp, 13, 13}, {imm, 19, 16, 5}, {neg, 20, 20},
                               {abs, 21, 21}, {imm, 27, 24, 9}, {neg, 28, 28, 1}, {abs, 29, 29, 1}};

constexpr Layouts layouts() {
  Layouts all = gfx7::layouts();
  all.longVop1 = 320;
  all.registers = registerCodes({{0, 102, 0}, kFlatScratch, kXnackMask, kVcc, kTwelveTtmps, kOldM0, kExec});
  all[Shape::Smem] = {2, 0xc0000000, kTop6, kSmem};
  all[Shape::Vintrp].tag = 0xd4000000;
  all[Shape::Exp].tag = 0xc4000000;
  all[Shape::Ds].placements = kDs;
  all[Shape::Mubuf].placements = kMubuf;
  all[Shape::Mtbuf].placements = kMtbuf;
  all[Shape::Dpp16] = {.dwords = 1, .placements = kDpp16};
  all[Shape::Sdwa] = all[Shape::SdwaCompare] = {.dwords = 1, .placements = kSdwa};
  setLongForms(all, 0xd0000000);
  setImages(all, kMimg);
  return all;
}
} // namespace gfx8

namespace gfx9 {
constexpr Placement kSmem[] = {{src0, 5, 0, 1}, {dst, 12, 6}, {hasSoffset, 14, 14}, {glc, 16, 16}, {hasOffset, 17, 17},
                               {op, 25, 18}, {imm, 52, 32}, {src1, 63, 57}};
constexpr Placement kMfma[] = {{dst, 7, 0}, {imm, 14, 8}, {agprData, 15, 15}, {op, 22, 16}, {src0, 40, 32},
                               {src1, 49, 41}, {src2, 58, 50}, {agprSources, 60, 59}, {imm, 63, 61, 7}};
constexpr Placement kMimg[] = {{dmask, 11, 8}, {unorm, 12, 12}, {glc, 13, 13}, {dim, 14, 14, 2}, {a16, 15, 15},
                               {tfe, 16, 16}, {lwe, 17, 17}, {op, 24, 18}, {slc, 25, 25}, {src3, 39, 32},
                               {dst, 47, 40}, {src1, 52, 48, 2}, {src2, 57, 53, 2}, {d16, 63, 63}};
constexpr Placement kFlat[] = {{imm, 12, 0}, {op, 13, 13, 8}, {glc, 16, 16}, {slc, 17, 17}, {op, 24, 18},
                               {src0, 39, 32}, {src1, 47, 40}, {src2, 54, 48}, {dst, 63, 56}};
constexpr Placement kSdwa[] = {{dppSrc, 7, 0}, {imm, 12, 8}, {clamp, 13, 13}, {omod, 15, 14}, {imm, 19, 16, 5},
                               {neg, 20, 20}, {abs, 21, 21}, {scalarSources, 23, 23}, {imm, 27, 24, 9},
                               {neg, 28, 28, 1}, {abs, 29, 29, 1}, {scalarSources, 31, 31, 1}};
constexpr Placement kSdwaCompare[] = {{dppSrc, 7, 0}, {carryOut, 14, 8}, {hasCarryOut, 15, 15}, {imm, 19, 16, 5},
                                      {neg, 20, 20}, {abs, 21, 21}, {scalarSources, 23, 23}, {imm, 27, 24, 9},
                                      {neg, 28, 28, 1}, {abs, 29, 29, 1}, {scalarSources, 31, 31, 1}};

constexpr Layouts layouts() {
  Layouts all = gfx8::layouts();
  all.noSaddr = 127;
  all.registers = registerCodes({{0, 102, 0}, kFlatScratch, kXnackMask, kVcc, kSixteenTtmps, kOldM0, kExec});
  all[Shape::Smem].placements = kSmem;
  all[Shape::Vop3p] = {2, 0xd3800000, kTop9, kVop3p};
  all[Shape::Mfma]  = {2, 0xd3800000, kTop9, kMfma};
  all[Shape::Sdwa].placements = kSdwa;
  all[Shape::SdwaCompare].placements = kSdwaCompare;
  setImages(all, kMimg);
  setFlatFamily(all, 2, 0xdc000000, 14, kFlat);
  return all;
}
} // namespace gfx9

namespace gfx90a {
constexpr Placement kDs[] = {{imm, 15, 0}, {gds, 16, 16}, {op, 24, 17}, {agprData, 25, 25},
                             {src0, 39, 32}, {src1, 47, 40}, {src2, 55, 48}, {dst, 63, 56}};
constexpr Placement kMubuf[] = {{imm, 11, 0}, {offen, 12, 12}, {idxen, 13, 13}, {glc, 14, 14}, {sc1, 15, 15},
                                {op, 16, 16, 8}, {slc, 17, 17}, {op, 24, 18}, {src0, 39, 32}, {dst, 47, 40},
                                {src2, 52, 48, 2}, {agprData, 55, 55}, {src3, 63, 56}};
constexpr Placement kMtbuf[] = {{imm, 11, 0}, {offen, 12, 12}, {idxen, 13, 13}, {glc, 14, 14}, {op, 18, 15},
                                {format, 25, 19}, {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2}, {sc1, 53, 53},
                                {slc, 54, 54}, {agprData, 55, 55}, {src3, 63, 56}};
constexpr Placement kMimg[] = {{sc1, 7, 7}, {dmask, 11, 8}, {unorm, 12, 12}, {glc, 13, 13}, {dim, 14, 14, 2},
                               {a16, 15, 15}, {agprData, 16, 16}, {lwe, 17, 17}, {op, 24, 18}, {slc, 25, 25},
                               {src3, 39, 32}, {dst, 47, 40}, {src1, 52, 48, 2}, {src2, 57, 53, 2}, {d16, 63, 63}};
constexpr Placement kFlat[] = {{imm, 12, 0}, {op, 13, 13, 8}, {glc, 16, 16}, {slc, 17, 17}, {op, 24, 18}, {sc1, 25, 25},
                               {src0, 39, 32}, {src1, 47, 40}, {src2, 54, 48}, {agprData, 55, 55}, {dst, 63, 56}};

constexpr Layouts layouts() {
  Layouts all = gfx9::layouts();
  all[Shape::Ds].placements = kDs;
  all[Shape::Mubuf].placements = kMubuf;
  all[Shape::Mtbuf].placements = kMtbuf;
  setImages(all, kMimg);
  setFlatFamily(all, 2, 0xdc000000, 14, kFlat);
  return all;
}
} // namespace gfx90a

namespace gfx942 {
constexpr Placement kFlat[] = {{imm, 12, 0}, {hasVaddr, 13, 13}, {glc, 16, 16}, {slc, 17, 17}, {op, 24, 18},
                               {sc1, 25, 25}, {src0, 39, 32}, {src1, 47, 40}, {src2, 54, 48}, {agprData, 55, 55},
                               {dst, 63, 56}};
constexpr Placement kVop3Table[] = {{dst, 7, 0}, {imm, 10, 8, 3}, {opSel, 14, 11}, {op, 25, 16}, {src0, 40, 32},
                                    {src1, 49, 41}, {src2, 58, 50}, {imm, 60, 59, 6}, {imm, 63, 61}};
/// v_mfma_ld_scale_b32, and then an MFMA.
constexpr Placement kMfmaScaled[] = {{opSel, 12, 11}, {src3, 40, 32}, {src4, 49, 41}, {opSelHi, 60, 59},
                                     {dst, 71, 64}, {imm, 78, 72}, {agprData, 79, 79}, {op, 87, 80},
                                     {secondTag, 95, 88}, {src0, 104, 96}, {src1, 113, 105}, {src2, 122, 114},
                                     {agprSources, 124, 123}, {imm, 127, 125, 7}};

constexpr Layouts layouts() {
  Layouts all = gfx90a::layouts();
  all[Shape::Vop3Table]  = {2, 0xd0000000, kTop6, kVop3Table};
  all[Shape::MfmaScaled] = {4, 0xd3ac0000, 0xffff0000, kMfmaScaled};
  setFlatFamily(all, 2, 0xdc000000, 14, kFlat);
  return all;
}
} // namespace gfx942

namespace gfx10 {
constexpr Placement kSmem[] = {{src0, 5, 0, 1}, {dst, 12, 6}, {dlc, 14, 14}, {glc, 16, 16}, {op, 25, 18},
                               {imm, 52, 32}, {src1, 63, 57}};
constexpr Placement kMubuf[] = {{imm, 11, 0}, {offen, 12, 12}, {idxen, 13, 13}, {glc, 14, 14}, {dlc, 15, 15},
                                {op, 16, 16, 8}, {op, 25, 18}, {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2},
                                {slc, 54, 54}, {tfe, 55, 55}, {src3, 63, 56}};
constexpr Placement kMtbuf[] = {{imm, 11, 0}, {offen, 12, 12}, {idxen, 13, 13}, {glc, 14, 14}, {dlc, 15, 15},
                                {op, 18, 16}, {format, 25, 19}, {src0, 39, 32}, {dst, 47, 40}, {src2, 52, 48, 2},
                                {op, 53, 53, 3}, {slc, 54, 54}, {src3, 63, 56}};
constexpr Placement kMimg[] = {{op, 0, 0, 7}, {nsa, 2, 1}, {dim, 5, 3}, {dlc, 7, 7}, {dmask, 11, 8}, {unorm, 12, 12},
                               {glc, 13, 13}, {r128, 15, 15}, {tfe, 16, 16}, {lwe, 17, 17}, {op, 24, 18},
                               {slc, 25, 25}, {src3, 39, 32}, {dst, 47, 40}, {src1, 52, 48, 2}, {src2, 57, 53, 2},
                               {a16, 62, 62}, {d16, 63, 63}};
constexpr Placement kFlat[] = {{imm, 11, 0}, {dlc, 12, 12}, {op, 13, 13, 8}, {glc, 16, 16}, {slc, 17, 17}, {op, 24, 18},
                               {src0, 39, 32}, {src1, 47, 40}, {src2, 54, 48}, {dst, 63, 56}};

constexpr Layouts layouts() {
  Layouts all = gfx6::layouts();
  all.noSaddr = 125;
  all.registers = registerCodes({{0, 106, 0}, kVcc, kSixteenTtmps, kOldM0, {reg::kNull, 1, 125}, kExec});
  all[Shape::Smem]  = {2, 0xf4000000, kTop6, kSmem};
  all[Shape::Vop3p] = {2, 0xcc000000, kTop8, kVop3p};
  all[Shape::Mubuf].placements = kMubuf;
  all[Shape::Mtbuf].placements = kMtbuf;
  all[Shape::Dpp16]       = {.dwords = 1, .placements = kDpp16};
  all[Shape::Dpp8]        = {.dwords = 1, .placements = kDpp8};
  all[Shape::Sdwa]        = {.dwords = 1, .placements = gfx9::kSdwa};
  all[Shape::SdwaCompare] = {.dwords = 1, .placements = gfx9::kSdwaCompare};
  setLongForms(all, 0xd4000000);
  setImages(all, kMimg);
  setFlatFamily(all, 2, 0xdc000000, 14, kFlat);
  return all;
}
} // namespace gfx10

namespace gfx11 {
constexpr Placement kSmem[] = {{src0, 5, 0, 1}, {dst, 12, 6}, {dlc, 13, 13}, {glc, 14, 14}, {op, 25, 18},
                               {imm, 52, 32}, {src1, 63, 57}};
constexpr Placement kVinterp[] = {{dst, 7, 0}, {wait, 10, 8}, {opSel, 14, 11}, {clamp, 15, 15}, {op, 22, 16},
                                  {src0, 40, 32}, {src1, 49, 41}, {src2, 58, 50}, {neg, 63, 61}};
constexpr Placement kDualX[] = {{src0, 8, 0}, {src1, 16, 9}, {op, 25, 22}, {dst, 63, 56}};
constexpr Placement kDualY[] = {{op, 21, 17}, {src0, 40, 32}, {src1, 48, 41}, {dst, 55, 49, 1}};
constexpr Placement kLdsDir[] = {{dst, 7, 0}, {imm, 15, 8}, {wait, 19, 16}, {op, 21, 20}};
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

constexpr Layouts layouts() {
  Layouts all = gfx10::layouts();
  all.noSaddr = reg::kNull;
  all.registers = registerCodes({{0, 128, 0}});
  all[Shape::Vintrp] = all[Shape::Sdwa] = all[Shape::SdwaCompare] = {};
  all[Shape::Vinterp] = {2, 0xcd000000, kTop8, kVinterp};
  all[Shape::LdsDir]  = {1, 0xce000000, kTop8, kLdsDir};
  all[Shape::DualX]   = {2, 0xc8000000, kTop6, kDualX};
  all[Shape::DualY]   = {2, 0xc8000000, kTop6, kDualY};
  all[Shape::Smem].placements = kSmem;
  all[Shape::Mubuf].placements = kMubuf;
  all[Shape::Mtbuf].placements = kMtbuf;
  all[Shape::Exp].placements = kExp;
  setImages(all, kMimg);
  setFlatFamily(all, 2, 0xdc000000, 16, kFlat);
  return all;
}
} // namespace gfx11

/// glc, slc and dlc are the bits of th.
namespace gfx12 {
constexpr Placement kSmem[] = {{src0, 5, 0, 1}, {dst, 12, 6}, {op, 20, 13}, {scope, 22, 21}, {glc, 23, 23},
                               {slc, 24, 24}, {imm, 55, 32}, {src1, 63, 57}};
constexpr Placement kLdsDir[] = {{dst, 7, 0}, {imm, 15, 8}, {wait, 19, 16}, {op, 21, 20}, {waitVmVsrc, 23, 23}};
constexpr Placement kBuffer[] = {{src3, 6, 0}, {op, 20, 14}, {tfe, 22, 22}, {dst, 39, 32}, {src2, 49, 41},
                                 {scope, 51, 50}, {glc, 52, 52}, {slc, 53, 53}, {dlc, 54, 54}, {format, 61, 55},
                                 {offen, 62, 62}, {idxen, 63, 63}, {src0, 71, 64}, {imm, 95, 72}};
constexpr Placement kImage[] = {{dim, 2, 0}, {r128, 4, 4}, {d16, 5, 5}, {a16, 6, 6}, {op, 21, 14}, {dmask, 25, 22},
                                {dst, 39, 32}, {src1, 49, 41}, {scope, 51, 50}, {glc, 52, 52}, {slc, 53, 53},
                                {dlc, 54, 54}, {tfe, 55, 55}, {moreAddresses, 63, 56, 24}, {src3, 71, 64},
                                {moreAddresses, 95, 72}};
constexpr Placement kSample[] = {{dim, 2, 0}, {tfe, 3, 3}, {r128, 4, 4}, {d16, 5, 5}, {a16, 6, 6}, {unorm, 13, 13},
                                 {op, 21, 14}, {dmask, 25, 22}, {dst, 39, 32}, {lwe, 40, 40}, {src1, 49, 41},
                                 {scope, 51, 50}, {glc, 52, 52}, {slc, 53, 53}, {dlc, 54, 54}, {src2, 63, 55},
                                 {src3, 71, 64}, {moreAddresses, 95, 72}};
constexpr Placement kFlat[] = {{src2, 6, 0}, {op, 21, 14}, {dst, 39, 32}, {hasVaddr, 49, 49}, {scope, 51, 50},
                               {glc, 52, 52}, {slc, 53, 53}, {dlc, 54, 54}, {src1, 62, 55}, {src0, 71, 64},
                               {imm, 95, 72}};

constexpr Layouts layouts() {
  Layouts all = gfx11::layouts();
  all[Shape::Smem].placements = kSmem;
  all[Shape::LdsDir].placements = kLdsDir;
  all[Shape::Mubuf]  = {3, 0xc4000000, 0xfc200000, kBuffer};
  all[Shape::Mtbuf]  = {3, 0xc4200000, 0xfc200000, kBuffer};
  all[Shape::Mimg]   = {3, 0xd0000000, kTop6, kImage};
  all[Shape::Sample] = {3, 0xe4000000, kTop6, kSample};
  setFlatFamily(all, 3, 0xec000000, 24, kFlat);
  return all;
}
} // namespace gfx12
// clang-format on

} // namespace

constinit const std::array<Layouts, kGenerations> kLayouts = {gfx6::layouts(),  gfx7::layouts(),   gfx8::layouts(),
                                                              gfx9::layouts(),  gfx90a::layouts(), gfx942::layouts(),
                                                              gfx10::layouts(), gfx11::layouts(),  gfx12::layouts()};

} // namespace swell::mc
