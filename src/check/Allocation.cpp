#include "check/Allocation.h"

#include "ir/Text.h"
#include "support/Error.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <set>

namespace swell {
namespace {

using namespace ir;

/// What a location is known to hold.
struct Name {
  enum class Kind : uint8_t { Unknown, Value, UpperHalf, Constant, Callers };

  Kind kind = Kind::Unknown;
  uint32_t payload = 0; ///< an id, bits, or the register in which the caller left it
  bool operator==(const Name&) const = default;
};

/// Registers and then slots.
using Contents = std::vector<Name>;

/// Checks VGPRs or AGPRs on the per-lane graph, or else SGPRs and masks on the per-wave graph.
class Checker {
public:
  Checker(const Function& fn, Bank file)
      : fn_(fn), file_(file), vector_(file != Bank::Sgpr), registers_(vector_ ? 256 : reg::kVccHi + 1),
        slots_(vector_ ? fn.allocation.vectorSlots : fn.allocation.scalarSlots), definitions_(fn.values.size()),
        entries_(fn.blocks.size()) {
    for (const Block& block : fn.blocks) {
      for (size_t index = 0; index < block.insts.size(); ++index) {
        const Inst& inst = *block.insts[index];
        for (const Value& result : inst.results())
          if (result.isTemp())
            ++definitions_[result.id()];
        if (const Inst* edge = edgeOfMove(block, index))
          edgeMoves_[edge->mods.imm].push_back(&inst);
      }
    }
  }

  void run() {
    Contents& start = entries_[0].emplace(registers_ + slots_);
    forEachRegisterOfCaller([&](Reg where) { start[indexOf(where)] = {Name::Kind::Callers, where}; });
    // Knowledge only shrinks from one visit to the next, so a fault that is seen early is a fault in the end.
    for (pending_.insert(0); !pending_.empty();)
      visit(pending_.extract(pending_.begin()).value());
  }

private:
  void require(bool condition, const char* complaint) const {
    if (!condition)
      internalError("bad register allocation in bb" + std::to_string(block_) + ": " + complaint + ": " +
                    toString(fn_, *inst_));
  }

  bool isOurs(const Value& slot) const { return slot.isTemp() && fileOf(fn_.bankOf(slot)) == file_; }
  /// VGPRs and AGPRs take their slots from one range, but never the same one.
  bool isOurs(Reg where) const {
    return spill::isSlot(where) ? spill::isVectorSlot(where) == vector_ : fileOf(where) == file_;
  }
  bool isOurMove(const Inst& inst) const {
    return inst.op == Op::Move &&
           llvm::all_of(inst.slots(), [&](const Value& slot) { return slot.isConstant() || isOurs(slot.reg); });
  }
  /// The LaneEdge, if this is one of the Moves right before it.
  const Inst* edgeOfMove(const Block& block, size_t index) const {
    if (!vector_ || !isOurMove(*block.insts[index]))
      return nullptr;
    const Inst* next = block.insts[index + (block.insts[index + 1]->op == Op::Move ? 2 : 1)];
    return next->op == Op::LaneEdge ? next : nullptr;
  }
  /// Whether the allocator has put the slot's value in a register of this class.
  bool isPlaced(const Value& slot) const {
    return isOurs(slot) || (slot.isConstant() && (slot.fixed || slot.tied) && isOurs(slot.reg));
  }
  unsigned widthOf(const Value& slot) const { return fn_.bankOf(slot) == Bank::Mask ? fn_.target.maskDwords() : 1; }
  const BlockList& predsOf(BlockId id) const { return vector_ ? fn_.blocks[id].preds : fn_.blocks[id].wavePreds; }
  Reg firstRegister() const { return firstRegisterOf(file_); }

  template <class Visit>
  void forEachRegisterOfCaller(Visit visit) const {
    if (fn_.isEntryPoint())
      return;
    for (Reg where = firstRegister(); where < firstRegister() + registers_; ++where)
      if (fn_.mustPreserve(where) || where / 2 == convention::kReturnAddress / 2)
        visit(where);
  }

  size_t indexOf(Reg where) const {
    const size_t index = !spill::isSlot(where) ? where - firstRegister()
                                               : registers_ + where - (vector_ ? spill::kVector0 : spill::kScalar0);
    require(isOurs(where) && index < registers_ + (spill::isSlot(where) ? slots_ : 0), "no such register or slot");
    return index;
  }

