#include "emu/semantics/Semantics.h"

namespace swell::emu {

std::optional<Semantics> findRow(std::span<const Semantics> rows, Opcode opcode) {
  const auto row = std::ranges::find(rows, opcode, &Semantics::opcode);
  return row == rows.end() ? std::nullopt : std::optional(*row);
}

std::optional<Semantics> semanticsOf(Opcode opcode) {
  for (const auto family : {scalarSemantics, controlSemantics, integerSemantics, floatSemantics, conversionSemantics,
                            comparisonSemantics, crossLaneSemantics, matrixSemantics, scalarMemorySemantics,
                            vectorMemorySemantics, imageSemantics, graphicsSemantics})
    if (std::optional<Semantics> semantics = family(opcode))
      return semantics;
  return std::nullopt;
}

} // namespace swell::emu
