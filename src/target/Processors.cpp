// The processor table. Source: AMDGPUUsage, "Processors" and "ELF Code Object", and LLVM's AMDGPU.td.
#include "support/Error.h"
#include "target/Target.h"

#include <algorithm>

namespace swell {
namespace {

using enum Feature;
using enum Generation;

constexpr FeatureSet with(auto... features) { return {features...}; }

constexpr FeatureSet kFastDouble = with(FastFma, HalfRateDouble);
constexpr FeatureSet kGcn = with(CuMode, IeeeMode, InOrderVgprWrites, NullExport, GcnWaitStates, StaleVcczBug);
constexpr FeatureSet kBeforeGfx9 =
    kGcn | with(Gds, GwsNeedsRetry, LdsNeedsM0, MinMaxKeepsDenormals, TrapNeedsQueue, TrigNeedsFract);
constexpr FeatureSet kGfx67 = kBeforeGfx9 | with(Addr64, BufferClampBug, ScalarLoadVcczBug);
constexpr FeatureSet kGfx6 = kGfx67 | with(DivScaleConditionBug, DsOffsetBug, FrexpBug, InterpReadLaneHazard,
                                           ScalarLoadSgprHazard, StoreDataExportCount);
constexpr FeatureSet kGfx7 = kGfx67 | with(UnalignedBuffers, WideStoreHazard);

constexpr FeatureSet kSinceGfx8 = with(FastDenormals, InverseTwoPi, UnalignedBuffers);
constexpr FeatureSet kGcn3 = kSinceGfx8 | with(ClearsHighHalf, DppWaveShifts, M0MessageHazard, WideStoreHazard);
constexpr FeatureSet kGfx80x = kBeforeGfx9 | kGcn3 | with(UnpackedD16);
constexpr FeatureSet kGfx810 =
    kBeforeGfx9 | kGcn3 | with(Lds16Banks, XnackSetting, ImageGatherD16Bug, ImageStoreD16Bug);

constexpr FeatureSet kSinceGfx9 = kSinceGfx8 | with(ApertureRegisters, FastFma, HalfOverflowMode, ImageA16, ScalarMulHi,
                                                    UnalignedLds, UnalignedScratch);
constexpr FeatureSet kGcn5 = kGcn | kGcn3 | kSinceGfx9 |
                             with(PopsExitingWaveId, SdwaScalars, XnackSetting, M0ReadHazard, NegativeScratchOffsetBug);
constexpr FeatureSet kGfx900 = kGcn5 | with(Gds, ImageGatherD16Bug);
constexpr FeatureSet kGfx906 = kGfx900 | with(HalfRateDouble, SramEccSetting);
constexpr FeatureSet kGfx908 = kGfx906 | with(Agprs, MfmaInlineConstantBug);

constexpr FeatureSet kCdna2 = kGcn5 | with(Agprs, AlignedVgprTuples, BackOffBarrier, DppRowBroadcast, FullRateDouble,
                                           KernargPreload, PackedWorkItemIds, SramEccSetting, UnifiedVgprFile);
constexpr FeatureSet kGfx90a = kCdna2 | with(Shift64HighRegBug);
constexpr FeatureSet kGfx94x = kCdna2 | with(ArchitectedScratch, AtomicAddDenormals, CacheScopeBits, FineGrainedAtomics,
                                             ScratchBothAddresses, ScratchNoAddress, DotOpSelBug,
                                             DstSelForwardingHazard, TransForwardingHazard, ValuSgprForwardingHazard);

constexpr FeatureSet kRdna =
    kSinceGfx9 | with(Dpp8, DppRowShare, NullRegister, StoreCounter, TwoConstantBusSlots, Vop3Literal, Wave32);
constexpr FeatureSet kBeforeGfx12 = with(Gds, HalfWavePermute, IeeeMode, InOrderVgprWrites, OrderedCountDwords);
constexpr FeatureSet kGfx10 = kRdna | kBeforeGfx12 |
                              with(BackOffBarrier, LongClauses, NullExport, PopsExitingWaveId, SdwaScalars,
                                   FloatAtomicDenormModeHazard, NsaExecHazard);
constexpr FeatureSet kGfx101x =
    kGfx10 | with(XnackSetting, BranchOffset3fBug, FlatOffsetBug, InstPrefetchBug, LdsBranchVmemHazard,
                  LdsMisalignedBug, NegativeUnalignedScratchOffsetBug, NsaClauseBug, NsaToVmemBug,
                  SmemToVectorWriteHazard, VcmpxExecWarHazard, VcmpxPermlaneHazard, VmemToScalarWriteHazard);
constexpr FeatureSet kGfx103x = kGfx10 | with(ScratchNoAddress, ShaderCycles);

constexpr FeatureSet kRdna3 =
    kRdna | with(ArchitectedScratch, AtomicAddDenormals, BackOffBarrier, DelayAlu, PackedWorkItemIds,
                 ScratchBothAddresses, ScratchNoAddress, True16, VgprRelease, Vopd, D16WriteBug, LdsDirectHazard,
                 VcmpxPermlaneHazard, WmmaOverlapHazard);
constexpr FeatureSet kGfx11 = kRdna3 | kBeforeGfx12 |
                              with(ShaderCycles, DotOpSelBug, ScratchSvsSwizzleBug, ValuMaskWriteHazard,
                                   ValuPartialForwardingHazard, VopdSourceParityBug);
constexpr FeatureSet kGfx110x =
    kGfx11 | with(MadIntraForwardBug, MsaaLoadDstSelBug, TrapIgnoredBug, ValuTransUseHazard);
constexpr FeatureSet kGfx115x = kGfx11 | with(DppScalarSource1, ExportPriorityBug);
constexpr FeatureSet kGfx11Generic = kGfx110x | with(ExportPriorityBug, PointSampleBug, UserSgprInit16Bug);
constexpr FeatureSet kGfx12 =
    kRdna3 | with(ArchitectedGroupIds, BroadcastComponents, DppScalarSource1, FineGrainedAtomics, OcpFp8,
                  RegisterSoffset, ScalarLoad96, ScalarSubDwordLoads, ShaderCyclesHiLo, SplitCounters, TemporalHints,
                  GetPcZeroExtends, SystemStoreWaits, ValuReadSgprHazard);

/// The numbers after the features are the VGPR file, its granule, waves, SGPRs and LDS.
constexpr Processor kProcessors[] = {
    // clang-format off
    {"gfx600",          Gfx6,   isa::Gfx6,         0x20, kGfx6 | kFastDouble,                        256,  4,  10, 102, 32768},
    {"gfx601",          Gfx6,   isa::Gfx6,         0x21, kGfx6,                                      256,  4,  10, 102, 32768},
    {"gfx602",          Gfx6,   isa::Gfx6,         0x3a, kGfx6,                                      256,  4,  10, 102, 32768},
    {"gfx700",          Gfx7,   isa::Gfx7,         0x22, kGfx7,                                      256,  4,  10, 100, 65536},
    {"gfx701",          Gfx7,   isa::Gfx7,         0x23, kGfx7 | kFastDouble,                        256,  4,  10, 100, 65536},
    {"gfx702",          Gfx7,   isa::Gfx7,         0x24, kGfx7 | with(FastFma, Lds16Banks),          256,  4,  10, 100, 65536},
    {"gfx703",          Gfx7,   isa::Gfx7,         0x25, kGfx7 | with(Lds16Banks),                   256,  4,  10, 100, 65536},
    {"gfx704",          Gfx7,   isa::Gfx7,         0x26, kGfx7,                                      256,  4,  10, 100, 65536},
    {"gfx705",          Gfx7,   isa::Gfx7,         0x3b, kGfx7 | with(Lds16Banks),                   256,  4,  10, 100, 65536},
    {"gfx801",          Gfx8,   isa::Gfx8,         0x28, kGfx80x | kFastDouble | with(XnackSetting), 256,  4,  10, 102, 65536},
    {"gfx802",          Gfx8,   isa::Gfx8,         0x29, kGfx80x | with(SgprInitBug),                256,  4,  10, 90,  65536},
    {"gfx803",          Gfx8,   isa::Gfx8,         0x2a, kGfx80x,                                    256,  4,  10, 102, 65536},
    {"gfx805",          Gfx8,   isa::Gfx8,         0x3c, kGfx80x | with(SgprInitBug),                256,  4,  10, 90,  65536},
    {"gfx810",          Gfx8,   isa::Gfx8,         0x2b, kGfx810,                                    256,  4,  10, 102, 65536},
    {"gfx900",          Gfx9,   isa::Gfx900,       0x2c, kGfx900,                                    256,  4,  10, 102, 65536},
    {"gfx902",          Gfx9,   isa::Gfx900,       0x2d, kGfx900,                                    256,  4,  10, 102, 65536},
    {"gfx904",          Gfx9,   isa::Gfx904,       0x2e, kGfx900,                                    256,  4,  10, 102, 65536},
    {"gfx906",          Gfx9,   isa::Gfx906,       0x2f, kGfx906,                                    256,  4,  10, 102, 65536},
    {"gfx908",          Gfx9,   isa::Gfx908,       0x30, kGfx908,                                    256,  4,  10, 102, 65536},
    {"gfx909",          Gfx9,   isa::Gfx900,       0x31, kGfx900,                                    256,  4,  10, 102, 65536},
    {"gfx90c",          Gfx9,   isa::Gfx900,       0x32, kGfx900,                                    256,  4,  10, 102, 65536},
    {"gfx9-generic",    Gfx9,   isa::Gfx9Generic,  0x51, kGfx900,                                    256,  4,  10, 102, 65536},
    {"gfx90a",          Gfx90a, isa::Gfx90a,       0x3f, kGfx90a,                                    512,  8,  8,  102, 65536},
    {"gfx942",          Gfx942, isa::Gfx942,       0x4c, kGfx94x | with(CvtFp8ShortFormBug),         512,  8,  8,  102, 65536},
    {"gfx950",          Gfx942, isa::Gfx950,       0x4f, kGfx94x | with(OcpFp8, PermlaneSwapHazard), 512,  8,  8,  102, 163840},
    {"gfx9-4-generic",  Gfx942, isa::Gfx94Generic, 0x5f, kGfx94x,                                    512,  8,  8,  102, 65536},
    {"gfx1010",         Gfx10,  isa::Gfx1010,      0x33, kGfx101x,                                   1024, 8,  20, 106, 65536},
    {"gfx1011",         Gfx10,  isa::Gfx1011,      0x34, kGfx101x,                                   1024, 8,  20, 106, 65536},
    {"gfx1012",         Gfx10,  isa::Gfx1011,      0x35, kGfx101x,                                   1024, 8,  20, 106, 65536},
    {"gfx1013",         Gfx10,  isa::Gfx1013,      0x42, kGfx101x,                                   1024, 8,  20, 106, 65536},
    {"gfx10-1-generic", Gfx10,  isa::Gfx1010,      0x52, kGfx101x,                                   1024, 8,  20, 106, 65536},
    {"gfx1030",         Gfx10,  isa::Gfx1030,      0x36, kGfx103x,                                   1024, 16, 16, 106, 65536},
    {"gfx1031",         Gfx10,  isa::Gfx1030,      0x37, kGfx103x,                                   1024, 16, 16, 106, 65536},
    {"gfx1032",         Gfx10,  isa::Gfx1030,      0x38, kGfx103x,                                   1024, 16, 16, 106, 65536},
    {"gfx1033",         Gfx10,  isa::Gfx1030,      0x39, kGfx103x,                                   1024, 16, 16, 106, 65536},
    {"gfx1034",         Gfx10,  isa::Gfx1030,      0x3e, kGfx103x,                                   1024, 16, 16, 106, 65536},
    {"gfx1035",         Gfx10,  isa::Gfx1030,      0x3d, kGfx103x,                                   1024, 16, 16, 106, 65536},
    {"gfx1036",         Gfx10,  isa::Gfx1030,      0x45, kGfx103x,                                   1024, 16, 16, 106, 65536},
    {"gfx10-3-generic", Gfx10,  isa::Gfx1030,      0x53, kGfx103x,                                   1024, 16, 16, 106, 65536},
    {"gfx1100",         Gfx11,  isa::Gfx1100,      0x41, kGfx110x | with(UserSgprInit16Bug),         1536, 24, 16, 106, 65536},
    {"gfx1101",         Gfx11,  isa::Gfx1100,      0x46, kGfx110x,                                   1536, 24, 16, 106, 65536},
    {"gfx1102",         Gfx11,  isa::Gfx1100,      0x47, kGfx110x | with(UserSgprInit16Bug),         1024, 16, 16, 106, 65536},
    {"gfx1103",         Gfx11,  isa::Gfx1100,      0x44, kGfx110x,                                   1024, 16, 16, 106, 65536},
    {"gfx1150",         Gfx11,  isa::Gfx1150,      0x43, kGfx115x | with(PointSampleBug),            1024, 16, 16, 106, 65536},
    {"gfx1151",         Gfx11,  isa::Gfx1150,      0x4a, kGfx115x | with(PointSampleBug),            1536, 24, 16, 106, 65536},
    {"gfx1152",         Gfx11,  isa::Gfx1150,      0x55, kGfx115x | with(PointSampleBug),            1024, 16, 16, 106, 65536},
    {"gfx1153",         Gfx11,  isa::Gfx1150,      0x58, kGfx115x,                                   1024, 16, 16, 106, 65536},
    {"gfx11-generic",   Gfx11,  isa::Gfx1100,      0x54, kGfx11Generic,                              1024, 16, 16, 106, 65536},
    {"gfx1200",         Gfx12,  isa::Gfx12,        0x48, kGfx12,                                     1536, 24, 16, 106, 65536},
    {"gfx1201",         Gfx12,  isa::Gfx12,        0x4e, kGfx12,                                     1536, 24, 16, 106, 65536},
    {"gfx12-generic",   Gfx12,  isa::Gfx12,        0x59, kGfx12,                                     1536, 24, 16, 106, 65536},
    // clang-format on
};

struct Alias {
  std::string_view name, processor;
};

constexpr Alias kMarketingNames[] = {{"tahiti", "gfx600"},    {"pitcairn", "gfx601"}, {"verde", "gfx601"},
                                     {"hainan", "gfx602"},    {"oland", "gfx602"},    {"kaveri", "gfx700"},
                                     {"hawaii", "gfx701"},    {"kabini", "gfx703"},   {"mullins", "gfx703"},
                                     {"bonaire", "gfx704"},   {"carrizo", "gfx801"},  {"iceland", "gfx802"},
                                     {"tonga", "gfx802"},     {"fiji", "gfx803"},     {"polaris10", "gfx803"},
                                     {"polaris11", "gfx803"}, {"tongapro", "gfx805"}, {"stoney", "gfx810"}};

} // namespace

std::span<const Processor> allProcessors() { return kProcessors; }

const Processor* findProcessor(std::string_view name) {
  if (const Alias* alias = std::ranges::find(kMarketingNames, name, &Alias::name); alias != std::end(kMarketingNames))
    name = alias->processor;
  const Processor* found = std::ranges::find(kProcessors, name, &Processor::name);
  return found == std::end(kProcessors) ? nullptr : found;
}

const Processor* findProcessorByElfMachine(unsigned machine) {
  const Processor* found = std::ranges::find(kProcessors, machine, &Processor::elfMachine);
  return found == std::end(kProcessors) ? nullptr : found;
}

} // namespace swell
