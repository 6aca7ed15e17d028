// Which nodes of a block must come before which.
#pragma once

#include "ir/Function.h"
#include "schedule/Nodes.h"

namespace swell::sched {

/// Many short lists of nodes in one array.
class NodeLists {
public:
  using Head = uint32_t;
  static constexpr Head kEmpty = ir::kNone;

  void clear() { links_.clear(); }
  void push(Head& list, uint32_t node) {
    links_.push_back({node, list});
    list = links_.size() - 1;
  }
  bool startsWith(Head list, uint32_t node) const { return list != kEmpty && links_[list].node == node; }
  template <class Visit>
  void forEach(Head list, Visit visit) const {
    for (; list != kEmpty; list = links_[list].next)
      visit(links_[list].node);
  }

private:
  struct Link {
    uint32_t node;
    Head next;
  };
  std::vector<Link> links_;
};

class Dependences {
public:
  explicit Dependences(const ir::Function& fn) : definer_(fn.values.size(), ir::kNone) {}

  void build(std::span<const Node> nodes);
  /// A predecessor may be listed several times.
  template <class Visit>
  void forEachPred(uint32_t node, Visit visit) const {
    lists_.forEach(preds_[node], visit);
  }

private:
  void require(uint32_t before, uint32_t after);
  void linkValues(std::span<const Node> nodes);
  void linkEffects(std::span<const Node> nodes);

  std::vector<uint32_t> definer_; ///< of each value: its node, while that block is being built
  std::vector<NodeLists::Head> preds_;
  NodeLists lists_;
};

} // namespace swell::sched
