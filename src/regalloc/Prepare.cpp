#include "regalloc/Prepare.h"

#include "support/Error.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace swell::regalloc {
namespace {

using namespace ir;

class Preparation {
public:
  explicit Preparation(Function& fn) : fn_(fn), firstWholeWaveVgpr_(firstUnfixedVgpr()) {}

  void run() {
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      Block& block = fn_.blocks[id];
      if (hasQuirks_)
        for (Inst*& inst : block.insts)
          allowForQuirks(inst);
      if (id == 0 && !fn_.isEntryPoint() && fn_.target.has(Feature::AlignedVgprTuples))
        copyArguments();
      if (isConfined(fn_, block)) {
        confine(id);
        continue;
      }
      const auto needsDiversion = [&](const Inst& inst) {
        return (block.lanesWait || !fn_.isEntryPoint()) && inst.isMachine() && inst.info().has(trait::IgnoresExec) &&
               fileOf(fn_.bankOf(inst.result())) != Bank::Sgpr;
      };
      if (std::ranges::none_of(block.insts, [&](Inst* inst) { return passesValues(*inst) || needsDiversion(*inst); }))
        continue;
      for (Inst* inst : std::exchange(block.insts, {})) {
        if (passesValues(*inst))
          copyScalarArguments(id, *inst);
        if (inst->op == Op::Call && (block.lanesWait || !fn_.isEntryPoint()))
          leaveAgprsToCallee();
        fn_.append(id, *inst);
        if (needsDiversion(*inst))
          divertResult(id, *inst);
      }
    }
  }

private:
  static bool passesValues(const Inst& inst) {
    return inst.op == Op::Call || (inst.op == Op::Return && inst.numOperands != 0);
  }
  bool isVgpr(Value value) const { return fn_.bankOf(value) == Bank::Vgpr; }

  void allowForQuirks(Inst*& inst) {
    const Target& target = fn_.target;
    if (inst->op == Op::Copy && !target.has(Feature::ArchitectedScratch) && isFrameRegister(inst->operand(0))) {
      // As a buffer's scalar offset, it counts the bytes of all lanes.
      replace(inst, Op::s_lshr_b32, {inst->operand(0), Value::constant(std::countr_zero(target.waveSize))});
    } else if (inst->isMachine() && inst->info().format == Format::Smem && target.has(Feature::Xnack)) {
      // A load that is replayed needs its address again.
      for (Value& operand : inst->operands())
        operand.late = true;
    }
  }

  static bool isFrameRegister(Value value) {
    return value.isRegister() && (value.reg == convention::kStackPointer || value.reg == convention::kFramePointer);
  }

  void replace(Inst*& inst, Op op, llvm::ArrayRef<Value> operands) {
    const Inst& old = *std::exchange(inst, &fn_.create(op, inst->results(), operands));
    inst->block = old.block;
    inst->location = old.location;
  }

  /// Never v0, which expansion borrows.
  Reg firstUnfixedVgpr() const {
    Reg first = reg::vgpr(1);
    const auto pass = [&](const Inst& inst) {
      for (const Value& slot : inst.slots())
        if (slot.fixed && !reg::isAgpr(slot.reg))
          first = std::max<Reg>(first, slot.reg + 1);
    };
    for (const Block& block : fn_.blocks) {
      if (&block == &fn_.blocks[0] || !fn_.callees.empty() || !fn_.assemblies.empty())
        for (const Inst* inst : block.insts)
          if (inst->op == Op::Inputs || inst->op == Op::Call || isAssembly(inst->op))
            pass(*inst);
      pass(block.terminator());
    }
    return fn_.target.has(Feature::AlignedVgprTuples) ? first + first % 2 : first;
  }

  Reg wholeWaveVgpr(unsigned index) {
    llvm::SmallVector<Reg, 2>& pool = fn_.allocation.wholeWaveVgprs;
    if (firstWholeWaveVgpr_ + index >= reg::kAgpr0)
      unsupported("whole-wave code for which no VGPRs are left");
    while (pool.size() <= index)
      pool.push_back(firstWholeWaveVgpr_ + pool.size());
    return pool[index];
  }

  void appendCopy(BlockId id, const Inst& neighbour, std::span<const Value> to, std::span<const Value> from) {
    Inst& copy = fn_.create(Op::Copy, to, from);
    copy.location = neighbour.location;
    fn_.append(id, copy);
  }

