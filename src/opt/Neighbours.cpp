#include "opt/Neighbours.h"

#include "analysis/Aliasing.h"
#include "analysis/ScheduleBarriers.h"

#include <algorithm>

namespace swell::opt {
namespace {

using namespace ir;

constexpr size_t kMaxOpenGroups = 12;
constexpr size_t kMaxMembers = 64;
/// Moving a vector access further than this many instructions costs registers for too long.
constexpr uint32_t kMaxDistance = 400;
constexpr int32_t kMaxVectorBytes = 16, kMaxScalarBytes = 64;
/// A scalar load may as well fetch this many bytes that nobody wants.
constexpr int32_t kMaxGap = 8;

struct Extent {
  int32_t begin, end;

  static Extent of(const Inst& access) { return {access.mods.imm, access.mods.imm + access.access.bytes}; }
  bool overlaps(Extent other) const { return begin < other.end && other.begin < end; }
};

/// Loads, or stores, whose addresses differ only by a constant.
struct Group {
  const Inst* leader;
  llvm::SmallVector<uint32_t, 8> members;
  Extent span;
  /// For loads: what has been stored at the same base since the first, and so may not be loaded early.
  llvm::SmallVector<Extent, 2> stored;

  bool isStore() const { return leader->op == Op::Store; }
};

bool haveSameBase(const Inst& a, const Inst& b) {
  return !a.isMachine() && !b.isMachine() && a.access.space == b.access.space &&
         std::ranges::equal(a.operands().first(a.addressSlots()), b.operands().first(b.addressSlots()));
}

bool haveSameCachePolicy(const Inst& a, const Inst& b) {
  mc::Modifiers mods = a.mods;
  mods.imm = b.mods.imm;
  return mods == b.mods;
}

bool areAlike(const Inst& a, const Inst& b) {
  return a.op == b.op && a.access.object == b.access.object && a.access.invariant == b.access.invariant &&
         a.access.unclobbered == b.access.unclobbered && a.access.nontemporal == b.access.nontemporal &&
         haveSameBase(a, b) && haveSameCachePolicy(a, b);
}

bool isCandidate(const Inst& inst) {
  if ((inst.op != Op::Load && inst.op != Op::Store) || !inst.access.isPlain())
    return false;
  // A buffer's range is checked for each dword, and a structured one may be swizzled.
  return inst.access.space != Space::Buffer || (inst.access.bytes >= 4 && !inst.operand(buffer::kIndex).present());
}

class RunFinder {
public:
  RunFinder(const Function& fn, const Block& block) : fn_(fn), insts_(block.insts) {}

  std::vector<AccessRun> run() && {
    for (uint32_t index = 0; index < insts_.size(); ++index) {
      const Inst& inst = *insts_[index];
      const uint8_t effects = inst.effects();
      if ((effects & effect::SideEffects) != 0)
        closeIf([&](const Group& group) { return stopsEverything(inst) || !group.leader->access.invariant; });
      else if ((effects & (effect::Loads | effect::Stores)) != 0)
        visitAccess(index, (effects & effect::Stores) != 0);
    }
    closeIf([](const Group&) { return true; });
    return std::move(runs_);
  }

private:
  template <class Predicate>
  void closeIf(Predicate shouldClose) {
    std::erase_if(open_, [&](Group& group) {
      if (!shouldClose(group))
        return false;
      if (group.members.size() > 1)
        cutIntoRuns(group);
      return true;
    });
  }

  bool isScalar(const Inst& access) const {
    return access.op == Op::Load && (access.access.invariant || access.access.unclobbered) &&
           !fn_.isDivergent(access.result());
  }

  /// Whether members of the group may no longer move across this access.
  bool blocks(const Inst& access, bool stores, const Group& group) const {
    if (!(stores || group.isStore()))
      return areAlike(access, *group.leader) &&
             std::ranges::any_of(group.stored, [&](Extent stored) { return stored.overlaps(Extent::of(access)); });
    if (!mayAlias(access.access, group.leader->access))
      return false;
    if (!haveSameBase(access, *group.leader) || !isCandidate(access) || group.stored.size() == kMaxMembers)
      return true;
    const auto overlaps = [&](uint32_t member) { return Extent::of(*insts_[member]).overlaps(Extent::of(access)); };
    return group.isStore() && std::ranges::any_of(group.members, overlaps);
  }

