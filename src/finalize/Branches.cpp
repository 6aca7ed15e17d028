// Branch clean-up.
//
// Takes the branches off every block, simplifies the graph that they describe, and puts back only those that the
// layout needs.
//
// Needs:      at most two branches, at the end of each block.
// Guarantees: every block is reachable; none but the entry merely leads on; no branch goes to the next block; a block
//             with one way in, from a block with one way out, is part of that block. The order is otherwise kept.
// Cost:       linear in the blocks; only the instructions of merged blocks are copied.
#include "finalize/Effects.h"
#include "finalize/Passes.h"

namespace swell::finalizer {
namespace {

constexpr BlockIndex kNowhere = UINT32_MAX;

constexpr std::pair<Opcode, Opcode> kOppositeBranches[] = {
    {Opcode::s_cbranch_scc0, Opcode::s_cbranch_scc1},
    {Opcode::s_cbranch_vccz, Opcode::s_cbranch_vccnz},
    {Opcode::s_cbranch_execz, Opcode::s_cbranch_execnz},
};

std::optional<Opcode> oppositeOf(Opcode branch) {
  for (const auto& [one, other] : kOppositeBranches)
    if (branch == one || branch == other)
      return branch == one ? other : one;
  return std::nullopt;
}

/// A block without its branches.
struct Node {
  ir::MachineBlock block;
  BlockIndex taken = kNowhere; ///< where `test` goes, if there is one
  BlockIndex next = kNowhere;  ///< where control goes otherwise
  Opcode test = Opcode::s_branch;
  Operand tested; ///< VCC, if the branch names it
  uint32_t location = 0;
  uint32_t entrances = 0;
  BlockIndex newIndex = kNowhere;
  bool merged = false; ///< into its only predecessor
  bool resolved = false;

  bool onlyLeadsOn() const { return block.insts.empty() && taken == kNowhere && next != kNowhere; }
};

class BranchSimplifier {
public:
  explicit BranchSimplifier(ir::MachineFunction& fn) : fn_(fn) {}

  void run() {
    takeApart();
    // Backwards, so that a block which loses its branch is known to be empty before those that lead to it.
    for (size_t position = layout_.size(); position-- != 0;)
      threadExits(nodes_[layout_[position]]);
    countEntrances();
    putTogether();
  }

private:
  void takeApart() {
    const auto count = static_cast<BlockIndex>(fn_.blocks.size());
    // Control that runs off the end is undefined, but must not run into whatever is put there.
    if (fallsThrough(fn_.blocks.back()))
      fn_.blocks.push_back({.insts = {withImmediate(Opcode::s_endpgm, 0)}});
    nodes_.resize(fn_.blocks.size());
    layout_.reserve(nodes_.size());
    for (BlockIndex index = 0; index < fn_.blocks.size(); ++index) {
      nodes_[index].next = fallsThrough(fn_.blocks[index]) && index < count ? index + 1 : kNowhere;
      nodes_[index].block = std::move(fn_.blocks[index]);
      layout_.push_back(index);
      takeBranches(index);
    }
  }

  void takeBranches(BlockIndex index) {
    while (!branchesOf(nodes_[index].block).empty()) {
      if (nodes_[index].taken != kNowhere)
        splitOffExits(index);
      Node& node = nodes_[index];
      const Inst& branch = node.block.insts.back();
      node.location = branch.location;
      if (branch.opcode == Opcode::s_branch) {
        node.next = targetOf(branch);
      } else {
        node.taken = targetOf(branch);
        node.test = branch.opcode;
        node.tested = branch.numOperands != 0 ? branch.operands[0] : Operand{};
      }
      node.block.insts.pop_back();
    }
  }

  /// A node has one test, so the second of two gets a node of its own.
  void splitOffExits(BlockIndex index) {
    Node& node = nodes_[index];
    Node second{{.loopDepth = node.block.loopDepth}, node.taken, node.next, node.test, node.tested, node.location};
    node.taken = kNowhere;
    node.next = static_cast<BlockIndex>(nodes_.size());
    layout_.push_back(node.next);
    nodes_.push_back(std::move(second));
  }

