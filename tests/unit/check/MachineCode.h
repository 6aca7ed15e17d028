// Short ways to write finished machine code.
#pragma once

#include "ir/Module.h"
#include "support/Error.h"

#include <string>
#include <vector>

namespace swell::test {

using mc::Inst;
using mc::Operand;
using Blocks = std::vector<std::vector<Inst>>;

inline Operand s(unsigned index, unsigned dwords = 1) { return Operand::of(reg::sgpr(index), dwords); }
inline Operand v(unsigned index, unsigned dwords = 1) { return Operand::of(reg::vgpr(index), dwords); }

inline Inst control(Opcode opcode, unsigned imm = 0) {
  return Inst::make(opcode, {}, {}, {.imm = static_cast<int32_t>(imm)});
}
inline Inst copy(unsigned to, unsigned from) { return Inst::make(Opcode::v_mov_b32, {v(to)}, {v(from)}); }
inline Inst load(unsigned to) { return Inst::make(Opcode::global_load_b32, {v(to)}, {v(100, 2), {}, {}}); }
inline Inst call() { return Inst::make(Opcode::s_swappc_b64, {s(30, 2)}, {s(28, 2)}); }
inline Inst ret() { return Inst::make(Opcode::s_setpc_b64, {}, {s(30, 2)}); }

inline ir::MachineFunction functionOf(const Blocks& blocks, std::string_view attributes = {}) {
  ir::MachineFunction function{.target = Target::parse("gfx1100", attributes)};
  for (const std::vector<Inst>& insts : blocks)
    function.blocks.push_back({insts});
  return function;
}

inline ir::MachineFunction kernelOf(const Blocks& blocks, std::string_view attributes = {}) {
  ir::MachineFunction function = functionOf(blocks, attributes);
  function.kernel.emplace();
  return function;
}

/// The checker's message, or nothing if it is content.
inline std::string complaint(void (*check)(const ir::MachineFunction&), const ir::MachineFunction& function) {
  try {
    check(function);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

inline std::string ruleIn(const std::string& message) {
  constexpr std::string_view kBefore = "breaks the rule ";
  const size_t at = message.find(kBefore);
  return at == std::string::npos ? message
                                 : message.substr(at + kBefore.size(), message.find(':', at) - at - kBefore.size());
}

} // namespace swell::test
