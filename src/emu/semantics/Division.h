// The steps from which programs build division and trigonometric range reduction.
#pragma once

#include "emu/semantics/Valu.h"

namespace swell::emu {

/// Scales `value`, which is one of the other two, so that Newton's iteration meets no denormal. The flag says that the
/// quotient has been scaled.
template <class T>
Flagged<T> scaleForDivision(T value, T denominator, T numerator);

/// a * b + c, with the scaling of the quotient undone before the one rounding.
template <class T>
T unscalingFma(T a, T b, T c, bool isScaled);

/// The quotient's sign, and the cases that the iteration cannot handle.
template <class T>
T fixQuotient(T quotient, T denominator, T numerator);

/// The 53 bits of 2 / pi that matter to `x`, after skipping `segment` such runs.
double twoOverPiSegment(double x, u32 segment);

} // namespace swell::emu
