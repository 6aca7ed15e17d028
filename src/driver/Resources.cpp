#include "driver/Resources.h"

#include "driver/Diagnostics.h"
#include "support/Error.h"

#include <algorithm>
#include <limits>

namespace swell {
namespace {

constexpr unsigned kAddressableVgprs = 256;
/// Code object version 4 cannot ask the runtime for a stack of unknown size. llc assumes as much.
constexpr unsigned kAssumedStackBytes = 16384;

void addRegisters(ir::Resources& to, const ir::Resources& from) {
  to.sgprs = std::max(to.sgprs, from.sgprs);
  to.vgprs = std::max(to.vgprs, from.vgprs);
  to.agprs = std::max(to.agprs, from.agprs);
  to.usesVcc |= from.usesVcc;
}

/// All the registers with which a kernel can still be launched.
ir::Resources allRegisters(const ir::MachineFunction& function) {
  const Target& target = function.target;
  const unsigned lanes = function.kernel ? function.kernel->maxGroupLanes : function.shader->maxGroupLanes;
  const unsigned total = target.vgprsForWaves(target.wavesToLaunch(lanes)), vgprs = std::min(total, kAddressableVgprs);
  const unsigned agprs = target.has(Feature::UnifiedVgprFile) ? total - vgprs : target.has(Feature::Agprs) ? vgprs : 0;
  return {.sgprs = target.processor->sgprs,
          .vgprs = static_cast<uint16_t>(vgprs),
          .agprs = static_cast<uint16_t>(agprs),
          .usesVcc = true};
}

class CallGraphWalk {
public:
  explicit CallGraphWalk(ir::Module& module)
      : module_(module), nodes_(module.functions.size()), functionOf_(module.symbols.size(), kExternal) {
    for (uint32_t index = 0; index < module.functions.size(); ++index)
      functionOf_[module.functions[index].symbol] = index;
    for (const ir::Alias& alias : module.aliases)
      functionOf_[alias.symbol] = functionOf_[alias.target];
  }

  void run() {
    for (uint32_t root = 0; root < nodes_.size(); ++root)
      if (nodes_[root].state == State::Unseen)
        walkFrom(root);
    // A function that was finished before the rest of its cycle has missed what the rest reaches. The one at which the
    // walk entered the cycle has not, and is among those summed up in `recursive_`.
    for (uint32_t index = 0; index < nodes_.size(); ++index) {
      ir::MachineFunction& function = module_.functions[index];
      const Node& node = nodes_[index];
      if (node.reachesCycle)
        addRegisters(function.resources, recursive_.registers);
      if (function.isEntryPoint() && (node.reachesExternal || (node.reachesCycle && recursive_.reachesExternal)))
        addRegisters(function.resources, allRegisters(function));
      if (function.kernel && module_.codeObjectVersion == 4 && std::exchange(function.resources.dynamicStack, false))
        function.resources.scratchBytes =
            std::min(function.resources.scratchBytes + kAssumedStackBytes, function.target.maxScratchBytes());
    }
  }

private:
  static constexpr uint32_t kExternal = std::numeric_limits<uint32_t>::max();

  enum class State : uint8_t { Unseen, Open, Finished };

  struct Node {
    State state = State::Unseen;
    bool reachesCycle = false;
    bool reachesExternal = false;
    uint32_t nextCallee = 0;
  };

  /// An indirect call has no symbol.
  uint32_t functionOf(ir::SymbolId symbol) const {
    return symbol < functionOf_.size() ? functionOf_[symbol] : kExternal;
  }

  void walkFrom(uint32_t root) {
    std::vector<uint32_t> path = {root};
    while (!path.empty()) {
      Node& node = nodes_[path.back()];
      node.state = State::Open;
      const std::vector<ir::SymbolId>& callees = module_.functions[path.back()].callees;
      if (node.nextCallee == callees.size()) {
        finish(path.back());
        path.pop_back();
      } else if (const uint32_t callee = functionOf(callees[node.nextCallee++]);
                 callee != kExternal && nodes_[callee].state == State::Unseen) {
        path.push_back(callee);
      }
    }
  }

  void finish(uint32_t index) {
    ir::MachineFunction& function = module_.functions[index];
    ir::Resources& resources = function.resources;
    Node& node = nodes_[index];
    uint32_t deepest = 0;
    for (const ir::SymbolId symbol : function.callees) {
      const uint32_t callee = functionOf(symbol);
      if (callee == kExternal) {
        node.reachesExternal = true;
      } else if (nodes_[callee].state == State::Open) {
        node.reachesCycle = true;
      } else {
        const ir::Resources& needs = module_.functions[callee].resources;
        addRegisters(resources, needs);
        deepest = std::max(deepest, needs.scratchBytes);
        resources.dynamicStack |= needs.dynamicStack;
        node.reachesCycle |= nodes_[callee].reachesCycle;
        node.reachesExternal |= nodes_[callee].reachesExternal;
      }
    }
    if (node.reachesCycle) {
      addRegisters(recursive_.registers, resources);
      recursive_.reachesExternal |= node.reachesExternal;
    }
    resources.dynamicStack |= node.reachesCycle || node.reachesExternal;
    checkLimit(function, uint64_t{resources.scratchBytes} + deepest, function.target.maxScratchBytes(),
               "scratch memory per work-item");
    checkLimit(function, resources.ldsBytes, function.target.processor->ldsBytes, "LDS (local memory)");
    resources.scratchBytes += deepest;
    node.state = State::Finished;
  }

  void checkLimit(const ir::MachineFunction& function, uint64_t bytes, uint64_t limit, std::string_view what) const {
    if (bytes > limit)
      fail(inFunction(module_.symbols[function.symbol].name,
                      "it needs " + std::to_string(bytes) + " bytes of " + std::string(what) + ", and " +
                          std::string(function.target.processor->name) + " allows " + std::to_string(limit)));
  }

  ir::Module& module_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> functionOf_; ///< by symbol
  struct {
    ir::Resources registers;
    bool reachesExternal = false;
  } recursive_; ///< over all functions that reach a cycle
};

} // namespace

void addCalleeResources(ir::Module& module) { CallGraphWalk(module).run(); }

} // namespace swell