  void visitAccess(uint32_t index, bool stores) {
    const Inst& access = *insts_[index];
    closeIf([&](const Group& group) {
      const bool tooFar = index - group.members.front() > kMaxDistance && !isScalar(*group.leader);
      return tooFar || group.members.size() == kMaxMembers || blocks(access, stores, group);
    });
    if (!isCandidate(access))
      return;
    // Earlier stores of this one's group may come down to here.
    const Extent span = join(index).span;
    if (stores)
      for (Group& group : open_)
        if (!group.isStore() && haveSameBase(access, *group.leader))
          group.stored.push_back(span);
  }

  Group& join(uint32_t index) {
    const Inst& access = *insts_[index];
    const Extent extent = Extent::of(access);
    const auto found = std::ranges::find_if(open_, [&](const Group& group) { return areAlike(access, *group.leader); });
    if (found != open_.end()) {
      found->members.push_back(index);
      found->span = {std::min(found->span.begin, extent.begin), std::max(found->span.end, extent.end)};
      return *found;
    }
    if (open_.size() == kMaxOpenGroups)
      closeIf([oldest = open_.front().leader](const Group& group) { return group.leader == oldest; });
    return open_.emplace_back(Group{&access, {index}, extent});
  }

  void cutIntoRuns(Group& group) {
    std::ranges::sort(group.members, {}, [&](uint32_t member) { return std::pair(insts_[member]->mods.imm, member); });
    for (std::span<const uint32_t> rest = group.members; !rest.empty();) {
      AccessRun run = longestRun(rest);
      rest = rest.subspan(std::max<size_t>(run.members.size(), 1));
      if (run.members.size() > 1)
        runs_.push_back(std::move(run));
    }
  }

  AccessRun longestRun(std::span<const uint32_t> members) const {
    const Inst& first = *insts_[members.front()];
    const bool scalar = isScalar(first);
    const bool mayBeUnaligned = !scalar &&
                                (first.access.space == Space::Global || first.access.space == Space::Constant) &&
                                fn_.target.has(Feature::UnalignedBuffers);
    // In bytes. A member that is not so aligned in the run's registers would have to be copied out.
    const int32_t tupleAlignment = scalar || fn_.target.has(Feature::AlignedVgprTuples) ? 8 : 4;
    AccessRun run{.offset = first.mods.imm};
    int64_t bytes = 0;
    unsigned alignmentLog2 = 0, count = 0;
    for (unsigned i = 0; i < members.size(); ++i) {
      const MemoryAccess access = insts_[members[i]]->access;
      const int64_t start = int64_t{insts_[members[i]]->mods.imm} - run.offset;
      const bool cannotFault =
          access.space == Space::Buffer ? +access.invariant : access.dereferenceable && first.access.dereferenceable;
      const int32_t gap = scalar && cannotFault ? kMaxGap : 0;
      if (start > bytes + gap || start % std::min<int32_t>(std::bit_floor(access.bytes), tupleAlignment) != 0)
        break;
      bytes = std::max(bytes, start + access.bytes);
      if (bytes > (scalar ? kMaxScalarBytes : kMaxVectorBytes))
        break;
      alignmentLog2 = std::max(
          alignmentLog2, std::min<unsigned>(access.alignmentLog2, std::countr_zero(static_cast<uint32_t>(start))));
      if ((bytes == 2 || bytes % 4 == 0) && (mayBeUnaligned || 1 << alignmentLog2 >= std::min<int64_t>(bytes, 4))) {
        count = i + 1;
        run.bytes = bytes;
        run.alignmentLog2 = alignmentLog2;
      }
    }
    run.members.assign(members.begin(), members.begin() + count);
    return run;
  }

  const Function& fn_;
  std::span<Inst* const> insts_;
  std::vector<Group> open_;
  std::vector<AccessRun> runs_;
};

} // namespace

std::vector<AccessRun> findAccessRuns(const Function& fn, const Block& block) { return RunFinder(fn, block).run(); }

} // namespace swell::opt
