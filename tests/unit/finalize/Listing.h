// Small machine functions, as text.
//
// Instructions are separated by ';', and a ':' starts the next block. Operands are in the order of
// target/Instructions.h, with '_' for an absent one, and a branch names its block by number:
//
//     "v_cmp_eq_u32 vcc_lo, 0, v0; s_cbranch_vccz 2 : global_load_b32 v1, v[2:3], _, _ : s_endpgm"
#pragma once

#include "ir/Module.h"

#include <string>
#include <string_view>

namespace swell::test {

constexpr std::string_view kWave64 = "+wavefrontsize64";

ir::MachineFunction function(std::string_view code, std::string_view attributes = {});
ir::MachineFunction kernel(std::string_view code, std::string_view attributes = {});

/// With the same separators, but each instruction in the assembler's syntax.
std::string listing(const ir::MachineFunction& fn);

/// The listing after these passes.
template <typename... Passes>
std::string after(ir::MachineFunction fn, Passes... passes) {
  (passes(fn), ...);
  return listing(fn);
}

} // namespace swell::test