  /// An argument may arrive where no tuple can start. Its copy moves it once, and costs nothing if it can stay.
  void copyArguments() {
    for (Inst* inst : std::exchange(fn_.blocks[0].insts, {})) {
      fn_.append(0, *inst);
      for (unsigned i = 0; inst->op == Op::Inputs && i < inst->numResults; ++i) {
        if (const Value argument = inst->result(i); isVgpr(argument)) {
          const Value arrival = fn_.addValue(Bank::Vgpr);
          fn_.define(*inst, i, arrival.fixedTo(inst->results()[i].reg));
          appendCopy(0, *inst, {&argument, 1}, {&arrival, 1});
        }
      }
    }
  }

  void copyScalarArguments(BlockId id, Inst& inst) {
    for (Value& operand : inst.operands()) {
      if (operand.fixed && reg::isVector(operand.reg) && operand.isTemp() && !isVgpr(operand)) {
        const Value from = operand.plain(), to = fn_.addValue(Bank::Vgpr);
        appendCopy(id, inst, {&to, 1}, {&from, 1});
        operand.set(to);
      }
    }
  }

  /// Where matrix instructions must write AGPRs, a callee's do so in all lanes, and it does not restore them.
  void leaveAgprsToCallee() {
    constexpr uint16_t kWidestMatrixResult = 32;
    if (fn_.target.has(Feature::Agprs) && !fn_.target.has(Feature::UnifiedVgprFile))
      fn_.allocation.wholeWaveAgprs = kWidestMatrixResult;
  }

  void divertResult(BlockId id, Inst& inst) {
    llvm::SmallVector<Value, 8> results, temporaries;
    for (unsigned i = 0; i < inst.numResults; ++i) {
      results.push_back(inst.result(i));
      const Bank bank = fn_.bankOf(inst.result(i));
      if (bank == Bank::Agpr)
        fn_.allocation.wholeWaveAgprs = std::max(fn_.allocation.wholeWaveAgprs, inst.numResults);
      Value slot =
          temporaries.emplace_back(fn_.addValue(bank)).fixedTo(bank == Bank::Agpr ? reg::agpr(i) : wholeWaveVgpr(i));
      slot.joined = i != 0;
      fn_.define(inst, i, slot);
    }
    appendCopy(id, inst, results, temporaries);
  }

  /// Enough registers for the block's values, however its tuples lie.
  unsigned roomFor(const Block& block) const {
    llvm::SmallDenseSet<ValueId> live;
    for (const Inst* copy : fn_.blocks[block.succs[0]].insts)
      for (const Value& operand : copy->operands())
        if (copy->op == Op::Opaque && isVgpr(operand) && &fn_.blocks[fn_.defOf(operand)->block] == &block)
          live.insert(operand.id());
    size_t room = live.size();
    for (const Inst* inst : llvm::reverse(llvm::drop_begin(block.insts))) {
      room =
          std::max<size_t>(room, live.size() + llvm::count_if(inst->slots(), [&](Value slot) { return isVgpr(slot); }));
      for (const Value& result : inst->results())
        if (result.isTemp())
          live.erase(result.id());
      for (const Value& operand : inst->operands())
        if (isVgpr(operand))
          live.insert(operand.id());
    }
    return room;
  }

  /// Copies in what the block reads from outside, before all lanes are turned on.
  void confine(BlockId id) {
    Block& block = fn_.blocks[id];
    const std::vector<Inst*> insts = std::exchange(block.insts, {});
    llvm::SmallVector<Value> outside, inside;
    for (Inst* inst : insts) {
      for (Value& operand : inst->operands()) {
        if (!isVgpr(operand) || fn_.defOf(operand)->block == id)
          continue;
        const size_t index = llvm::find(outside, operand) - outside.begin();
        if (index == outside.size()) {
          outside.push_back(operand.plain());
          inside.push_back(fn_.addValue(Bank::Vgpr).fixedTo(wholeWaveVgpr(index)));
        }
        operand.set(inside[index]);
      }
    }
    appendCopy(id, *insts.front(), inside, outside);
    llvm::append_range(block.insts, insts);
    if (const unsigned room = roomFor(block); room != 0)
      wholeWaveVgpr(room - 1);
  }

  Function& fn_;
  Reg firstWholeWaveVgpr_;
  bool hasQuirks_ = !fn_.target.has(Feature::ArchitectedScratch) || fn_.target.has(Feature::Xnack);
};

} // namespace

void prepare(Function& fn) { Preparation(fn).run(); }

} // namespace swell::regalloc
