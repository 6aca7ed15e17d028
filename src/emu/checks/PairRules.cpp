// Sources: the Vega and CDNA manuals, 4.5, "CDNA 3 Instruction Set Architecture", 7.5, LLVM's GCNHazardRecognizer.cpp
// and Mesa's README-ISA.md. Where they differ, a rule is the strictest.

#include "emu/checks/PairRules.h"

#include "mc/Immediates.h"
#include "target/Matrices.h"

namespace swell::emu {
namespace {

using enum Opcode;
using I = const Instruction&;
using P = const InstructionPair&;
using mc::Operand;

template <Feature Needed>
bool with(const Target& target) {
  return target.has(Needed);
}
template <InstructionSets Sets>
bool within(const Target& target) {
  return target.isIn(Sets);
}
bool withSeparateAgprs(const Target& target) {
  return target.has(Feature::Agprs) && !target.has(Feature::UnifiedVgprFile);
}

// Kinds of instruction.

template <Opcode... Any>
bool is(I i) {
  return ((i.opcode() == Any) || ...);
}
template <InstructionTest... Tests>
bool either(I i) {
  return (Tests(i) || ...);
}
template <InstructionTest... Tests>
bool both(I i) {
  return (Tests(i) && ...);
}
template <InstructionTest Test>
bool no(I i) {
  return !Test(i);
}

bool valu(I i) { return i.isValu(); }
bool salu(I i) { return i.isScalarAlu(); }
bool smem(I i) { return i.info->unit == Unit::Smem; }
bool lds(I i) { return i.info->format == Format::Ds; }
bool vmem(I i) { return i.info->unit == Unit::Vmem || i.info->unit == Unit::Flat; }
bool memory(I i) { return i.isVectorMemory(); }
bool exports(I i) { return i.info->format == Format::Exp; }
bool buffer(I i) { return i.info->format == Format::Mubuf || i.info->format == Format::Mtbuf; }
bool trans(I i) { return i.info->unit == Unit::Trans; }
bool dpp(I i) { return i.mods().dpp == mc::Dpp::Row16; }
bool dot(I i) { return i.info->name.starts_with("v_dot"); }
bool interpolates(I i) { return i.info->has(trait::Attribute); }
bool loadsParameter(I i) { return i.info->format == Format::LdsDir; }
bool mfma(I i) { return i.info->unit == Unit::Matrix; }
bool doubleMfma(I i) { return mfma(i) && matrixShapeOf(i.opcode()).a == MatrixElement::F64; }
bool plainValu(I i) { return valu(i) && !mfma(i); }
bool readsLane(I i) { return is<v_readlane_b32, v_readfirstlane_b32>(i); }
bool selectsLane(I i) { return is<v_readlane_b32, v_writelane_b32>(i); }
bool setsRegister(I i) { return is<s_setreg_b32, s_setreg_imm32_b32>(i); }
bool movesAgpr(I i) { return is<v_accvgpr_read_b32, v_accvgpr_write_b32>(i); }

bool writesExec(I i) { return i.writesExec; }
bool writesM0(I i) { return i.writes.overlaps(Operand::of(reg::kM0)); }
bool writesVcc(I i) { return i.writes.overlaps(Operand::of(reg::kVcc, 2)); }
bool writesSgpr(I i) { return i.writesExec || std::ranges::any_of(i.writes, &Operand::isScalarReg); }
bool writesVgpr(I i) { return std::ranges::any_of(i.writes, &Operand::isVectorReg); }
bool readsSgpr(I i) { return std::ranges::any_of(i.reads, &Operand::isScalarReg); }
bool readsExec(I i) {
  return memory(i) || i.info->has(trait::ReadsExec) || i.reads.overlaps(Operand::of(reg::kExec, 2));
}
/// Also with null as the register.
bool hasScalarResult(I i) { return std::ranges::any_of(i.inst.defs(), &Operand::isScalarReg); }

template <Reg Flag>
bool readsFlag(I i) {
  return std::ranges::any_of(i.inst.sources(), [](Operand source) { return source.present() && source.code == Flag; });
}

bool sendsM0(I i) { return is<s_sendmsg, s_sendmsghalt, s_ttracedata>(i) || (lds(i) && i.mods().gds); }
bool indexesByM0(I i) {
  return is<s_movrels_b32, s_movrels_b64, s_movreld_b32, s_movreld_b64, ds_load_addtid_b32, ds_store_addtid_b32>(i) ||
         i.info->has(trait::Attribute | trait::LdsTransfer);
}

Operand storedData(I i) { return i.source(i.info->format == Format::Mimg ? 0 : 1); }
bool hasRegisterOffset(I i) { return buffer(i) && i.source(3).isScalarReg(); }
bool storesWide(I i) {
  return vmem(i) && i.info->has(trait::Stores) && storedData(i).dwords > 2 &&
         (i.info->format != Format::Mimg || i.mods().r128);
}

bool placesResult(I i) {
  if (i.mods().dpp == mc::Dpp::Sdwa)
    return i.info->format != Format::Vopc && mc::sdwa::kResult.in(i.mods().imm) != mc::sdwa::Dword;
  const bool selectsByte = (i.info->selectors & 4) != 0;
  return (i.mods().opSel & (selectsByte ? 12 : 8)) != 0 ||
         (selectsByte && i.info->name.find("fp4") != std::string::npos);
}

bool floatAtomic(I i) {
  const std::string_view name = i.info->name;
  return vmem(i) && i.info->isAtomic() &&
         (name.ends_with("_f32") || name.ends_with("_f64") || name.find("_atomic_f") != name.npos);
}
bool longImage(I i) { return isNonSequential(i) && i.bytes >= 16; }
bool offsetByBits1Or2(I i) { return buffer(i) && (i.mods().imm & 6) != 0; }
bool waits(I i) {
  return is<s_waitcnt, s_waitcnt_vscnt, s_waitcnt_vmcnt, s_waitcnt_expcnt, s_waitcnt_lgkmcnt, s_wait_idle>(i);
}
bool waitsForAll(I i) { return is<s_waitcnt>(i) && i.mods().imm == 0; }

template <const mc::ImmediateField& Field>
bool drains(I i) {
  return is<s_waitcnt_depctr>(i) && Field.in(i.mods().imm) == 0;
}
bool waitsForVmemSources(I i) { return loadsParameter(i) && !i.mods().skipsVmemWait(); }

bool separatesScalarLoad(I i) {
  if (is<s_waitcnt>(i))
    return mc::waitcnt::countersOf(Generation::Gfx10).lgkm.in(i.mods().imm) == 0;
  if (is<s_waitcnt_lgkmcnt>(i))
    return i.mods().imm == 0;
  return salu(i) && i.info->format != Format::Sopp && !waits(i) && !is<s_version>(i);
}

// Conflicts.

template <bool (Operand::*InFile)() const>
bool share(const RegisterList& a, const RegisterList& b) {
  return std::ranges::any_of(a, [&](Operand operand) { return (operand.*InFile)() && b.overlaps(operand); });
}
bool readsItsVgpr(P p) { return share<&Operand::isVectorReg>(p.first.writes, p.then.reads); }
bool writesItsVgpr(P p) { return share<&Operand::isVectorReg>(p.first.writes, p.then.writes); }
bool touchesItsVgpr(P p) { return readsItsVgpr(p) || writesItsVgpr(p); }
bool readsItsArchitecturalVgpr(P p) { return !p.first.def(0).isAgpr() && readsItsVgpr(p); }
bool readsItsSgpr(P p) {
  return share<&Operand::isScalarReg>(p.first.writes, p.then.reads) ||
         (p.first.writesExec && (memory(p.then) || p.then.reads.overlaps(Operand::of(reg::kExec, 2))));
}
bool selectsByItsSgpr(P p) { return p.first.writes.overlaps(p.then.source(1)); }
bool overwritesItsSgprSource(P p) {
  return share<&Operand::isScalarReg>(p.first.reads, p.then.writes) ||
         (memory(p.first) && p.then.writes.overlaps(Operand::of(reg::kExec, 2)));
}
bool overwritesItsVgprs(P p) { return p.first.reads.overlaps(p.then.def(0)) || p.first.writes.overlaps(p.then.def(0)); }
bool overwritesItsData(P p) { return p.then.writes.overlaps(storedData(p.first)); }
bool namesItsRegister(P p) { return mc::hwreg::kId.in(p.first.mods().imm ^ p.then.mods().imm) == 0; }

template <InstructionTest Between>
bool readsItsVgprAfter(P p) {
  return &p.previous != &p.first && Between(p.previous) && readsItsVgpr(p);
}

/// Only the same instruction's accumulator is forwarded.
bool usesItsDotProduct(P p) {
  if (p.first.opcode() != p.then.opcode())
    return touchesItsVgpr(p);
  return p.first.writes.overlaps(p.then.source(0)) || p.first.writes.overlaps(p.then.source(1));
}

/// A constant is as wide as the result, but takes up no register.
Operand addend(I i) {
  const Operand source = i.source(isSparse(*i.info) ? 3 : 2);
  return source.isVectorReg() ? source : Operand{};
}
bool addsItsResult(P p) { return p.first.writes.overlaps(addend(p.then)); }
bool overwritesItsAddend(P p) { return p.then.writes.overlaps(addend(p.first)); }
bool multipliesItsResult(P p) {
  for (unsigned i = 0; i < p.then.inst.sources().size(); ++i)
    if (i != (isSparse(*p.then.info) ? 3 : 2) && p.first.writes.overlaps(p.then.source(i)))
      return true;
  return false;
}

// Distances.

unsigned afterWideStore(P p) { return p.target.has(Feature::CacheScopeBits) ? 2 : 1; }

unsigned passes(P p) {
  const unsigned control = p.first.mods().imm;
  return mfmaPasses(p.target, p.first.opcode(), mc::mfma::kCbsz.in(control), mc::mfma::kBlgp.in(control));
}

/// Whether an MFMA runs in the matrix core's own pipeline. From gfx942, those on f32 share the VALU's.
bool isXdl(const Target& target, I i) {
  return !doubleMfma(i) && !(target.isIn(isa::Gfx94) && matrixShapeOf(i.opcode()).a == MatrixElement::F32);
}
bool hasSlowerMatrixCore(const Target& target) { return target.isIn(isa::Gfx950 | isa::Gfx94Generic); }

unsigned untilResult(P p) {
  const unsigned n = passes(p);
  if (doubleMfma(p.first))
    return n == 4 ? 6 : n + 3;
  return isXdl(p.target, p.first) ? n + 3 + (n > 2 && hasSlowerMatrixCore(p.target)) : n + 2;
}

unsigned untilResultIsRead(P p) {
  return doubleMfma(p.first) && memory(p.then) ? (passes(p) == 4 ? 9 : 18) : untilResult(p);
}

unsigned untilResultIsOverwritten(P p) { return doubleMfma(p.first) ? std::min(untilResult(p), 11u) : untilResult(p); }

unsigned untilResultIsAdded(P p) {
  const unsigned n = passes(p);
  const bool isCdna2 = !p.target.isIn(isa::Gfx94), intoXdl = isXdl(p.target, p.then);
  if (p.first.def(0) == addend(p.then))
    return doubleMfma(p.first) ? (n == 4 && p.then.opcode() == p.first.opcode() ? 4 : 0) : !isCdna2 && n == 2 ? 2 : 0;
  if (doubleMfma(p.first))
    return intoXdl ? 0 : n + (n > 4);
  if (isCdna2)
    return n + !intoXdl;
  if (!isXdl(p.target, p.first))
    return intoXdl ? 0 : n;
  return n + 1 + (hasSlowerMatrixCore(p.target) && (intoXdl || n > 2));
}

unsigned untilAddendIsRead(P p) { return isXdl(p.target, p.first) ? passes(p) - 1 : 0; }

template <int Extra>
unsigned passesPlus(P p) {
  return std::max(static_cast<int>(passes(p)) + Extra, 0);
}
unsigned unlessSameAccumulator(P p) { return p.first.def(0) == addend(p.then) ? 0 : 2; }

constexpr auto kGcn = with<Feature::GcnWaitStates>, kCdna1 = withSeparateAgprs,
               kCdna2Up = with<Feature::UnifiedVgprFile>;
constexpr InstructionTest kValuWritesSgpr = both<valu, writesSgpr>, kValuWritesVgpr = both<valu, writesVgpr>;
constexpr InstructionTest kValuWritesExec = both<valu, writesExec>, kSaluWritesM0 = both<salu, writesM0>;
constexpr InstructionTest kWritesAgpr = is<v_accvgpr_write_b32>, kReadsAgpr = is<v_accvgpr_read_b32>;
constexpr InstructionTest kNotMfma = either<plainValu, memory>;

// clang-format off
constexpr PairRule kRules[] = {
    {"valu-sgpr-vmem",   within<isa::Gcn3Up>, kValuWritesSgpr, vmem,                        readsItsSgpr,     5},
    {.name = "early-valu-sgpr-vmem", .exists = within<isa::Gfx67>, .first = kValuWritesSgpr, .then = vmem,
     .conflict = readsItsSgpr, .waitStates = 5, .isWaived = true},
    {"valu-lane-select", kGcn, kValuWritesSgpr,       selectsLane,                          selectsByItsSgpr, 4},
    {"valu-div-fmas",    kGcn, both<valu, writesVcc>, is<v_div_fmas_f32, v_div_fmas_f64>,   nullptr,          4},
    {"valu-zero-flag",   kGcn, both<valu, writesVcc>, both<valu, readsFlag<reg::kVccz>>,    nullptr,          5},
    {"valu-zero-flag",   kGcn, kValuWritesExec,       both<valu, readsFlag<reg::kExecz>>,   nullptr,          5},
    {"valu-dpp",         kGcn, kValuWritesVgpr,       dpp,                                  readsItsVgpr,     2},
    {"valu-dpp",         kGcn, kValuWritesExec,       dpp,                                  nullptr,          5},
    {"setreg",           kGcn, setsRegister,          is<s_getreg_b32>,                     namesItsRegister, 2},
    {"setreg",           kGcn, setsRegister,          setsRegister,                         namesItsRegister, 2,
     [](P p) { return p.target.isIn(isa::Gfx67) ? 1u : 2u; }},
    {"m0-write", with<Feature::M0MessageHazard>, kSaluWritesM0, sendsM0,     nullptr, 1},
    {"m0-write", with<Feature::M0ReadHazard>,    kSaluWritesM0, indexesByM0, nullptr, 1},
    {"wide-store", with<Feature::WideStoreHazard>, both<storesWide, no<hasRegisterOffset>>, kValuWritesVgpr, overwritesItsData, 2,
     afterWideStore},
    {.name = "wide-store-sgpr-offset", .exists = with<Feature::CacheScopeBits>, .first = both<storesWide, hasRegisterOffset>,
     .then = kValuWritesVgpr, .conflict = overwritesItsData, .waitStates = 1, .isWaived = true},

    {"scalar-load-sgpr", with<Feature::ScalarLoadSgprHazard>, kValuWritesSgpr,        smem, readsItsSgpr, 4},
    {"scalar-load-sgpr", with<Feature::ScalarLoadSgprHazard>, both<salu, writesSgpr>,
     [](I i) { return smem(i) && i.source(0).dwords == 4; }, readsItsSgpr, 4},
    {"interp-readlane",  with<Feature::InterpReadLaneHazard>, interpolates,           readsLane, readsItsVgpr, 1},

    {"trans-forwarding",   with<Feature::TransForwardingHazard>,    trans,                    both<valu, no<trans>>,         readsItsVgpr,   1},
    {"dst-sel-forwarding", with<Feature::DstSelForwardingHazard>,   both<valu, placesResult>, valu,                          touchesItsVgpr, 1},
    {"valu-sgpr-valu",     with<Feature::ValuSgprForwardingHazard>, kValuWritesSgpr,          both<valu, readsSgpr>,         readsItsSgpr,   2},
    {"valu-lane-access",   with<Feature::ValuSgprForwardingHazard>, kValuWritesExec,          either<readsLane, selectsLane>, nullptr,       4},
    {"valu-lane-access",   with<Feature::ValuSgprForwardingHazard>, kValuWritesVgpr,          readsLane,                     readsItsVgpr,   1},
    {"permlane-swap",      with<Feature::PermlaneSwapHazard>,       kValuWritesExec,          isPermlane,                    nullptr,        4},
    {"permlane-swap",      with<Feature::PermlaneSwapHazard>,       kValuWritesVgpr,          isPermlane,                    readsItsVgpr,   2},

    {"valu-mfma",   with<Feature::Agprs>, kValuWritesExec,                      mfma,        nullptr,             4},
    {"valu-mfma",   kCdna2Up, both<plainValu, no<dot>, writesVgpr>,    mfma,        readsItsVgpr,        2},
    {"mfma-result", kCdna2Up, mfma, mfma,     multipliesItsResult, 20, untilResult},
    {"mfma-result", kCdna2Up, mfma, mfma,     addsItsResult,       18, untilResultIsAdded},
    {"mfma-result", kCdna2Up, mfma, kNotMfma, readsItsVgpr,        20, untilResultIsRead},
    {"mfma-result", kCdna2Up, mfma, kNotMfma, writesItsVgpr,       20, untilResultIsOverwritten},
    {"mfma-addend", kCdna2Up, mfma, kNotMfma, overwritesItsAddend, 15, untilAddendIsRead},
    {"dot-result",  kCdna2Up, dot,  kNotMfma, usesItsDotProduct,   3},
    {"mfma-fma-f64", kCdna2Up, doubleMfma, is<v_fma_f64, v_fmac_f64>, nullptr, 2},
    {"mfma-between", within<isa::Gfx90a>, kValuWritesVgpr, memory, readsItsVgprAfter<doubleMfma>, 2},

    {"valu-mfma",   kCdna1, kValuWritesExec, kWritesAgpr,              nullptr,                   4},
    {"valu-mfma",   kCdna1, kValuWritesVgpr, either<mfma, kWritesAgpr>, readsItsArchitecturalVgpr, 2},
    {"mfma-result", kCdna1, mfma,        mfma,        multipliesItsResult, 4},
    {"mfma-result", kCdna1, mfma,        mfma,        addsItsResult,       2,  unlessSameAccumulator},
    {"mfma-result", kCdna1, mfma,        kReadsAgpr,  readsItsVgpr,        18, passesPlus<2>},
    {"mfma-result", kCdna1, mfma,        kWritesAgpr, writesItsVgpr,       15, passesPlus<-1>},
    {"mfma-addend", kCdna1, mfma,        kWritesAgpr, overwritesItsAddend, 13, passesPlus<-3>},
    {"agpr-move",   kCdna1, kWritesAgpr, mfma,        multipliesItsResult, 3},
    {"agpr-move",   kCdna1, kWritesAgpr, mfma,        addsItsResult,       1},
    {"agpr-move",   kCdna1, kWritesAgpr, kReadsAgpr,  readsItsVgpr,        3},
    {"agpr-move",   kCdna1, kReadsAgpr,  memory,      readsItsVgpr,        2},
    {"agpr-move",   kCdna1, both<plainValu, writesVgpr>, memory, readsItsVgprAfter<movesAgpr>, 2},

    {"atomic-denorm-mode", with<Feature::FloatAtomicDenormModeHazard>, floatAtomic, is<s_denorm_mode>, nullptr, 3, nullptr,
     either<valu, waits>},
    {.name = "nsa-exec", .exists = with<Feature::NsaExecHazard>, .first = both<salu, writesExec>, .then = longImage,
     .conflict = nullptr, .waitStates = 1, .isWaived = true},
    {"nsa-vmem", with<Feature::NsaToVmemBug>, longImage, offsetByBits1Or2, nullptr, 1},
    {"vmem-scalar-write", with<Feature::VmemToScalarWriteHazard>, memory, both<either<salu, smem>, writesSgpr>,
     overwritesItsSgprSource, kForever, nullptr, either<valu, waitsForAll, drains<mc::depctr::kVmVsrc>>,
     "a VALU instruction or a wait for vm_vsrc(0)"},
    {"smem-vector-write", with<Feature::SmemToVectorWriteHazard>, smem, kValuWritesSgpr, overwritesItsSgprSource, kForever,
     nullptr, separatesScalarLoad, "an SALU instruction or a wait for lgkmcnt(0)"},
    {"vcmpx-exec-war", with<Feature::VcmpxExecWarHazard>, both<no<valu>, readsExec>, kValuWritesExec, nullptr, kForever, nullptr,
     either<both<valu, hasScalarResult>, drains<mc::depctr::kSaSdst>>,
     "a VALU write to an SGPR or a wait for sa_sdst(0)"},
    {"lds-direct-vmem", with<Feature::LdsDirectHazard>, either<vmem, lds>, loadsParameter, overwritesItsVgprs, kForever,
     nullptr, either<valu, exports, waitsForAll, drains<mc::depctr::kVmVsrc>>,
     "a VALU instruction or a wait for vm_vsrc(0)"},
};
// clang-format on
static_assert(std::size(kRules) <= 64);

} // namespace

std::span<const PairRule> pairRules() { return kRules; }

HazardRoles hazardRolesOf(const Target& target, const Instruction& instruction) {
  // From gfx12, a parameter load can itself wait for memory instructions to read their sources.
  const bool curesItself = target.has(Feature::SplitCounters) && waitsForVmemSources(instruction);
  HazardRoles roles;
  for (uint64_t bit = 1; const PairRule& rule : kRules) {
    if (rule.exists(target)) {
      if (rule.first(instruction)) {
        roles.starts |= bit;
        roles.reach = static_cast<uint16_t>(std::max<unsigned>(roles.reach, rule.waitStates));
      }
      roles.ends |= rule.then(instruction) ? bit : 0;
      roles.cures |= rule.cure && (rule.cure(instruction) || curesItself) ? bit : 0;
    }
    bit <<= 1;
  }
  return roles;
}

bool isNonSequential(const Instruction& instruction) {
  return instruction.info->format == Format::Mimg && instruction.bytes > 8;
}

bool isPermlane(const Instruction& instruction) { return instruction.info->name.starts_with("v_permlane"); }

} // namespace swell::emu
