#include "check/Steps.h"

#include "mc/Codec.h"
#include "support/Error.h"

namespace swell::check {
namespace {

/// VCC, M0, and EXEC both read and written.
constexpr size_t kMaxImpliedOperands = 4;

bool isRegister(mc::Operand operand) {
  return operand.isVectorReg() || (operand.isScalarReg() && operand.code != reg::kNull);
}

bool endsPath(const Step& step) { return step.is(Opcode::s_branch) || step.is(Opcode::s_endpgm) || step.isReturn(); }

} // namespace

Steps::Steps(const ir::MachineFunction& function) : function_(function), blocks_(function.blocks.size()) {
  size_t instCount = 0, operandCount = 0;
  for (const ir::MachineBlock& block : function.blocks) {
    instCount += block.insts.size();
    for (const mc::Inst& inst : block.insts)
      operandCount += inst.numOperands + kMaxImpliedOperands;
  }
  steps_.reserve(instCount);
  operands_.reserve(operandCount);

  for (uint32_t block = 0; block < blocks_.size(); ++block) {
    blocks_[block].begin = steps_.size();
    for (std::span<const mc::Inst> rest = function.blocks[block].insts; !rest.empty();) {
      const size_t count = rest[0].encoding == mc::Encoding::DualX && rest.size() > 1 ? 2 : 1;
      if (rest[0].info().format != Format::Pseudo)
        addStep(rest.first(count), block);
      rest = rest.subspan(count);
    }
    blocks_[block].end = steps_.size();
    addEdges(block);
  }
}

void Steps::addStep(std::span<const mc::Inst> insts, uint32_t block) {
  const InstructionInfo& info = insts[0].info();
  const auto addIf = [&](uint32_t implyingTrait, Reg code, unsigned dwords) {
    if (info.has(implyingTrait))
      operands_.push_back(mc::Operand::of(code, dwords));
  };
  const mc::Operand* reads = operands_.data() + operands_.size();
  // A load into half of a register leaves the other half alone, rather than reading it.
  const size_t keptHalf = info.has(trait::TiedData) && !info.isAtomic() ? mc::dataSourceOf(info.format) : SIZE_MAX;
  for (const mc::Inst& inst : insts)
    for (size_t index = 0; index < inst.sources().size(); ++index)
      if (index != keptHalf && isRegister(inst.sources()[index]))
        operands_.push_back(inst.sources()[index]);
  addIf(trait::ReadsVcc, reg::kVcc, target().maskDwords());
  addIf(trait::ReadsExec, reg::kExec, target().maskDwords());
  addIf(trait::ReadsM0, reg::kM0, 1);

  const mc::Operand* writes = operands_.data() + operands_.size();
  for (const mc::Inst& inst : insts)
    std::ranges::copy_if(inst.defs(), std::back_inserter(operands_), isRegister);
  addIf(trait::WritesExec, reg::kExec, target().maskDwords());
  steps_.push_back({insts, &info, {reads, writes}, {writes, operands_.data() + operands_.size()}, block});
}

void Steps::addEdges(uint32_t block) {
  const auto addEdge = [&](uint32_t successor) {
    blocks_[block].successors.push_back(successor);
    blocks_[successor].predecessors.push_back(block);
  };
  for (const Step& step : of(block)) {
    if (!step.info->has(trait::Branch) || step.isCall())
      continue;
    if (static_cast<uint32_t>(step.inst().mods.imm) >= blocks_.size())
      report(step, "branch", "there is no such block");
    if (!after(step).empty() && !after(step)[0].info->has(trait::Branch))
      report(step, "branch", "it is in the middle of its block");
    addEdge(step.inst().mods.imm);
  }
  if (block + 1 < blocks_.size() && (of(block).empty() || !endsPath(of(block).back())))
    addEdge(block + 1);
}

void Steps::report(const Step& step, std::string_view rule, std::string_view problem) const {
  const auto index = step.insts.data() - function_.blocks[step.block].insts.data();
  std::string message = "block " + std::to_string(step.block) + ", instruction " + std::to_string(index) + " (";
  mc::print(target(), step.insts, message);
  internalError(message.append(") breaks the rule ").append(rule).append(": ").append(problem));
}

} // namespace swell::check
