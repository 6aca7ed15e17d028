#include "ir/ValueTable.h"

#include <algorithm>
#include <utility>

namespace swell::ir {

Inst*& ValueTable::findOrInsert(const Inst& inst) {
  uint64_t hash = mix(0, uint64_t(inst.mods.imm) << 16 | uint64_t(inst.op));
  for (const Value& operand : inst.operands())
    hash = mix(hash, keyOf(operand));
  return findOrInsert(hash, [&](const Inst& other) {
    return other.op == inst.op && other.type == inst.type && other.mods == inst.mods &&
           other.numResults == inst.numResults && std::ranges::equal(other.operands(), inst.operands());
  });
}

void ValueTable::grow() {
  constexpr size_t kFirstSize = 256;
  const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(std::max(kFirstSize, 4 * entries_.size())));
  const size_t mask = entries_.size() - 1;
  for (const Entry& entry : old) {
    if (entry.epoch != epoch_)
      continue;
    size_t index = entry.tag & mask;
    while (entries_[index].epoch == epoch_)
      index = (index + 1) & mask;
    entries_[index] = entry;
  }
}

} // namespace swell::ir
