// Floating-point instructions on SGPRs. Each does what a vector instruction does in one lane.

#include "emu/semantics/Valu.h"

namespace swell::emu {
namespace {

/// The vector mnemonic is the scalar one with "v_" for either of these.
constexpr std::string_view kPrefixes[] = {"v_s_", "s_"};

} // namespace

std::optional<Semantics> scalarFloatSemantics(Opcode opcode) {
  const std::string_view name = opcode == Opcode::s_cvt_hi_f32_f16 ? "s_cvt_f32_f16" : infoOf(opcode).name;
  const auto* prefix = std::ranges::find_if(kPrefixes, [&](std::string_view start) { return name.starts_with(start); });
  const bool isFloat = name.find("_f32") != std::string_view::npos || name.find("_f16") != std::string_view::npos;
  if (prefix == std::end(kPrefixes) || !isFloat)
    return std::nullopt;
  const std::optional<Opcode> vector = findOpcode("v_" + std::string(name.substr(prefix->size())));
  std::optional<Semantics> semantics = vector ? semanticsOf(*vector) : std::nullopt;
  if (semantics) {
    semantics->opcode = opcode;
    semantics->execute = executeOnScalars;
    semantics->quirks |= opcode == Opcode::s_cvt_hi_f32_f16 ? quirk::HighSource : 0;
  }
  return semantics;
}

} // namespace swell::emu
