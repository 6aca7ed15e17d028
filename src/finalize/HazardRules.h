// The hazards that hardware does not interlock, and their cures.
//
// Source, unless a rule names another: LLVM's GCNHazardRecognizer.cpp and Mesa's README-ISA.md, under the rule's name.
#pragma once

#include "finalize/Prefixes.h"

namespace swell::finalizer {

/// The classes of instructions that rules speak of. One instruction may be of several.
using Kinds = uint16_t;
namespace kind {
enum : Kinds {
  Valu = 1 << 0, ///< but not v_nop, which hardware may drop
  VectorNop = 1 << 1,
  Trans = 1 << 2,
  Matrix = 1 << 3,
  Permlane = 1 << 4,
  VectorExecWrite = 1 << 5,
  ScalarExecWrite = 1 << 6,
  Memory = 1 << 7, ///< vector memory and LDS
  Export = 1 << 8,
  ParamLoad = 1 << 9,
  Transfer = 1 << 10, ///< a call or a return
  /// These wait until all VALU results are written.
  AwaitsValu = Memory | Export,
};
} // namespace kind

/// Which of an instruction's VGPRs a rule is about. With None, it applies whatever the registers are.
enum class Role : uint8_t { None, Results, Sources, Factors, Operands };

struct Event {
  Kinds kinds = 0;
  Role role = Role::None;
};

/// A hazard ends when any of these has passed.
struct Expiry {
  static constexpr uint8_t kNever = UINT8_MAX;
  uint8_t valu = kNever;
  uint8_t trans = kNever;
  Kinds kinds = 0;
};

struct Cure {
  uint16_t depctrZeros = 0;
  Filler filler = Filler::None;
  bool ownWaitField = false;
};

/// Who guards against a hazard that spans a call or a return.
enum class Guard : uint8_t {
  Leaver,  ///< cures it before leaving
  Arriver, ///< assumes it, which is cheaper if victims are rare
};

/// `first` opens a hazard on a register, and `then` suffers from it unless it has expired.
///
/// A longer pattern is a chain of rows, of which only the last has `then`. A row that `continues` opens only while the
/// row above is open, and keeps that row's register beside its own: the victim must touch both. If it has no expiry of
/// its own, it keeps that too.
struct HazardRule {
  std::string_view name;
  FeatureSet needs;
  bool onlyWave64 = false;
  bool continues = false;
  Event first;
  Event then;
  std::optional<Expiry> expiresAfter;
  Cure cure;
  Guard guard = Guard::Leaver;
};

constexpr Cure kAwaitValuResults{.depctrZeros = mc::depctr::kVaVdst.mask()};

constexpr HazardRule kHazardRules[] = {
    // The transcendental unit runs beside the main VALU, and a close reader can miss its result.
    {.name = "VALUTransUse",
     .needs = {Feature::ValuTransUseHazard},
     .first = {kind::Trans, Role::Results},
     .then = {kind::Valu, Role::Sources},
     .expiresAfter = Expiry{.valu = 6, .trans = 2, .kinds = kind::AwaitsValu},
     .cure = kAwaitValuResults},

    // Forwarding goes wrong for an instruction whose sources were written under different masks.
    {.name = "VALUPartialForwarding: the first source",
     .needs = {Feature::ValuPartialForwardingHazard},
     .onlyWave64 = true,
     .first = {kind::Valu, Role::Results},
     .expiresAfter = Expiry{.valu = 3, .kinds = kind::AwaitsValu},
     .cure = kAwaitValuResults},
    {.name = "VALUPartialForwarding: the new mask",
     .continues = true,
     .first = {kind::ScalarExecWrite},
     .cure = kAwaitValuResults},
    {.name = "VALUPartialForwarding",
     .continues = true,
     .first = {kind::Valu, Role::Results},
     .then = {kind::Valu, Role::Sources},
     .expiresAfter = Expiry{.valu = 5, .kinds = kind::AwaitsValu},
     .cure = kAwaitValuResults},

    // A permlane can see the old EXEC. The wait keeps the move from being a victim itself.
    {.name = "VcmpxPermlane",
     .needs = {Feature::VcmpxPermlaneHazard},
     .first = {kind::VectorExecWrite},
     .then = {kind::Permlane},
     .expiresAfter = Expiry{.valu = 1},
     .cure = {.depctrZeros = mc::depctr::kVaVdst.mask(), .filler = Filler::SelfMove},
     .guard = Guard::Arriver},

    // Only the accumulator is forwarded from one matrix instruction to the next.
    {.name = "WMMA",
     .needs = {Feature::WmmaOverlapHazard},
     .first = {kind::Matrix, Role::Results},
     .then = {kind::Matrix, Role::Factors},
     .expiresAfter = Expiry{.valu = 1, .kinds = kind::VectorNop},
     .cure = {.filler = Filler::Nop},
     .guard = Guard::Arriver},

    // A parameter load writes its result without regard to earlier users of the register.
    {.name = "LdsDirectVALU",
     .needs = {Feature::LdsDirectHazard},
     .first = {kind::Valu, Role::Operands},
     .then = {kind::ParamLoad, Role::Results},
     .expiresAfter = Expiry{.valu = 15, .kinds = kind::AwaitsValu},
     .cure = {.ownWaitField = true},
     .guard = Guard::Arriver},
    {.name = "LdsDirectVMEM",
     .needs = {Feature::LdsDirectHazard},
     .first = {kind::Memory, Role::Operands},
     .then = {kind::ParamLoad, Role::Results},
     .expiresAfter = Expiry{},
     .cure = {.depctrZeros = mc::depctr::kVmVsrc.mask()},
     .guard = Guard::Arriver},
};

/// Once a VALU has read an SGPR in a certain way, the next write to it is not interlocked with later reads, however
/// distant. The cure is a wait for the unit that wrote.
struct SgprRewriteRule {
  std::string_view name;
  FeatureSet needs;
  bool onlyWave64 = false;
  /// Without this, only a read as a lane mask exposes a register, and only to the next write. With it, any read exposes
  /// both registers of a pair for good. But only ALU instructions suffer, SALU waits for VALU by itself, and scalar
  /// loads, buffer and image instructions wait for all writes.
  bool exposesPairs = false;
};

constexpr SgprRewriteRule kSgprRewriteRules[] = {
    {
        .name = "VALUMaskWrite",
        .needs = {Feature::ValuMaskWriteHazard},
        .onlyWave64 = true,
    },
    // Source: LLVM's AMDGPUWaitSGPRHazards.cpp.
    {.name = "VALUReadSGPR", .needs = {Feature::ValuReadSgprHazard}, .exposesPairs = true},
};

template <typename Rule>
bool appliesTo(const Rule& rule, const Target& target) {
  return target.features.hasAll(rule.needs) && (!rule.onlyWave64 || target.waveSize == 64);
}

/// Adds the cures for `kSgprRewriteRules` to those in `prefixes`.
void planSgprRewriteCures(const ir::MachineFunction& fn, Prefixes& prefixes);

} // namespace swell::finalizer
