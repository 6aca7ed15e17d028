// A function in Swell's IR, from import to register allocation.
#pragma once

#include "ir/Allocation.h"
#include "ir/Assembly.h"
#include "ir/Inst.h"
#include "ir/Module.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"

#include <vector>

namespace swell::ir {

struct ValueInfo {
  Inst* def = nullptr;
  uint32_t knownZero = 0; ///< bits that are certainly 0
  uint8_t signBits = 1;   ///< how many of the top bits are certainly equal
  Bank bank = Bank::Unassigned;
  bool divergent = false; ///< may differ between active lanes; true to the program once `analyzeDivergence` has run
};
static_assert(sizeof(ValueInfo) == 16);

using BlockList = llvm::SmallVector<BlockId, 2>;

struct Block {
  /// Phis first and a terminator last.
  std::vector<Inst*> insts;

  /// The per-lane graph: the program as each lane sees it. A block has at most two successors, and they differ.
  BlockList preds, succs;

  bool neverEmpty = false; ///< needs no branch around it: some lane always enters it, or it is harmless without
  bool wholeWave = false; ///< its first instruction turns all lanes on, and the one before its terminator restores EXEC

  // Set by `normalizeCfg`.
  BlockId idom = kNone;
  uint32_t loop = kNone; ///< the innermost

  // Set by `analyzeDivergence`.
  /// Bit i: lanes that take successor i wait there, and the wave goes on with the others. If any bit is set, a Branch
  /// needs its condition as a lane mask; otherwise the whole wave branches.
  uint8_t deferredEdges = 0;
  bool masked = false;    ///< has a deferred incoming edge, so its phis choose lane by lane
  bool lanesWait = false; ///< other lanes of this function may be waiting elsewhere while it runs

  /// The per-wave graph, set by `flow`: the order in which blocks really run. SGPRs and masks live on this one.
  BlockList wavePreds, waveSuccs;

  Inst& terminator() const { return *insts.back(); }
  std::span<Inst* const> phis() const;
  unsigned predIndex(BlockId pred) const;
};

/// The blocks from `header` to `latch`, both included. The block before the header is its one other predecessor.
struct Loop {
  BlockId header = 0;
  BlockId latch = 0;
  uint32_t parent = kNone;
  uint16_t depth = 1;
  bool divergent = false; ///< lanes may leave it at different times

  BlockId preheader() const { return header - 1; }
  bool contains(BlockId block) const { return header <= block && block <= latch; }
};

/// How many registers a function may use.
struct RegisterBudget {
  uint16_t vgprs = 256;     ///< a hard limit: beyond it, spill
  uint16_t sgprs = 106;     ///< likewise, without VCC
  uint16_t freeVgprs = 256; ///< so many cost no occupancy; the scheduler raises it to what it had to use
  uint16_t agprs = 0;       ///< the most AGPRs; in a unified file they count among `vgprs` and `freeVgprs` too
};

/// Where an entry point finds the descriptor of its scratch, on a target that needs one.
struct ScratchSource {
  enum class Kind : uint8_t {
    Given,       ///< in s[0:3]
    Base,        ///< `pointer` is a pair that holds its first half
    BaseAddress, ///< `pointer` is a pair that points to its first half
    Table,       ///< it is at `offset` in PAL's global table, whose address has its low half in `pointer`
    Passed,      ///< it is complete, in the four SGPRs from `pointer`
    Symbols,     ///< the loader puts its first half in `symbol` and the one after it
  };

  Kind kind = Kind::Given;
  Reg pointer = 0;
  Reg waveOffset = 0; ///< holds what to add to the descriptor's base
  uint32_t offset = 0;
  std::optional<uint32_t> tableHigh; ///< by default that of the program counter
  SymbolId symbol = 0;
};

class Function {
public:
  std::string name;
  SymbolId symbol = 0;
  Target target;
  FloatMode floatMode;
  /// A function is a kernel, a shader or, with neither of these, callable.
  std::optional<Kernel> kernel;
  std::optional<Shader> shader;
  bool hasGraphicsConvention = false;   ///< it is callable, as amdgpu_gfx
  bool callsGraphicsConvention = false; ///< so is one of its callees
  bool runsWholeWave = false;           ///< it turns all lanes on, and must give back those that were off unchanged
  uint8_t resultVgprs = 0;              ///< which it need not preserve
  /// Of all its Calls. A function that moves the stack pointer is among its own, since it needs what recursion needs: a
  /// frame pointer, and a stack of unknown size.
  std::vector<SymbolId> callees;
  std::optional<SymbolId> tailCallee; ///< to which its Return jumps
  bool isPrivate = false;             ///< see convention::survivesPrivateCall
  bool callsOnlyPrivate = false;      ///< so are all its callees
  uint16_t privateCalleeVgprs = 0;    ///< the most that a private callee uses, with its own callees
  RegisterBudget budget;
  ScratchSource scratchSource;
  Allocation allocation; ///< set by `allocateRegisters`
  uint32_t ldsBytes = 0;
  uint32_t gdsBytes = 0;   ///< bounds its accesses to GDS, which are in Space::Lds and have `Modifiers::gds`
  uint32_t frameBytes = 0; ///< incoming stack arguments and allocas; spill slots come after them
  const std::vector<Symbol>* symbols = nullptr;
  bool usesQuads = false;     ///< has a Kill, Demote, IsLive or WholeQuad, or takes derivatives with helper lanes
  bool usesWholeWave = false; ///< has a WholeWave or a SetInactive, or loads attributes from LDS
  bool allocated = false;     ///< every slot has its register

