#include "ir/Text.h"

#include "ir/TextSyntax.h"
#include "mc/Codec.h"

#include "llvm/ADT/StringExtras.h"

namespace swell::ir {
namespace {

std::string registerName(Reg reg) {
  for (const syntax::NamedRegister& named : syntax::kRegisters)
    if (named.reg == reg)
      return std::string(named.name);
  if (spill::isSlot(reg))
    return spill::isScalarSlot(reg) ? "sslot" + std::to_string(reg - spill::kScalar0)
                                    : "vslot" + std::to_string(reg - spill::kVector0);
  return std::string(syntax::kBanks[static_cast<size_t>(fileOf(reg))]) +
         std::to_string(reg - firstRegisterOf(fileOf(reg)));
}

std::string valueName(Value value) {
  if (value.isTemp())
    return "%" + std::to_string(value.id());
  if (value.isRegister())
    return "$" + registerName(value.reg) + (value.payload > 1 ? ":" + std::to_string(value.payload) : "");
  if (!value.isConstant())
    return value.isUndef() ? "undef" : "_";
  const auto number = static_cast<int32_t>(value.bits());
  return number >= -4096 && number <= 4096 ? std::to_string(number) : "0x" + llvm::utohexstr(value.bits(), true);
}

void printSlot(const Function& fn, Value slot, bool isResult, std::string& text) {
  text += valueName(slot);
  if (isResult && slot.isTemp()) {
    if (fn.bankOf(slot) != Bank::Unassigned)
      text.append(":").append(syntax::kBanks[static_cast<size_t>(fn.bankOf(slot))]);
    if (fn.isDivergent(slot))
      text += '!';
  }
  if (slot.fixed || (fn.allocated && slot.isTemp()))
    text += "@" + registerName(slot.reg);
  if (slot.tied)
    text += "+tied";
  if (slot.late)
    text += "+late";
}

void printSlots(const Function& fn, std::span<const Value> slots, bool areResults, std::string& text) {
  for (unsigned first = 0, length = 0; first < slots.size(); first += length) {
    length = tupleLength(slots, first);
    if (first != 0)
      text += areResults ? " " : ", ";
    for (unsigned i = 0; i < length; ++i) {
      text += i != 0 ? " " : length > 1 ? "[" : "";
      printSlot(fn, slots[first + i], areResults, text);
    }
    if (length > 1)
      text += ']';
  }
}

void printAttributes(const Inst& inst, std::string& text) {
  std::string list;
  if (inst.hasEffect(effect::Loads | effect::Stores))
    list.append(" space=").append(syntax::kSpaces[static_cast<size_t>(inst.access.space)]);
  for (const syntax::Attribute& attribute : syntax::kAttributes)
    if (const int32_t value = attribute.get(inst); value != 0)
      list.append(" ").append(attribute.name).append(attribute.isFlag ? "" : "=" + std::to_string(value));
  if (!list.empty())
    text += " {" + list.substr(1) + "}";
}

std::string blockHeader(const Block& block) {
  std::string header;
  const auto list = [&](std::string_view name, const BlockList& blocks) {
    if (!blocks.empty())
      header.append(", ").append(name);
    for (BlockId id : blocks)
      header += " bb" + std::to_string(id);
  };
  list("preds", block.preds);
  list("succs", block.succs);
  list("wave_preds", block.wavePreds);
  list("wave_succs", block.waveSuccs);
  if (block.deferredEdges != 0)
    header += ", deferred " + std::to_string(block.deferredEdges);
  if (block.masked)
    header += ", masked";
  return header.empty() ? header : header.substr(1);
}

} // namespace

std::string toString(const Function& fn, const Inst& inst) {
  std::string text;
  printSlots(fn, inst.results(), true, text);
  text.append(text.empty() ? "" : " = ").append(nameOf(inst.op));
  if (!inst.isMachine() && inst.type != Type::None)
    text.append(".").append(syntax::kTypes[static_cast<size_t>(inst.type)]);
  if (inst.numOperands != 0)
    text += ' ';
  printSlots(fn, inst.operands(), false, text);
  printAttributes(inst, text);
  return text;
}

std::string toString(const Function& fn) {
  std::string text;
  for (BlockId id = 0; id < fn.blocks.size(); ++id) {
    text += "bb" + std::to_string(id) + ":" + blockHeader(fn.blocks[id]) + "\n";
    for (const Inst* inst : fn.blocks[id].insts)
      text += "  " + toString(fn, *inst) + "\n";
  }
  return text;
}

std::string toString(const MachineFunction& fn) {
  std::string text;
  for (size_t id = 0; id < fn.blocks.size(); ++id) {
    text += "bb" + std::to_string(id) + ":\n";
    for (std::span<const mc::Inst> code = fn.blocks[id].insts; !code.empty();) {
      const mc::Inst& inst = code.front();
      const std::string prefix = inst.info().has(trait::Branch) ? "bb" : "symbol";
      const bool named = inst.info().has(trait::Branch) || inst.mods.symbolRef != mc::SymbolRef::None;
      text += "  ";
      code = code.subspan(mc::print(fn.target, code, text, named ? prefix + std::to_string(inst.mods.imm) : ""));
      text += '\n';
    }
  }
  return text;
}

} // namespace swell::ir
