#include "finalize/WaitStateRules.h"

#include "mc/Operands.h"

namespace swell::finalizer::states {
namespace {

using namespace kind;
using enum Role;
using enum Feature;

constexpr uint8_t kLongest = 20;

/// The pipeline of a matrix instruction: f32 and f64 factors each have their own, and the manuals call the third XDL.
enum class Pipe : uint8_t { Xdl, Single, Double };

Pipe pipeOf(const Inst& mfma) {
  const MatrixElement factor = matrixShapeOf(mfma.opcode).a;
  return factor == MatrixElement::F64 ? Pipe::Double : factor == MatrixElement::F32 ? Pipe::Single : Pipe::Xdl;
}

unsigned passesOf(const Target& target, const Inst& mfma) {
  return mfmaPasses(target, mfma.opcode, mc::mfma::kCbsz.in(mfma.mods.imm), mc::mfma::kBlgp.in(mfma.mods.imm));
}

unsigned addendIndexOf(const Inst& mfma) { return isSparse(mfma.info()) ? mfma.info().numSources - 1 : 2; }
Operand addendOf(const Inst& mfma) { return mc::sourceOf(mfma, addendIndexOf(mfma)); }

/// gfx950's XDL takes a step longer, and the generic target must allow for it.
bool hasLongerXdl(const Target& target) { return target.isIn(isa::Gfx950 | isa::Gfx94Generic); }

/// Whether the second instruction reads the first one's result as anything but its addend.
bool feedsFactor(const Pair& pair) {
  const std::span<const Operand> sources = pair.then.sources();
  for (unsigned index = 0; index < sources.size(); ++index)
    if (index != addendIndexOf(pair.then) && sources[index].overlaps(pair.first.operands[0]))
      return true;
  return false;
}

unsigned untilMfmaResult(const Pair& pair) {
  const unsigned passes = passesOf(pair.target, pair.first);
  const Pipe pipe = pipeOf(pair.first);
  if (pipe == Pipe::Double)
    return passes == 4 ? 6 : passes + 3;
  if (pipe == Pipe::Single && pair.target.isIn(isa::Gfx94))
    return passes + 2;
  return passes + 3 + (hasLongerXdl(pair.target) && passes > 2 ? 1 : 0);
}

unsigned untilMfmaResultForMemory(const Pair& pair) {
  if (pipeOf(pair.first) != Pipe::Double)
    return untilMfmaResult(pair);
  return passesOf(pair.target, pair.first) == 4 ? 9 : 18;
}

unsigned betweenMfmas(const Pair& pair) {
  if (feedsFactor(pair))
    return untilMfmaResult(pair);
  const unsigned passes = passesOf(pair.target, pair.first);
  const Pipe pipe = pipeOf(pair.first), next = pipeOf(pair.then);
  const bool isCdna2 = pair.target.isIn(isa::Gfx90a);
  // A result is forwarded whole within one pipeline, which only the shortest instructions outrun.
  const bool isForwarded = addendOf(pair.then) == pair.first.operands[0] &&
                           (pipe == next || (isCdna2 && pipe != Pipe::Double && next != Pipe::Double));
  if (pipe == Pipe::Double)
    return passes == 4 ? 4 : isForwarded ? 0 : passes + 1;
  if (isForwarded)
    return !isCdna2 && passes == 2 ? 2 : 0;
  if (isCdna2)
    return passes + (next == Pipe::Double ? 1 : 0);
  return pipe == Pipe::Single ? passes : passes + (hasLongerXdl(pair.target) ? 2 : 1);
}

unsigned untilAddendIsRead(const Pair& pair) {
  const Pipe pipe = pipeOf(pair.first);
  const bool readsLate = pipe == Pipe::Xdl || (pipe == Pipe::Single && pair.target.isIn(isa::Gfx90a));
  return readsLate ? passesOf(pair.target, pair.first) - 1 : 0;
}

template <int kExtra>
unsigned passesPlus(const Pair& pair) {
  return std::max(0, static_cast<int>(passesOf(pair.target, pair.first)) + kExtra);
}

unsigned betweenCdna1Mfmas(const Pair& pair) {
  return feedsFactor(pair) ? 4 : addendOf(pair.then) == pair.first.operands[0] ? 0 : 2;
}

/// gfx908's AGPRs have a rule of their own.
unsigned fromValuToMfma(const Pair& pair) {
  return pair.first.operands[0].isAgpr() && pair.target.isIn(isa::Gfx908) ? 0 : 2;
}

unsigned fromAgprWriteToMfma(const Pair& pair) { return feedsFactor(pair) ? 3 : 1; }

/// A chain of one kind of dot product has its sum forwarded.
unsigned afterDot(const Pair& pair) {
  const Operand result = pair.first.operands[0];
  const bool isChain = pair.first.opcode == pair.then.opcode && !pair.then.sources()[0].overlaps(result) &&
                       !pair.then.sources()[1].overlaps(result);
  return isChain ? 0 : 3;
}

/// An offset in an SGPR delays the store's successor by a step.
unsigned afterWideStore(const Pair& pair) {
  const bool hasSgprOffset =
      mc::isBuffer(pair.first.info().format) && mc::sourceOf(pair.first, mc::kBufferSoffsetSource).isScalarReg();
  return (pair.target.has(CacheScopeBits) ? 2 : 1) - (hasSgprOffset ? 1 : 0);
}

unsigned afterSetRegister(const Pair& pair) {
  return mc::hwreg::kId.in(pair.first.mods.imm) == mc::hwreg::kId.in(pair.then.mods.imm) ? 2 : 0;
}

constexpr Rule kRules[] = {
    // clang-format off
    // All of GCN.
    {{GcnWaitStates},            {SgprWrite, ScalarResults}, {Vmem, Sources},                    5},
    {{GcnWaitStates},            {SgprWrite, ScalarResults}, {LaneRead | LaneWrite, LaneSelect}, 4},
    {{GcnWaitStates},            {VccWrite},                 {DivFmas},                          4},
    {{GcnWaitStates},            {VccWrite | ExecWrite},     {ZeroFlagRead},                     5},
    {{GcnWaitStates},            {ExecWrite},                {Vmem | Dpp},                       5},
    {{GcnWaitStates},            {Valu, VectorResults},      {Dpp, Operands},                    2},
    {{GcnWaitStates},            {SetRegister},              {SetRegister | GetRegister},        2, afterSetRegister},
    {{GcnWaitStates},            {M0Write},                  {Message},                          1},
    {{M0ReadHazard},             {M0Write},                  {M0Read},                           1},
    {{WideStoreHazard},          {WideStore, StoreData},     {Valu, Results},                    2, afterWideStore},

    // gfx6.
    {{ScalarLoadSgprHazard},     {SgprWrite, ScalarResults}, {ScalarLoad, Sources},              4},
    {{ScalarLoadSgprHazard},     {Salu, ScalarResults},      {ScalarBufferLoad, Sources},        4},
    {{InterpReadLaneHazard},     {Interpolation},            {LaneRead},                         1},

    // gfx908, where MFMA results are in AGPRs, which only two other instructions reach.
    {{Agprs},                    {ExecWrite},                {Mfma},                             4},
    {{Agprs},                    {PlainValu, VectorResults}, {Mfma, Sources},                    2,  fromValuToMfma},
    {{Agprs},                    {ExecWrite},                {AgprWrite},                        4,  nullptr, isa::Gfx908},
    {{Agprs},                    {PlainValu, VectorResults}, {AgprWrite, Sources},               2,  nullptr, isa::Gfx908},
    {{Agprs},                    {Mfma, Results},            {Mfma, Sources},                    4,  betweenCdna1Mfmas, isa::Gfx908},
    {{Agprs},                    {Mfma, Results},            {AgprRead, Sources},                18, passesPlus<2>, isa::Gfx908},
    {{Agprs},                    {Mfma, Results},            {AgprWrite, Results},               15, passesPlus<-1>, isa::Gfx908},
    {{Agprs},                    {Mfma, Addend},             {AgprWrite, Results},               13, passesPlus<-3>, isa::Gfx908},
    {{Agprs},                    {AgprWrite, Results},       {Mfma, Sources},                    3,  fromAgprWriteToMfma, isa::Gfx908},
    {{Agprs},                    {AgprWrite, Results},       {AgprRead, Sources},                3,  nullptr, isa::Gfx908},
    {{Agprs},                    {AgprRead, Results},        {Memory, Sources},                  2,  nullptr, isa::Gfx908},
    // One of these hides an earlier VALU write from the interlock.
    {{Agprs},                    {AgprRead | AgprWrite},     {Memory},                           1,  nullptr, isa::Gfx908},

    // gfx90a and later.
    {{UnifiedVgprFile},          {Mfma, Results},            {Mfma, Sources},                    kLongest, betweenMfmas},
    {{UnifiedVgprFile},          {Mfma, Results},            {PlainValu, Operands},              kLongest, untilMfmaResult},
    {{UnifiedVgprFile},          {Mfma, Results},            {Memory, Operands},                 kLongest, untilMfmaResultForMemory},
    {{UnifiedVgprFile},          {Mfma, Addend},             {PlainValu | Memory, Results},      15, untilAddendIsRead},
    {{UnifiedVgprFile},          {DoubleMfma},               {DoubleFma},                        2},
    {{UnifiedVgprFile},          {Dot, Results},             {Valu | Memory, Operands},          3, afterDot},
    // It too hides an earlier VALU write.
    {{UnifiedVgprFile},          {DoubleMfma},               {Memory},                           1, nullptr, isa::Gfx90a},

    // gfx942 and gfx950.
    {{TransForwardingHazard},    {Trans, Results},           {Arithmetic | Mfma, Operands},      1},
    {{DstSelForwardingHazard},   {PlacedResult, Results},    {Valu, Operands},                   1},
    {{ValuSgprForwardingHazard}, {SgprWrite, ScalarResults}, {Valu, Sources},                    2},
    {{ValuSgprForwardingHazard}, {ExecWrite},                {LaneRead | LaneWrite},             4},
    {{ValuSgprForwardingHazard}, {Valu, VectorResults},      {LaneRead, Sources},                1},
    {{PermlaneSwapHazard},       {ExecWrite},                {PermlaneSwap},                     4},
    {{PermlaneSwapHazard},       {Valu, VectorResults},      {PermlaneSwap, Sources},            2},

    // gfx10.
    {{FloatAtomicDenormModeHazard}, {Atomic},                {DenormMode},                       3},
    {{NsaExecHazard},            {ScalarExecWrite},          {LongImage},                        1},
    // clang-format on
};
static_assert(std::size(kRules) <= 64, "a set of rules is one word");

constexpr auto kKindsOfOpcode = [] {
  std::array<Kinds, static_cast<size_t>(Opcode::Count)> kinds{};
  const auto set = [&](std::initializer_list<Opcode> opcodes, Kinds value) {
    for (Opcode opcode : opcodes)
      kinds[static_cast<size_t>(opcode)] = value;
  };
  using enum Opcode;
  set({s_setreg_b32, s_setreg_imm32_b32}, SetRegister);
  set({s_getreg_b32}, GetRegister);
  set({s_denorm_mode}, DenormMode);
  set({s_sendmsg, s_sendmsghalt, s_ttracedata}, Message);
  set({s_set_gpr_idx_on, s_set_gpr_idx_idx}, M0Write);
  set({s_swappc_b64, s_setpc_b64}, Transfer);
  set({v_mfma_f64_16x16x4_f64, v_mfma_f64_4x4x4_4b_f64}, DoubleMfma);
  set({v_readlane_b32, v_readfirstlane_b32}, LaneRead);
  set({v_writelane_b32}, LaneWrite);
  set({v_permlane16_swap_b32, v_permlane32_swap_b32}, PermlaneSwap);
  set({v_div_fmas_f32, v_div_fmas_f64}, DivFmas);
  set({v_fma_f64, v_fmac_f64}, DoubleFma);
  set({v_dot2_f32_f16, v_dot2_f32_bf16, v_dot2_i32_i16, v_dot2_u32_u16, v_dot4_i32_i8, v_dot4_u32_u8, v_dot8_i32_i4,
       v_dot8_u32_u4, v_dot2acc_f32_f16, v_dot2acc_f32_bf16, v_dot2acc_i32_i16, v_dot4acc_i32_i8, v_dot8acc_i32_i4},
      Dot);
  set({v_fma_mixhi_f16, v_mad_mixhi_f16}, PlacedResult);
  set({v_accvgpr_read_b32}, AgprRead);
  set({v_accvgpr_write_b32}, AgprWrite);
  return kinds;
}();

bool placesResult(const Inst& inst, const InstructionInfo& info) {
  constexpr unsigned kByteOfResult = 0b1100;
  if (inst.mods.dpp == mc::Dpp::Sdwa)
    return info.format != Format::Vopc && mc::sdwa::kResult.in(inst.mods.imm) != mc::sdwa::Dword;
  return (inst.mods.opSel & mc::kResultOpSel) != 0 || (info.selectors & kByteOfResult) == kByteOfResult;
}

Kinds kindsOfValu(const Inst& inst, const InstructionInfo& info) {
  Kinds kinds = info.unit == Unit::Matrix ? Mfma : info.unit == Unit::Trans ? Trans : Arithmetic;
  for (Operand def : inst.defs())
    if (def.isScalarReg())
      kinds |= SgprWrite | ((def.code | 1) == reg::kVccHi ? VccWrite : (def.code | 1) == reg::kExecHi ? ExecWrite : 0);
  for (Operand source : inst.sources())
    if (source.code == reg::kVccz || source.code == reg::kExecz)
      kinds |= ZeroFlagRead;
  if (info.has(trait::WritesExec | trait::Attribute))
    kinds |= info.has(trait::WritesExec) ? ExecWrite : Interpolation;
  if (inst.mods.dpp == mc::Dpp::Row16)
    kinds |= Dpp;
  return placesResult(inst, info) ? kinds | PlacedResult : kinds;
}

Kinds kindsOfVmem(const Inst& inst, const InstructionInfo& info) {
  constexpr size_t kAddressesInThreeDwords = 5;
  const bool isImage = info.format == Format::Mimg;
  Kinds kinds = Vmem | (info.isAtomic() ? Atomic : 0);
  // A whole image descriptor takes so long to read that the data is read in time.
  if (info.has(trait::Stores) && mc::sourceOf(inst, mc::dataSourceOf(info.format)).dwords > 2 &&
      (!isImage || inst.mods.r128))
    kinds |= WideStore;
  if (isImage && inst.sources().size() > mc::kImageAddressSource + kAddressesInThreeDwords)
    kinds |= LongImage;
  return kinds;
}

Kinds kindsOfSalu(const Inst& inst, const InstructionInfo& info) {
  const Reg result = inst.numDefs != 0 ? inst.operands[0].code : reg::kNull;
  return Salu | (result == reg::kM0 ? M0Write : 0) |
         (info.has(trait::WritesExec) || (result | 1) == reg::kExecHi ? ScalarExecWrite : 0);
}

std::span<const Operand> operandsIn(const Inst& inst, Role role) {
  const auto source = [&](unsigned index) {
    return index < inst.sources().size() ? inst.sources().subspan(index, 1) : std::span<const Operand>{};
  };
  switch (role) {
  case None: return {};
  case VectorResults:
  case ScalarResults:
  case Results: return inst.defs();
  case Sources: return inst.sources();
  case LaneSelect: return source(1);
  case StoreData: return source(mc::dataSourceOf(inst.info().format));
  case Addend: return source(addendIndexOf(inst));
  case Operands: break;
  }
  return {inst.operands.data(), inst.numOperands};
}

} // namespace

Kinds kindsOf(const Inst& inst) {
  const InstructionInfo& info = inst.info();
  const Kinds kinds = kKindsOfOpcode[static_cast<size_t>(inst.opcode)] | (info.has(trait::ReadsM0) ? M0Read : 0);
  if (info.isValu())
    return kinds | kindsOfValu(inst, info);
  switch (info.unit) {
  case Unit::Salu: return kinds | kindsOfSalu(inst, info);
  case Unit::Smem: return kinds | ScalarLoad | (mc::sourceOf(inst, 0).dwords > 2 ? ScalarBufferLoad : 0);
  case Unit::Vmem:
  case Unit::Flat: return kinds | kindsOfVmem(inst, info);
  case Unit::Lds:
  case Unit::Export: return kinds | LdsOrExport | (inst.mods.gds ? Message : 0);
  default: return kinds;
  }
}

std::span<const Rule> allRules() { return kRules; }

unsigned reachOfMfma(const Target& target, const Inst& mfma) {
  return pipeOf(mfma) == Pipe::Double ? kLongest : passesOf(target, mfma) + 4;
}

bool conflicts(const Rule& rule, const Inst& first, const Inst& then) {
  if (rule.first.role == None)
    return true;
  for (Operand earlier : operandsIn(first, rule.first.role)) {
    if (rule.first.role == (earlier.isVectorReg() ? ScalarResults : VectorResults))
      continue;
    for (Operand later : operandsIn(then, rule.then.role))
      if (earlier.overlaps(later))
        return true;
  }
  return false;
}

} // namespace swell::finalizer::states
