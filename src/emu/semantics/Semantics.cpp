#include "emu/semantics/Semantics.h"

namespace swell::emu {

std::optional<Semantics> findRow(std::span<const Semantics> rows, Opcode opcode) {
  const auto row = std::ranges::find(rows, opcode, &Semantics::opcode);
  return row == rows.end() ? std::nullopt : std::optional(*row);
}

std::optional<Semantics> semanticsOf(Opcode opcode) {
  for (const auto family :
       {scalarSemantics, controlSemantics, integerSemantics, floatSemantics, conversionSemantics, comparisonSemantics,
        crossLaneSemantics, matrixSemantics, compactMatrixSemantics, narrowConversionSemantics, scalarFloatSemantics,
        dataShareSemantics, scalarMemorySemantics, vectorMemorySemantics, imageSemantics, graphicsSemantics})
    if (std::optional<Semantics> semantics = family(opcode))
      return semantics;
  return std::nullopt;
}

Semantics adaptedTo(const Target& target, Semantics semantics) {
  const bool isBeforeGfx9 = target.generation() < Generation::Gfx9;
  const bool hasOpSel = infoOf(target, semantics.opcode).has(trait::OpSel);
  if (isBeforeGfx9 || (target.has(Feature::ClearsHighHalf) && !hasOpSel && !semantics.has(quirk::KeepsHighHalf)))
    semantics.quirks |= quirk::ClearsHighHalf;
  // Only the mode for inputs applies to a minimum or a maximum, and before gfx9 not even that.
  if (semantics.has(quirk::Selects))
    semantics.quirks |= quirk::KeepsOutputDenormals | (isBeforeGfx9 ? quirk::KeepsInputDenormals : 0);
  return semantics;
}

} // namespace swell::emu
