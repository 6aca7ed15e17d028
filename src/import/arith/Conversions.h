// Conversions between floats of different formats, and between floats and integers. All are correctly rounded.
#pragma once

#include "import/arith/FloatOps.h"
#include "import/arith/IntegerOps.h"

namespace swell::import {

enum class FloatFormat : uint8_t { Half, BFloat, Single, Double };

/// Of a scalar or of a vector's elements. Fails on a format that the target has no arithmetic for.
FloatFormat formatOf(const llvm::Type* type);
/// The type in which a format is computed: a bfloat is widened.
constexpr ir::Type computedAs(FloatFormat format) {
  return format == FloatFormat::Half ? ir::Type::F16 : format == FloatFormat::Double ? ir::Type::F64 : ir::Type::F32;
}

/// The format itself if the target has arithmetic for it, and otherwise Single.
FloatFormat widenedIfLacking(const Target& target, FloatFormat format);

Float convertFloat(ir::Builder& builder, Float value, FloatFormat from, FloatFormat to);
Float integerToFloat(const IntegerOps& from, const Words& value, Sign sign, FloatFormat to);
/// Rounds towards zero. Out of range, the result is unspecified.
Words floatToInteger(Float value, FloatFormat from, const IntegerOps& to, Sign sign);
/// The same, but out of range it is the nearest integer, and zero for a NaN.
Words floatToIntegerSaturating(Float value, FloatFormat from, const IntegerOps& to, Sign sign);

} // namespace swell::import