  /// A constant goes by its bits, so that it may be made again.
  Name nameOf(Value value, unsigned part) const {
    if (const Inst* def = fn_.defOf(value); def != nullptr && def->op == Op::Copy && definitions_[value.id()] == 1)
      if (const Value source = def->operand(llvm::find(def->results(), value) - def->results().begin());
          source.isConstant())
        value = source;
    return {value.isConstant() ? Name::Kind::Constant
            : part == 0        ? Name::Kind::Value
                               : Name::Kind::UpperHalf,
            value.payload};
  }

  void write(Contents& contents, Reg where, Name name) const {
    const Allocation& allocation = fn_.allocation;
    const bool followsConvention = !fn_.isEntryPoint() || !fn_.callees.empty();
    require(!llvm::is_contained(allocation.laneVgprs, where) && (!vector_ || where != allocation.transitVgpr) &&
                unsigned(where - allocation.firstTemporarySgpr) >= Allocation::kTemporarySgprs &&
                !(followsConvention && (where == convention::kStackPointer || where == convention::kFramePointer)),
            "a reserved register is written");
    require(spill::isSlot(where) || where == reg::kVcc || where == reg::kVccHi ||
                where - firstRegister() < (vector_ ? fn_.budget.vgprs : fn_.budget.sgprs),
            "a register is beyond the budget");
    contents[indexOf(where)] = name;
  }

  void define(Contents& contents, const Value& result) const {
    // Copies of what a mask held before this update are out of date.
    if (definitions_[result.id()] > 1)
      for (unsigned part = 0; part < widthOf(result); ++part)
        std::ranges::replace(contents, nameOf(result, part), Name{});
    for (unsigned part = 0; part < widthOf(result); ++part)
      write(contents, result.reg + part, result.kill ? Name{} : nameOf(result, part));
  }

  void expect(const Contents& contents, Reg where, const Value& value, unsigned width) const {
    for (unsigned part = 0; part < width; ++part)
      require(contents[indexOf(where + part)] == nameOf(value, part), "a value is not where it is expected");
  }

  void checkTuples(std::span<const Value> slots) const {
    for (unsigned first = 0, length = 0; first < slots.size(); first += length) {
      length = tupleLength(slots, first);
      const std::span<const Value> tuple = slots.subspan(first, length);
      if (std::ranges::none_of(tuple, [&](const Value& slot) { return isOurs(slot); }))
        continue;
      for (unsigned i = 0; i < length; ++i)
        require(tuple[i].reg == tuple[0].reg + i && !spill::isSlot(tuple[i].reg),
                "a tuple is not in consecutive registers");
      const unsigned dwords = length * widthOf(tuple[0]);
      const unsigned alignment = dwords == 1                                  ? 1
                                 : !vector_                                   ? (dwords > 2 ? 4 : 2)
                                 : fn_.target.has(Feature::AlignedVgprTuples) ? 2
                                                                              : 1;
      require(tuple[0].reg % alignment == 0, "a tuple is misaligned");
    }
  }

  bool overlap(const Value& a, const Value& b) const {
    return a.reg < b.reg + widthOf(b) && b.reg < a.reg + widthOf(a);
  }

  void checkConstraints(const Inst& inst) const {
    checkTuples(inst.results());
    checkTuples(inst.operands());
    unsigned tied = 0;
    for (const Value& operand : inst.operands()) {
      if (operand.tied && isOurs(inst.results()[tied++]))
        require(inst.results()[tied - 1].reg == operand.reg, "a tied operand is not in its result's register");
      if (operand.late && !operand.tied && isOurs(operand))
        for (const Value& result : inst.results())
          require(!isOurs(result) || !overlap(result, operand), "a result overlaps a late operand");
    }
    for (const auto& [index, result] : llvm::enumerate(inst.results())) {
      if (!isOurs(result))
        continue;
      for (const Value& other : inst.results().first(index))
        require(!isOurs(other) || !overlap(result, other), "two results overlap");
    }
  }

  /// Lanes that wait elsewhere may have values in any VGPR or slot that is not set aside.
  void checkInactiveLanes(const Inst& inst, bool allLanesOn) const {
    const bool ignoresExec = allLanesOn || (inst.isMachine() && inst.info().has(trait::IgnoresExec));
    if (!ignoresExec || (fn_.isEntryPoint() && !fn_.blocks[block_].lanesWait))
      return;
    for (const Value& result : inst.results())
      if (isOurs(result) || (inst.op == Op::Move && isOurs(result.reg)))
        require(llvm::is_contained(fn_.allocation.wholeWaveVgprs, result.reg) ||
                    unsigned(result.reg - reg::kAgpr0) < fn_.allocation.wholeWaveAgprs,
                "inactive lanes may be overwritten");
  }

