// Branch ranges.
//
// A branch reaches 2^15 dwords either way. One that must go farther hops between islands of s_branch, which need no
// register and leave all state alone. Islands lie at even intervals, and branches to one block share their hops.
//
// Needs:      the final code.
// Guarantees: every branch is in range. No island is inside a clause, a pair or a PC-relative address.
// Cost:       a glance at each block for a function that cannot be too long, and otherwise a few sweeps.
#include "finalize/Effects.h"
#include "finalize/Passes.h"
#include "mc/Codec.h"
#include "support/Error.h"

#include <map>

namespace swell::finalizer {
namespace {

constexpr int64_t kRange = INT16_MAX;
constexpr size_t kMaxInstructionDwords = 5;
/// Dwords of code between islands.
constexpr int64_t kSpacing = 2048;
/// How far a hop goes, not counting islands. Shorter hops leave room for larger islands.
constexpr int64_t kReaches[] = {28000, 16000, 3 * kSpacing};

size_t issueLength(const Inst& inst) { return inst.encoding == Encoding::DualX ? 2 : 1; }

/// Where each block starts, and where the last one ends.
std::vector<int64_t> measure(const ir::MachineFunction& fn) {
  std::vector<int64_t> starts{0};
  for (const ir::MachineBlock& block : fn.blocks) {
    int64_t end = starts.back();
    for (size_t at = 0; at < block.insts.size(); at += issueLength(block.insts[at]))
      end += mc::encodedDwords(fn.target, std::span(block.insts).subspan(at));
    starts.push_back(end);
  }
  return starts;
}

bool allInRange(const ir::MachineFunction& fn, std::span<const int64_t> starts) {
  for (BlockIndex index = 0; index < fn.blocks.size(); ++index)
    for (const Inst& branch : branchesOf(fn.blocks[index]))
      if (std::abs(starts[targetOf(branch)] - starts[index + 1]) >= kRange)
        return false;
  return true;
}

/// Lengthens each branch that has the one distance that gfx10.1 gets wrong. An s_nop moves only the targets of branches
/// before it, so one backward sweep will do.
void avoidBadDistances(ir::MachineFunction& fn) {
  constexpr int64_t kBadDistance = 0x3f;
  if (!fn.target.has(Feature::BranchOffset3fBug) || fn.blocks.size() == 1)
    return;
  // Later blocks stay where they are, and earlier ones move back.
  std::vector<int64_t> starts = measure(fn);
  int64_t added = 0;
  for (auto next = static_cast<BlockIndex>(fn.blocks.size() - 1); next != 0; --next) {
    starts[next] -= added;
    const auto hasBadBranch = [&] {
      const std::span<const Inst> branches = branchesOf(fn.blocks[next - 1]);
      int64_t following = std::ssize(branches);
      return std::ranges::any_of(branches, [&](const Inst& branch) {
        return --following + starts[targetOf(branch)] - starts[next] == kBadDistance && targetOf(branch) > next;
      });
    };
    for (; hasBadBranch(); ++added, --starts[next])
      fn.blocks[next].insts.insert(fn.blocks[next].insts.begin(), withImmediate(Opcode::s_nop, 0));
  }
}

void renumber(ir::MachineFunction& fn, std::span<const BlockIndex> newIndex) {
  for (ir::MachineBlock& block : fn.blocks)
    for (Inst& branch : branchesOf(block))
      retarget(branch, newIndex[targetOf(branch)]);
}

/// How many of the following instructions must come straight after this one.
size_t instructionsBoundTo(std::span<const Inst> code) {
  const Inst& inst = code[0];
  const auto distanceTo = [&](size_t limit, auto isLast) -> size_t {
    const std::span<const Inst> window = code.first(std::min(code.size(), limit + 1));
    const auto last = std::ranges::find_if(window, isLast);
    return last != window.end() ? last - window.begin() : 0;
  };
  if (inst.opcode == Opcode::s_clause)
    return mc::clause::kLengthMinusOne.in(inst.mods.imm) + 1;
  // A sign extension and two additions, each with a wait and a hazard cure before it at worst.
  if (inst.opcode == Opcode::s_getpc_b64)
    return distanceTo(9, [](const Inst& next) { return next.opcode == Opcode::s_addc_u32; });
  // The release of VGPRs.
  if (inst.opcode == Opcode::s_nop)
    return distanceTo(2, [](const Inst& next) { return next.opcode == Opcode::s_endpgm; });
  return inst.encoding == Encoding::DualX || inst.opcode == Opcode::s_delay_alu || isBranch(inst) ? 1 : 0;
}

/// Splits blocks so that one starts about every `kSpacing` dwords, and returns those.
std::vector<BlockIndex> makeRoomForIslands(ir::MachineFunction& fn) {
  std::vector<ir::MachineBlock> blocks;
  std::vector<BlockIndex> newIndex, sites;
  int64_t sinceSite = 0;
  for (const ir::MachineBlock& block : fn.blocks) {
    newIndex.push_back(static_cast<BlockIndex>(blocks.size()));
    blocks.push_back({.loopDepth = block.loopDepth});
    size_t firstFree = 0;
    for (size_t at = 0; at < block.insts.size(); ++at) {
      if (sinceSite >= kSpacing && at >= firstFree) {
        if (at != 0)
          blocks.push_back({.loopDepth = block.loopDepth});
        sites.push_back(static_cast<BlockIndex>(blocks.size() - 1));
        sinceSite = 0;
      }
      const std::span<const Inst> code = std::span(block.insts).subspan(at);
      firstFree = std::max(firstFree, at + 1 + instructionsBoundTo(code));
      sinceSite += code[0].encoding == Encoding::DualY ? 0 : mc::encodedDwords(fn.target, code);
      blocks.back().insts.push_back(code[0]);
    }
  }
  fn.blocks = std::move(blocks);
  renumber(fn, newIndex);
  return sites;
}

/// Routes the far branches of a function through islands. Hops are numbered as blocks after the function's own.
class Router {
public:
  Router(const ir::MachineFunction& fn, std::span<const BlockIndex> sites, int64_t reach)
      : fn_(fn), starts_(measure(fn)), sites_(sites), reach_(reach), islands_(sites.size()) {}

