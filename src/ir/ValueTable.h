// A set of instructions, found by hash, for value numbering. Emptying it takes constant time.
#pragma once

#include "ir/Inst.h"

#include <vector>

namespace swell::ir {

class ValueTable {
public:
  /// Starts and extends a hash.
  static uint64_t mix(uint64_t hash, uint64_t more) { return (std::rotl(hash, 29) ^ more) * 0x9e3779b97f4a7c15; }
  static uint64_t keyOf(Value value) { return uint64_t{value.payload} << 3 | static_cast<unsigned>(value.kind); }

  void clear() {
    ++epoch_;
    size_ = 0;
  }

  /// The instruction with this hash that `isSame` accepts. If there is none, a null pointer for the caller to set
  /// before it uses the table again.
  template <class Predicate>
  Inst*& findOrInsert(uint64_t hash, Predicate isSame) {
    if (2 * size_ >= entries_.size())
      grow();
    const auto tag = static_cast<uint32_t>(hash >> 32);
    for (uint32_t index = tag;; ++index) {
      Entry& entry = entries_[index & (entries_.size() - 1)];
      if (entry.epoch != epoch_) {
        ++size_;
        entry = {nullptr, tag, epoch_};
        return entry.inst;
      }
      if (entry.tag == tag && isSame(*entry.inst))
        return entry.inst;
    }
  }

  /// The same for one that has just the operation and the operands of `inst`.
  Inst*& findOrInsert(const Inst& inst);

private:
  struct Entry {
    Inst* inst = nullptr;
    uint32_t tag = 0;
    uint32_t epoch = 0; ///< the entry is empty unless this is the table's
  };

  void grow();

  std::vector<Entry> entries_;
  size_t size_ = 0;
  uint32_t epoch_ = 1;
};

} // namespace swell::ir