  /// The first block from `start` on that does something. In a cycle of empty blocks, one of them.
  BlockIndex skipEmpty(BlockIndex start) {
    BlockIndex end = start;
    for (; nodes_[end].onlyLeadsOn() && !nodes_[end].resolved; end = nodes_[end].next)
      nodes_[end].resolved = true;
    for (BlockIndex at = start; nodes_[at].resolved;) {
      nodes_[at].resolved = false;
      at = std::exchange(nodes_[at].next, end);
    }
    return end;
  }

  void threadExits(Node& node) {
    if (node.next != kNowhere)
      node.next = skipEmpty(node.next);
    if (node.taken == kNowhere)
      return;
    node.taken = skipEmpty(node.taken);
    if (const Node& target = nodes_[node.taken];
        target.block.insts.empty() && target.taken != kNowhere && target.test == node.test)
      node.taken = skipEmpty(target.taken);
    if (node.taken == node.next)
      node.taken = kNowhere;
  }

  void countEntrances() {
    std::vector<BlockIndex> reached{0};
    reached.reserve(nodes_.size());
    nodes_[0].entrances = 1;
    for (size_t done = 0; done < reached.size(); ++done)
      for (BlockIndex successor : {nodes_[reached[done]].taken, nodes_[reached[done]].next})
        if (successor != kNowhere && nodes_[successor].entrances++ == 0)
          reached.push_back(successor);
    for (BlockIndex index : reached)
      if (const Node& node = nodes_[index]; node.taken == kNowhere && node.next != kNowhere)
        nodes_[node.next].merged = nodes_[node.next].entrances == 1;
  }

  void putTogether() {
    std::erase_if(layout_, [&](BlockIndex index) { return nodes_[index].entrances == 0 || nodes_[index].merged; });
    for (BlockIndex position = 0; position < layout_.size(); ++position)
      nodes_[layout_[position]].newIndex = position;
    fn_.blocks.clear();
    for (BlockIndex index : layout_) {
      Node* node = &nodes_[index];
      ir::MachineBlock& block = fn_.blocks.emplace_back(std::move(node->block));
      while (node->next != kNowhere && nodes_[node->next].merged) {
        node = &nodes_[node->next];
        if (block.insts.empty())
          block.insts = std::move(node->block.insts);
        else
          block.insts.insert(block.insts.end(), node->block.insts.begin(), node->block.insts.end());
      }
      appendBranches(block, *node, static_cast<BlockIndex>(fn_.blocks.size()));
    }
  }

  void appendBranches(ir::MachineBlock& block, Node& node, BlockIndex following) {
    const auto append = [&](Opcode opcode, BlockIndex target, Operand source) {
      Inst& branch = block.insts.emplace_back(withImmediate(opcode, nodes_[target].newIndex));
      branch.location = node.location;
      branch.operands[0] = source;
      branch.numOperands = source.present() ? 1 : 0;
    };
    if (node.taken != kNowhere) {
      if (const std::optional<Opcode> opposite = oppositeOf(node.test);
          opposite && nodes_[node.taken].newIndex == following) {
        node.test = *opposite;
        std::swap(node.taken, node.next);
      }
      append(node.test, node.taken, node.tested);
    }
    if (node.next != kNowhere && nodes_[node.next].newIndex != following)
      append(Opcode::s_branch, node.next, {});
  }

  ir::MachineFunction& fn_;
  std::vector<Node> nodes_;
  std::vector<BlockIndex> layout_;
};

} // namespace

void simplifyBranches(ir::MachineFunction& fn) {
  const bool isOneStraightBlock =
      fn.blocks.size() == 1 && !fallsThrough(fn.blocks[0]) && branchesOf(fn.blocks[0]).empty();
  if (!fn.blocks.empty() && !isOneStraightBlock)
    BranchSimplifier(fn).run();
}

} // namespace swell::finalizer