  ir::MachineFunction run() {
    ir::MachineFunction routed = fn_;
    for (BlockIndex index = 0; index < routed.blocks.size(); ++index)
      for (Inst& branch : branchesOf(routed.blocks[index]))
        retarget(branch, route(starts_[index + 1], targetOf(branch)));
    placeIslands(routed);
    return routed;
  }

private:
  /// The farthest island in reach on the way from `from` to `to`.
  size_t islandTowards(int64_t from, int64_t to) const {
    const auto start = [&](BlockIndex site) { return starts_[site]; };
    const auto found = to > from ? std::ranges::upper_bound(sites_, from + reach_, {}, start) - 1
                                 : std::ranges::lower_bound(sites_, from - reach_, {}, start);
    return static_cast<size_t>(found - sites_.begin());
  }

  /// The block or hop that a branch at `from` should go to.
  BlockIndex route(int64_t from, BlockIndex target) {
    BlockIndex first = target;
    std::optional<size_t> previous;
    while (std::abs(starts_[target] - from) > reach_) {
      const size_t island = islandTowards(from, starts_[target]);
      const auto [hop, isNew] = islands_[island].try_emplace(target, hopTargets_.size());
      (previous ? hopTargets_[*previous] : first) = static_cast<BlockIndex>(fn_.blocks.size() + hop->second);
      if (!isNew)
        break;
      hopTargets_.push_back(target);
      previous = hop->second;
      from = starts_[sites_[island]];
    }
    return first;
  }

  void placeIslands(ir::MachineFunction& routed) const {
    std::vector<ir::MachineBlock> blocks;
    std::vector<BlockIndex> newIndex(fn_.blocks.size() + hopTargets_.size());
    const auto addJump = [&](BlockIndex target) { blocks.push_back({{withImmediate(Opcode::s_branch, target)}}); };
    size_t island = 0;
    for (BlockIndex index = 0; index < fn_.blocks.size(); ++index) {
      if (island < sites_.size() && sites_[island] == index) {
        if (!islands_[island].empty() && fallsThrough(blocks.back()))
          addJump(index);
        for (const auto& [target, hop] : islands_[island++]) {
          newIndex[fn_.blocks.size() + hop] = static_cast<BlockIndex>(blocks.size());
          addJump(hopTargets_[hop]);
        }
      }
      newIndex[index] = static_cast<BlockIndex>(blocks.size());
      blocks.push_back(std::move(routed.blocks[index]));
    }
    routed.blocks = std::move(blocks);
    renumber(routed, newIndex);
  }

  const ir::MachineFunction& fn_;
  std::vector<int64_t> starts_;
  std::span<const BlockIndex> sites_;
  int64_t reach_;
  std::vector<std::map<BlockIndex, size_t>> islands_; ///< the hop for each final target
  std::vector<BlockIndex> hopTargets_;
};

} // namespace

void relaxBranches(ir::MachineFunction& fn) {
  avoidBadDistances(fn);
  if (countInstructions(fn) * kMaxInstructionDwords < kRange || allInRange(fn, measure(fn)))
    return;

  const std::vector<BlockIndex> sites = makeRoomForIslands(fn);
  for (int64_t reach : kReaches) {
    ir::MachineFunction routed = Router(fn, sites, reach).run();
    avoidBadDistances(routed);
    if (allInRange(routed, measure(routed))) {
      fn = std::move(routed);
      return;
    }
  }
  unsupported("a function in which tens of thousands of far branches cross one point");
}

} // namespace swell::finalizer
