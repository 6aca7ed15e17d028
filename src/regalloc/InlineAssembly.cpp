#include "regalloc/InlineAssembly.h"

#include "mc/Codec.h"
#include "mc/Directives.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace swell::regalloc {
namespace {

using namespace ir;

constexpr std::string_view kSubject = "inline assembly";
constexpr size_t kMostInstructions = 1 << 20;

/// Dwords that are spelled as numbers are decoded, so that they too get their waits.
std::vector<mc::Inst> decodeAll(const Target& target, std::span<const uint32_t> dwords) {
  std::vector<mc::Inst> code;
  while (!dwords.empty()) {
    const std::optional<mc::Decoded> decoded = mc::decode(target, dwords);
    if (!decoded || decoded->insts[0].info().has(trait::Branch))
      throw mc::ParseError{1, "0x" + llvm::utohexstr(dwords.front(), true) +
                                  (decoded ? " is a branch, which needs a label" : " starts no whole instruction")};
    llvm::append_range(code, std::span(decoded->insts).first(decoded->count));
    dwords = dwords.subspan(decoded->dwords);
  }
  return code;
}

bool endsBlock(const mc::Inst& inst) {
  return inst.info().has(trait::Branch) || inst.opcode == Opcode::s_endpgm || inst.opcode == Opcode::s_setpc_b64;
}

struct Label {
  std::string_view name;
  size_t index;
};

/// "1b" and "1f" are the nearest label "1" backward and forward.
size_t findLabel(std::span<const Label> labels, Label branch) {
  const bool isNumeric = !branch.name.empty() && llvm::isDigit(branch.name.front());
  const bool backward = isNumeric && branch.name.ends_with('b');
  const std::string_view name = isNumeric ? branch.name.substr(0, branch.name.size() - 1) : branch.name;
  const Label* found = nullptr;
  for (const Label& label : labels)
    if (label.name == name &&
        (backward ? label.index <= branch.index : found == nullptr && (!isNumeric || label.index > branch.index)))
      found = &label;
  if (found == nullptr)
    fail("inline assembly branches to '" + std::string(branch.name) + "', which is none of its own labels");
  return found->index;
}

} // namespace

std::string AssemblyExpander::textOf(const Inst& inst) const {
  std::string text;
  for (const Assembly::Piece& piece : fn_.assemblies[inst.mods.imm].pieces) {
    text += piece.text;
    if (piece.slot == kNone)
      continue;
    const Value& first = inst.slots()[piece.slot];
    text += registerName(first.reg, fn_.bankOf(first) == Bank::Mask ? fn_.target.maskDwords()
                                                                    : tupleLength(inst.slots(), piece.slot));
  }
  return text;
}

int32_t AssemblyExpander::symbolNamed(std::string_view name) const {
  const auto symbol = std::ranges::find(*fn_.symbols, name, &Symbol::name);
  if (symbol == fn_.symbols->end())
    fail("inline assembly refers to '" + std::string(name) + "', which the module does not declare");
  return static_cast<int32_t>(symbol - fn_.symbols->begin());
}

void AssemblyExpander::expand(const Inst& inst, std::vector<mc::Inst>& code) {
  try {
    expandText(inst, code);
  } catch (const Error& error) {
    fail(fn_.source.cite(inst.location, error.what()));
  }
}

void AssemblyExpander::expandText(const Inst& inst, std::vector<mc::Inst>& code) {
  const int firstLine = 1 - static_cast<int>(fn_.assemblies[inst.mods.imm].addedLines);
  const std::vector<mc::SourceLine> lines = mc::expandDirectives(textOf(inst), kSubject, firstLine);
  std::vector<Label> labels, branches;
  const auto add = [&, start = code.size()](mc::Inst machine, std::string_view name) {
    if (code.size() - start == kMostInstructions)
      unsupported("inline assembly of more than " + std::to_string(kMostInstructions) + " instructions");
    machine.location = inst.location;
    if (machine.info().has(trait::Branch))
      branches.push_back({name, code.size()});
    else if (machine.mods.symbolRef != mc::SymbolRef::None)
      machine.mods.imm = symbolNamed(name);
    code.push_back(machine);
    if (endsBlock(machine))
      cuts_.push_back({inst.block, code.size()});
  };
  for (const mc::SourceLine& line : lines) {
    try {
      if (const std::optional<std::vector<uint32_t>> dwords = mc::dwordsIn(line.text)) {
        for (const mc::Inst& machine : decodeAll(fn_.target, *dwords))
          add(machine, {});
        continue;
      }
    } catch (const mc::ParseError& error) {
      mc::reject(kSubject, line, error);
    }
    const mc::Parsed parsed = mc::parse(fn_.target, line.text);
    if (parsed.error)
      mc::reject(kSubject, line, *parsed.error);
    if (!parsed.label.empty()) {
      labels.push_back({parsed.label, code.size()});
      cuts_.push_back({inst.block, code.size()});
    }
    for (const mc::Inst& machine : std::span(parsed.insts).first(parsed.count))
      add(machine, parsed.name);
  }
  for (const Label& branch : branches)
    branches_.push_back({{inst.block, branch.index}, {inst.block, findLabel(labels, branch)}});
}

void AssemblyExpander::cutBlocks(std::vector<MachineBlock>& blocks) const {
  if (cuts_.empty())
    return;
  // Each cut adds a block. A block's own start comes before a cut at its first instruction, which the entry needs.
  const auto startingAt = [&](Position position, bool afterCuts) {
    const auto cut = afterCuts ? std::ranges::upper_bound(cuts_, position) : std::ranges::lower_bound(cuts_, position);
    return static_cast<int32_t>(position.block + (cut - cuts_.begin()));
  };
  for (MachineBlock& block : blocks)
    for (mc::Inst& inst : block.insts)
      if (inst.info().has(trait::Branch))
        inst.mods.imm = startingAt({static_cast<BlockId>(inst.mods.imm), 0}, false);
  for (const auto& [branch, target] : branches_)
    blocks[branch.block].insts[branch.index].mods.imm = startingAt(target, true);

  std::vector<MachineBlock> pieces;
  auto cut = cuts_.begin();
  for (BlockId id = 0; id < blocks.size(); ++id) {
    const std::vector<mc::Inst>& insts = blocks[id].insts;
    auto first = insts.begin();
    for (; cut != cuts_.end() && cut->block == id; ++cut) {
      const auto end = insts.begin() + static_cast<ptrdiff_t>(cut->index);
      pieces.push_back({{std::exchange(first, end), end}, blocks[id].loopDepth});
    }
    pieces.push_back({{first, insts.end()}, blocks[id].loopDepth});
  }
  blocks = std::move(pieces);
}

} // namespace swell::regalloc
