#include "Listing.h"

#include "ir/Memory.h"
#include "mc/Codec.h"
#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>

namespace swell::test {
namespace {

using llvm::StringRef;
using mc::Inst;
using mc::Operand;

constexpr std::pair<std::string_view, Operand> kNamedOperands[] = {
    {"_", {}},
    {"vcc", Operand::of(reg::kVcc, 2)},
    {"vcc_lo", Operand::of(reg::kVcc)},
    {"exec", Operand::of(reg::kExec, 2)},
    {"exec_lo", Operand::of(reg::kExec)},
    {"m0", Operand::of(reg::kM0)},
    {"null", Operand::of(reg::kNull)},
};

int64_t numberIn(StringRef text) { return std::stoll(text.str(), nullptr, 0); }

Operand parseOperand(StringRef text, Inst& inst, DataType type) {
  for (const auto& [name, operand] : kNamedOperands)
    if (text == StringRef(name))
      return operand;
  if (text[0] != 's' && text[0] != 'v')
    return inst.constant(is64Bit(type) ? numberIn(text) : static_cast<uint32_t>(numberIn(text)), type);
  const auto [first, last] = text.drop_front().trim("[]").split(':');
  return Operand::of((text[0] == 'v' ? reg::kVgpr0 : 0) + numberIn(first),
                     last.empty() ? 1 : numberIn(last) - numberIn(first) + 1);
}

/// As in "fence agent acquire global lds".
ir::Fence parseFence(StringRef words) {
  return {.scope = words.contains("agent")       ? ir::Scope::Agent
                   : words.contains("workgroup") ? ir::Scope::Workgroup
                                                 : ir::Scope::Wave,
          .acquire = words.contains("acquire"),
          .release = words.contains("release"),
          .global = words.contains("global"),
          .lds = words.contains("lds")};
}

Inst parseInst(StringRef text) {
  const auto [name, rest] = text.trim().split(' ');
  const std::optional<Opcode> opcode = findOpcode(name);
  if (!opcode)
    fail("no instruction is called " + name.str());
  Inst inst = Inst::make(*opcode, {}, {});
  const InstructionInfo& info = inst.info();
  if (*opcode == Opcode::fence) {
    inst.mods.imm = parseFence(rest).pack();
  } else if (info.format == Format::Sopp && !rest.empty()) {
    inst.mods.imm = static_cast<int32_t>(numberIn(rest));
  } else if (!rest.empty()) {
    for (StringRef word : llvm::split(rest, ", ")) {
      const unsigned slot = inst.numOperands++;
      if (word.starts_with("-v") && word.consume_front("-"))
        inst.mods.neg |= 1U << (slot - info.numDefs);
      inst.operands[slot] = parseOperand(word, inst, info.operands[slot].type);
    }
    // An atomic may leave out its result.
    inst.numDefs = info.isAtomic() ? inst.numOperands - info.numSources : info.numDefs;
  }
  if (info.unit == Unit::Matrix)
    inst.mods.opSelHi = 7;
  return inst;
}

} // namespace

ir::MachineFunction function(std::string_view code, std::string_view attributes) {
  ir::MachineFunction fn{.target = Target::parse("gfx1100", attributes)};
  for (StringRef block : llvm::split(code, " :")) {
    fn.blocks.emplace_back();
    for (StringRef text : llvm::split(block, ';'))
      if (!text.trim().empty())
        fn.blocks.back().insts.push_back(parseInst(text));
  }
  return fn;
}

ir::MachineFunction kernel(std::string_view code, std::string_view attributes) {
  ir::MachineFunction fn = function(code, attributes);
  fn.kernel.emplace();
  return fn;
}

std::string listing(const ir::MachineFunction& fn) {
  std::string text;
  for (const ir::MachineBlock& block : fn.blocks) {
    text += &block != fn.blocks.data() ? " : " : "";
    for (std::span<const Inst> code = block.insts; !code.empty();) {
      const std::string name = code[0].info().has(trait::Branch) ? std::to_string(code[0].mods.imm) : "symbol";
      code = code.subspan(mc::print(fn.target, code, text, name));
      text += code.empty() ? "" : "; ";
    }
  }
  return text;
}

} // namespace swell::test
