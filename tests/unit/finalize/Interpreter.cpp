#include "Interpreter.h"

#include <llvm/Support/MathExtras.h>

namespace swell::test {
namespace {

using enum Opcode;
using mc::Inst;
using mc::Operand;

/// Floating-point instructions compute with integers, which keeps their algebra and has no NaNs.
class Machine {
public:
  Machine() {
    for (unsigned reg = 0; reg < reg::kEnd; ++reg)
      regs_[reg] = reg * 0x9E3779B9U >> reg % 32;
    regs_[reg::kExec] = regs_[reg::kExecHi] = UINT32_MAX;
  }

  std::vector<uint64_t> stores;

  /// Returns whether it is a branch that is taken.
  bool run(const Inst& inst) {
    const InstructionInfo& info = inst.info();
    if (info.has(trait::Branch))
      return isTaken(inst);
    if (info.has(trait::Stores) && isActive())
      stores.push_back(uint64_t{regs_[reg::kExec]} << 32 | source(inst, 1));
    if (info.unit == Unit::Salu)
      runScalar(inst);
    else if (info.format == Format::Vopc)
      write(inst.operands[0], compare(inst) ? read(Operand::of(reg::kExec, inst.operands[0].dwords)) : 0);
    else if (inst.numDefs != 0 && (isActive() || inst.operands[0].isScalarReg()))
      write(inst.operands[0], compute(inst));
    return false;
  }

private:
  bool isActive() const { return regs_[reg::kExec] != 0; }

  uint64_t read(Operand operand) const {
    return regs_[operand.code] | (operand.dwords > 1 ? uint64_t{regs_[operand.code + 1]} << 32 : 0);
  }
  void write(Operand operand, uint64_t value) {
    for (unsigned index = 0; index < operand.dwords && operand.code != reg::kNull; ++index)
      regs_[operand.code + index] = static_cast<uint32_t>(value >> 32 * (index % 2));
  }
  /// An immediate stands for a missing source.
  uint64_t source(const Inst& inst, unsigned index) const {
    if (index >= inst.sources().size())
      return static_cast<uint32_t>(inst.mods.imm);
    const Operand operand = inst.sources()[index];
    if (operand.isInlineConstant())
      return operand.dwords == 2 ? inlineConstantBits(operand.code, DataType::B64)
                                 : static_cast<uint32_t>(inlineConstantBits(operand.code, DataType::B32));
    return operand.isLiteral() ? inst.literal : operand.present() ? read(operand) : 0;
  }

  bool isTaken(const Inst& inst) const {
    switch (inst.opcode) {
    case s_cbranch_scc0: return !scc_;
    case s_cbranch_scc1: return scc_;
    case s_cbranch_execz: return !isActive();
    case s_cbranch_execnz: return isActive();
    case s_cbranch_vccz: return source(inst, 0) == 0;
    case s_cbranch_vccnz: return source(inst, 0) != 0;
    default: return true;
    }
  }

  bool compare(const Inst& inst) const {
    const std::string_view name = inst.info().name;
    const uint64_t a = source(inst, 0), b = source(inst, 1);
    const auto is = [&](std::string_view predicate) { return name.find(predicate) != std::string_view::npos; };
    return is("_lt_") ? a < b : is("_gt_") ? a > b : is("_le_") ? a <= b : is("_ge_") ? a >= b : a != b;
  }

  void runScalar(const Inst& inst) {
    if (inst.numDefs == 0) {
      scc_ = compare(inst);
      return;
    }
    const Operand result = inst.operands[0];
    if (inst.info().has(trait::WritesExec)) {
      const Operand exec = Operand::of(reg::kExec, result.dwords);
      const uint64_t old = read(exec);
      write(exec, old & source(inst, 0));
      write(result, old);
      scc_ = read(exec) != 0;
      return;
    }
    const uint64_t value = compute(inst);
    write(result, value);
    if (inst.opcode == s_add_i32 || inst.opcode == s_addk_i32)
      scc_ = value >> 32 != 0;
    else if (inst.info().has(trait::WritesScc))
      scc_ = value != 0;
  }

  uint64_t compute(const Inst& inst) const {
    const uint64_t a = source(inst, 0), b = source(inst, 1), c = source(inst, 2);
    switch (inst.opcode) {
      // clang-format off
    case s_mov_b32: case s_mov_b64: case s_movk_i32: case v_mov_b32: return a;
    case s_brev_b32: case v_bfrev_b32: return llvm::reverseBits(static_cast<uint32_t>(a));
    case v_not_b32: return ~a;
    case s_and_b32: case s_and_b64: case v_and_b32: return a & b;
    case s_and_not1_b32: case s_and_not1_b64: return a & ~b;
    case s_or_b32: case s_or_b64: return a | b;
    case s_add_i32: case s_addk_i32: case v_add_f32: case v_add_nc_u32: return a + b;
    case s_mul_i32: case s_mulk_i32: case v_mul_f32: return a * b;
    case v_sub_f32: return a - b;
    case v_subrev_f32: return b - a;
    case v_fma_f32: case v_fmac_f32: case v_fmaak_f32: case v_fmamk_f32: return a * b + c;
    case s_cselect_b32: return scc_ ? a : b;
    case v_cndmask_b32: return c != 0 ? b : a;
      // clang-format on
    default: return (a * 31 + b + static_cast<unsigned>(inst.opcode)) * 0x9E3779B97F4A7C15 >> 7;
    }
  }

  std::array<uint32_t, reg::kEnd> regs_{};
  bool scc_ = false;
};

} // namespace

std::vector<uint64_t> storesOf(const ir::MachineFunction& fn, size_t limit) {
  constexpr unsigned kMaxIdleBlocks = 2000;
  Machine machine;
  unsigned idleBlocks = 0;
  for (size_t block = 0; machine.stores.size() < limit && idleBlocks < kMaxIdleBlocks;) {
    const size_t storesBefore = machine.stores.size();
    for (const Inst& inst : fn.blocks.at(block++).insts) {
      if (inst.opcode == s_endpgm || inst.opcode == s_setpc_b64) {
        limit = std::min(limit, machine.stores.size());
        break;
      }
      if (machine.run(inst)) {
        block = inst.mods.imm;
        break;
      }
    }
    idleBlocks = machine.stores.size() == storesBefore ? idleBlocks + 1 : 0;
  }
  machine.stores.resize(std::min(limit, machine.stores.size()));
  return machine.stores;
}

} // namespace swell::test
