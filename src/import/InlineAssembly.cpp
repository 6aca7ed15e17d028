#include "import/InlineAssembly.h"

#include "import/AssemblyText.h"
#include "import/Control.h"
#include "import/Types.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {
namespace {

using llvm::InlineAsm;
using llvm::StringRef;

/// The first line that is neither blank nor a comment.
StringRef firstStatement(StringRef text) {
  while (!(text = text.ltrim()).empty()) {
    if (text.starts_with(";") || text.starts_with("//") || text.starts_with("#"))
      text = text.split('\n').second;
    else if (text.consume_front("/*"))
      text = text.split("*/").second;
    else
      break;
  }
  return text.split('\n').first.rtrim();
}

ir::Bank bankOf(const InlineAsm::ConstraintInfo& output) {
  for (const StringRef code : output.Codes) {
    // With no instruction to tell them apart, a VGPR will do for an AGPR.
    if (code == "v" || code == "a" || code == "VA" || code.starts_with("{a") ||
        (code.starts_with("{v") && !code.starts_with("{vcc")))
      return ir::Bank::Vgpr;
    if (code == "s" || code == "r" || code.starts_with("{s") || code.starts_with("{vcc") || code == "{m0}")
      return ir::Bank::Sgpr;
  }
  unsupported("the inline assembly constraint '" + llvm::join(output.Codes, "") + "'");
}

/// The operand that is in an output's register: the one tied to it, or one that names the same register.
const llvm::Value* inputOf(const llvm::CallInst& call, const InlineAsm::ConstraintInfoVector& constraints,
                           const InlineAsm::ConstraintInfo& output) {
  unsigned operand = 0;
  for (const auto [index, constraint] : llvm::enumerate(constraints)) {
    if (!constraint.hasArg())
      continue;
    const bool namesSame = StringRef(output.Codes.front()).starts_with("{") && constraint.Codes == output.Codes;
    if (constraint.Type == InlineAsm::isInput && (static_cast<int>(index) == output.MatchingInput || namesSame))
      return call.getArgOperand(operand);
    ++operand;
  }
  return nullptr;
}

Values outputDwords(Context& cx, ir::Bank bank, const llvm::Value* input, Shape shape) {
  Values dwords = input != nullptr ? cx.packed(input) : Values();
  dwords.resize(shape.packedDwords(), ir::Value::undef());
  if (bank == ir::Bank::Sgpr)
    for (ir::Value& dword : dwords)
      dword = readFirstLane(cx.builder, dword);
  return emitOpaque(cx, bank, dwords);
}

} // namespace

void lowerInlineAssembly(Context& cx, const llvm::CallInst& call) {
  const auto& assembly = *llvm::cast<InlineAsm>(call.getCalledOperand());
  if (!firstStatement(assembly.getAsmString()).empty() || assembly.getConstraintString().contains("={exec"))
    return lowerAssemblyText(cx, call);

  const InlineAsm::ConstraintInfoVector constraints = constraintsOf(assembly);
  const auto* several = llvm::dyn_cast<llvm::StructType>(call.getType());
  Components results;
  unsigned outputs = 0;
  bool touchesMemory = false;
  for (const InlineAsm::ConstraintInfo& constraint : constraints) {
    touchesMemory |= constraint.isIndirect || llvm::is_contained(constraint.Codes, "{memory}");
    if (constraint.Type != InlineAsm::isOutput || constraint.isIndirect)
      continue;
    const Shape shape = Shape::of(several != nullptr ? several->getElementType(outputs) : call.getType(), cx.layout);
    const llvm::Value* input = inputOf(call, constraints, constraint);
    unpack(cx.builder, outputDwords(cx, bankOf(constraint), input, shape), shape, results);
    ++outputs;
  }
  cx.defineComponents(call, results);
  if (touchesMemory) {
    cx.builder.emit(ir::Op::Assembly, ir::Type::None, 0, {}).mods.imm = static_cast<int32_t>(cx.fn.assemblies.size());
    cx.fn.assemblies.emplace_back();
  } else if (assembly.hasSideEffects() && outputs == 0) {
    emitScheduleBarrier(cx, kArithmeticMayCross);
  }
}

Values emitOpaque(Context& cx, ir::Bank bank, const Values& dwords) {
  ir::Inst& inst = cx.builder.emit(ir::Op::Opaque, ir::Type::None, dwords.size(), dwords);
  inst.mods.imm = static_cast<int32_t>(bank);
  return resultsOf(inst);
}

} // namespace swell::import