  void move(Contents& contents, const Inst& inst) const {
    llvm::SmallVector<Name, 16> moved;
    for (const Value& from : inst.operands())
      moved.push_back(from.isConstant() ? nameOf(from, 0) : contents[indexOf(from.reg)]);
    for (const auto& [index, to] : llvm::enumerate(inst.results())) {
      require(!llvm::is_contained(inst.results().first(index), to), "a move has one target twice");
      write(contents, to.reg, moved[index]);
    }
  }

  void call(Contents& contents) const {
    require(!fn_.callees.empty() &&
                llvm::all_of(fn_.allocation.laneVgprs, [&](Reg where) { return fn_.keepsAcrossCalls(where); }),
            "the frame is not set up for calls");
    for (Reg where = firstRegister(); where < firstRegister() + registers_; ++where)
      if (!fn_.keepsAcrossCalls(where))
        contents[indexOf(where)] = {};
  }

  void execute(Contents& contents, const Inst& inst) const {
    checkConstraints(inst);
    for (const Value& operand : inst.operands())
      if (isPlaced(operand))
        expect(contents, operand.reg, operand, widthOf(operand));
    if (inst.op == Op::Call)
      call(contents);
    if (inst.op == Op::Return)
      forEachRegisterOfCaller([&](Reg where) {
        require(contents[indexOf(where)] == Name{Name::Kind::Callers, where}, "a caller's register is not restored");
      });
    for (const Value& result : inst.results()) {
      if (isOurs(result))
        define(contents, result);
      else if (result.isRegister() && !vector_ && result.reg < registers_)
        for (unsigned part = 0; part < result.payload; ++part)
          contents[indexOf(result.reg + part)] = {};
    }
  }

  void visit(BlockId id) {
    const Block& block = fn_.blocks[id];
    Contents contents = *entries_[id];
    if (predsOf(id).size() == 1)
      entries_[id].reset();
    block_ = id;
    bool allLanesOn = false;
    for (size_t index = block.phis().size(); index < block.insts.size(); ++index) {
      inst_ = block.insts[index];
      allLanesOn |= block.wholeWave && inst_->isMachine() && inst_->info().has(trait::WritesExec);
      if (vector_)
        checkInactiveLanes(*inst_, allLanesOn);
      if (inst_->op != Op::Move)
        execute(contents, *inst_);
      else if (isOurMove(*inst_) && edgeOfMove(block, index) == nullptr)
        move(contents, *inst_);
    }
    const BlockList& succs = vector_ ? block.succs : block.waveSuccs;
    for (unsigned i = 0; i < succs.size(); ++i) {
      Contents onEdge = contents;
      for (const Inst* moves : edgeMoves_.lookup(2 * id + i))
        move(onEdge, *(inst_ = moves));
      takePhis(onEdge, id, succs[i]);
      arrive(std::move(onEdge), succs[i]);
    }
  }

  void takePhis(Contents& contents, BlockId from, BlockId to) {
    const size_t index = llvm::find(predsOf(to), from) - predsOf(to).begin();
    // The phi's value must be in the phi's place by now, so one that has none must not be used.
    const auto phis = llvm::make_filter_range(
        fn_.blocks[to].phis(), [&](const Inst* phi) { return isOurs(phi->results()[0]) && !phi->results()[0].kill; });
    block_ = to;
    for (const Inst* phi : phis) {
      inst_ = phi;
      if (const Value& result = phi->results()[0]; !phi->operand(index).isUndef())
        expect(contents, result.reg, phi->operand(index), widthOf(result));
    }
    for (const Inst* phi : phis)
      define(contents, (inst_ = phi)->results()[0]);
  }

  void arrive(Contents contents, BlockId to) {
    std::optional<Contents>& entry = entries_[to];
    if (entry && predsOf(to).size() > 1) {
      for (size_t index = 0; index < contents.size(); ++index)
        if (contents[index] != (*entry)[index])
          contents[index] = {};
      if (contents == *entry)
        return;
    }
    entry = std::move(contents);
    pending_.insert(to);
  }

  const Function& fn_;
  Bank file_;
  bool vector_;
  size_t registers_, slots_;
  std::vector<uint32_t> definitions_; ///< how many each value has
  llvm::DenseMap<unsigned, llvm::SmallVector<const Inst*, 1>> edgeMoves_;
  std::vector<std::optional<Contents>> entries_;
  std::set<BlockId> pending_;
  BlockId block_ = 0;
  const Inst* inst_ = fn_.blocks[0].insts[0];
};

} // namespace

void checkAllocation(const Function& fn) {
  Checker(fn, Bank::Sgpr).run();
  Checker(fn, Bank::Vgpr).run();
  if (fn.target.has(Feature::Agprs))
    Checker(fn, Bank::Agpr).run();
}

} // namespace swell