  /// The first is the entry, which has no predecessor.
  std::vector<Block> blocks;
  /// Outer loops come before those in them.
  std::vector<Loop> loops;
  std::vector<ValueInfo> values;
  std::vector<Assembly> assemblies;
  SourceMap source;

  /// Whether the hardware starts it, rather than a call.
  bool isEntryPoint() const { return kernel || shader; }
  bool isPixelShader() const { return shader && shader->stage == ShaderStage::Ps; }
  /// Whether its Return ends the wave.
  bool endsWave() const { return kernel || (shader && !shader->hasEpilog); }

  /// Without Feature::ArchitectedScratch, the first of four reserved SGPRs that describe this wave's scratch. An entry
  /// point that must build the descriptor has other inputs from s0 on, and so puts it in the last that it may use.
  Reg scratchDescriptor() const {
    return reg::sgpr(scratchSource.kind == ScratchSource::Kind::Given ? 0 : budget.sgprs / 4 * 4 - 4);
  }

  /// Whether its caller expects to keep the register.
  bool mustPreserve(Reg where) const {
    if (isPrivate && reg::isVector(where))
      return convention::survivesPrivateCall(where);
    if (where >= reg::kVgpr0 && where < reg::vgpr(resultVgprs))
      return false;
    return hasGraphicsConvention ? convention::survivesGraphicsCall(where) : convention::survivesCall(where);
  }
  /// Whether the register survives all calls that it makes.
  bool keepsAcrossCalls(Reg where) const {
    if (fileOf(where) == Bank::Vgpr && where < reg::vgpr(privateCalleeVgprs))
      return convention::survivesPrivateCall(where);
    if (fileOf(where) == Bank::Vgpr && callsOnlyPrivate)
      return true;
    return convention::survivesCall(where) && (!callsGraphicsConvention || convention::survivesGraphicsCall(where));
  }

  BlockId addBlock();
  void addEdge(BlockId from, BlockId to);
  /// Keeps just these blocks, in this order. No edge may lead to or from any other. `loops` is not updated.
  void reorderBlocks(std::span<const BlockId> order);
  Value addValue(Bank bank = Bank::Unassigned);

  /// An instruction in no block, whose slots are all absent.
  Inst& create(Op op, unsigned numResults, unsigned numOperands);
  /// The same with these slots. It becomes the definition of its results.
  Inst& create(Op op, std::span<const Value> results, std::span<const Value> operands);
  Inst& create(Op op, std::initializer_list<Value> results, std::initializer_list<Value> operands) {
    return create(op, std::span(results), std::span(operands));
  }
  /// Makes `value` the instruction's result number `index`.
  void define(Inst& inst, unsigned index, Value value);
  void append(BlockId block, Inst& inst) {
    inst.block = block;
    blocks[block].insts.push_back(&inst);
  }

  ValueInfo& info(Value value) { return values[value.id()]; }
  const ValueInfo& info(Value value) const { return values[value.id()]; }
  Inst* defOf(Value value) const { return value.isTemp() ? info(value).def : nullptr; }
  /// The definition, if it is an `op` and a user in `block` may look through it. One in a loop that the user has left
  /// is hidden, since its scalar operands have moved on since this lane saw them.
  Inst* match(Value value, Op op, BlockId block) const {
    Inst* def = defOf(value);
    return def != nullptr && def->op == op && loopContains(def->block, block) ? def : nullptr;
  }
  /// The same for one instruction that defines both halves.
  Inst* match(Pair pair, Op op, BlockId block) const {
    Inst* def = match(pair.lo, op, block);
    return def != nullptr && def->numResults == 2 && def->resultPair() == pair ? def : nullptr;
  }
  /// Whether every loop around `inner` is also around `block`.
  bool loopContains(BlockId inner, BlockId block) const {
    const uint32_t loop = blocks[inner].loop;
    return loop == kNone || loops[loop].contains(block);
  }
  unsigned loopDepth(BlockId block) const { return blocks[block].loop == kNone ? 0 : loops[blocks[block].loop].depth; }

  Bank bankOf(Value value) const { return value.isTemp() ? info(value).bank : Bank::Unassigned; }
  bool isDivergent(Value value) const { return value.isTemp() && info(value).divergent; }
  bool isDivergent(Pair pair) const { return isDivergent(pair.lo) || isDivergent(pair.hi); }
  uint32_t knownZero(Value value) const {
    return value.isTemp() ? info(value).knownZero : value.isConstant() ? ~value.bits() : 0;
  }
  unsigned signBits(Value value) const;
  Value exec() const { return Value::physical(reg::kExec, target.maskDwords()); }

private:
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16> arena_;
};

/// Replaces values without use lists: a pass records replacements, and applies them to each instruction as it gets
/// there.
class Replacements {
public:
  void add(Value from, Value to);
  Value resolve(Value value) const {
    while (value.isTemp() && value.id() < to_.size() && to_[value.id()].present())
      value = to_[value.id()];
    return value;
  }
  void apply(Inst& inst) const {
    if (!to_.empty())
      for (Value& operand : inst.operands())
        operand.set(resolve(operand));
  }
  /// A forward sweep has passed a loop's phis before it reaches what they get from the back edge.
  void applyToPhis(Function& fn) const;
  void applyToAll(Function& fn) const;

private:
  std::vector<Value> to_;
};

} // namespace swell::ir
