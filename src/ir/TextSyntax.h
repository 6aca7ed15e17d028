// The words that the IR's printer and parser share.
#pragma once

#include "ir/Inst.h"

#include <array>
#include <string_view>

namespace swell::ir::syntax {

/// Indexed by Type, Bank and Space.
constexpr std::array<std::string_view, 9> kTypes = {"", "bool", "i32", "i64", "f16", "f32", "f64", "v2i16", "v2f16"};
constexpr std::array<std::string_view, 5> kBanks = {"", "s", "v", "m", "a"};
constexpr std::array<std::string_view, 7> kSpaces = {"flat", "global", "constant", "lds", "scratch", "buffer", "image"};

struct NamedRegister {
  std::string_view name;
  Reg reg;
};
constexpr NamedRegister kRegisters[] = {
    {"vcc", reg::kVcc}, {"null", reg::kNull}, {"m0", reg::kM0}, {"exec", reg::kExec}, {"scc", reg::kScc}};

/// Printed in braces unless it is 0, as `name` if it is a flag and `name=value` otherwise.
struct Attribute {
  std::string_view name;
  int32_t (*get)(const Inst&);
  void (*set)(Inst&, int32_t);
  bool isFlag;
};

#define FIELD(name, member, isFlag)                                                                                    \
  {name, [](const Inst& inst) { return static_cast<int32_t>(inst.member); },                                           \
   [](Inst& inst, int32_t value) { inst.member = static_cast<decltype(inst.member)>(value); }, isFlag}
#define FLAG(name, bit)                                                                                                \
  {name, [](const Inst& inst) -> int32_t { return inst.has(bit); }, [](Inst& inst, int32_t) { inst.flags |= (bit); },  \
   true}

constexpr Attribute kAttributes[] = {
    FLAG("nuw", flag::NoUnsignedWrap),
    FLAG("nsw", flag::NoSignedWrap),
    FLAG("contract", flag::Contract),
    FLAG("nnan", flag::NoNaNs),
    FLAG("nsz", flag::NoSignedZeros),
    FLAG("scalar", flag::Scalar),
    FLAG("glued", flag::Glued),
    FIELD("imm", mods.imm, false),
    FIELD("neg", mods.neg, false),
    FIELD("abs", mods.abs, false),
    FIELD("op_sel", mods.opSel, false),
    FIELD("op_sel_hi", mods.opSelHi, false),
    FIELD("clamp", mods.clamp, true),
    FIELD("omod", mods.omod, false),
    FIELD("dpp", mods.dpp, false),
    FIELD("bound_ctrl", mods.boundCtrl, true),
    FIELD("fi", mods.fetchInactive, true),
    FIELD("row_mask", mods.rowMask, false),
    FIELD("bank_mask", mods.bankMask, false),
    FIELD("symbol_ref", mods.symbolRef, false),
    FIELD("glc", mods.glc, true),
    FIELD("slc", mods.slc, true),
    FIELD("dlc", mods.dlc, true),
    FIELD("offen", mods.offen, true),
    FIELD("idxen", mods.idxen, true),
    FIELD("tfe", mods.tfe, true),
    FIELD("format", mods.format, false),
    FIELD("dmask", mods.dmask, false),
    FIELD("dim", mods.dim, false),
    FIELD("unorm", mods.unorm, true),
    FIELD("r128", mods.r128, true),
    FIELD("a16", mods.a16, true),
    FIELD("d16", mods.d16, true),
    FIELD("lwe", mods.lwe, true),
    FIELD("done", mods.done, true),
    FIELD("bytes", access.bytes, false),
    FIELD("align_log2", access.alignmentLog2, false),
    FIELD("object", access.object, false),
    FIELD("scope", access.scope, false),
    FIELD("volatile", access.isVolatile, true),
    FIELD("nontemporal", access.nontemporal, true),
    FIELD("sext", access.signExtend, true),
    FIELD("invariant", access.invariant, true),
    FIELD("unclobbered", access.unclobbered, true),
    FIELD("dereferenceable", access.dereferenceable, true),
};

#undef FIELD
#undef FLAG

} // namespace swell::ir::syntax
