// Compiles a module in order to say why its code is as it is.
#pragma once

#include "driver/Compiler.h"

namespace swell {

enum class ExplanationFormat : uint8_t { Text, Json, Html };

/// Takes what `compileModule` does, and fails as it does.
std::string explainModule(const llvm::Module& input, CompileOptions options, ExplanationFormat format,
                          StageTimes& times);

} // namespace swell
