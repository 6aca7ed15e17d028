// Functions for the allocator's tests, from the IR's text.
#pragma once

#include "analysis/Cfg.h"
#include "flow/Flow.h"
#include "ir/Text.h"

#include <gtest/gtest.h>

namespace swell::test {

/// A kernel of selected instructions, taken as far as the allocator's input.
inline void prepare(ir::Function& fn, const std::string& text, std::string_view attributes = {}) {
  fn.target = Target::parse("gfx1100", attributes);
  fn.kernel.emplace();
  ir::parse(text, fn);
  normalizeCfg(fn);
  lowerControlFlow(fn);
}

/// "%first<suffix> ... " for `count` values.
inline std::string values(unsigned first, unsigned count, const std::string& suffix = {}) {
  std::string text;
  for (unsigned id = first; id < first + count; ++id)
    text += (id == first ? "%" : " %") + std::to_string(id) + suffix;
  return text;
}

inline std::string tuple(unsigned first, unsigned count, const std::string& suffix = {}) {
  return "[" + values(first, count, suffix) + "]";
}

} // namespace swell::test
