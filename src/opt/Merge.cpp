#include "opt/Passes.h"

#include "ir/Builder.h"
#include "opt/Neighbours.h"

#include <algorithm>

namespace swell::opt {
namespace {

using namespace ir;

class Merger {
public:
  explicit Merger(Function& fn) : fn_(fn), builder_(fn) {}

  void run() {
    for (BlockId id = 0; id < fn_.blocks.size(); ++id)
      if (const std::vector<AccessRun> runs = findAccessRuns(fn_, fn_.blocks[id]); !runs.empty())
        rewrite(id, runs);
    replacements_.applyToAll(fn_);
  }

private:
  void rewrite(BlockId block, std::span<const AccessRun> runs) {
    old_ = builder_.rebuild(block);
    std::vector<uint32_t> runOf(old_.size(), kNone);
    for (uint32_t run = 0; run < runs.size(); ++run)
      for (uint32_t member : runs[run].members)
        runOf[member] = run;

    std::vector<Inst*> wideLoads(runs.size());
    for (uint32_t index = 0; index < old_.size(); ++index) {
      Inst& inst = *old_[index];
      if (runOf[index] == kNone) {
        builder_.append(inst);
        continue;
      }
      const AccessRun& run = runs[runOf[index]];
      builder_.setLocation(inst.location);
      if (inst.op == Op::Load) {
        Inst*& wide = wideLoads[runOf[index]];
        if (wide == nullptr)
          wide = &emitLoad(run, inst);
        takeResults(inst, *wide);
      } else if (index == std::ranges::max(run.members)) {
        emitStore(run, inst);
      }
    }
  }

  static unsigned dwordsOf(const AccessRun& run) { return (run.bytes + 3) / 4; }

  Inst& emitAccess(const AccessRun& run, const Inst& model, unsigned numResults, unsigned numData) {
    Inst& wide = fn_.create(model.op, numResults, model.addressSlots() + numData);
    wide.type = model.type;
    wide.location = model.location;
    wide.mods = model.mods;
    wide.mods.imm = run.offset;
    wide.access = model.access;
    wide.access.bytes = run.bytes;
    wide.access.alignmentLog2 = run.alignmentLog2;
    wide.access.signExtend = false;
    wide.access.dereferenceable =
        std::ranges::all_of(run.members, [&](uint32_t i) -> bool { return old_[i]->access.dereferenceable; });
    std::ranges::copy(model.operands().first(model.addressSlots()), wide.operands().begin());
    builder_.append(wide);
    return wide;
  }

  /// Whole dwords keep their values, so that nothing need be replaced.
  Inst& emitLoad(const AccessRun& run, const Inst& model) {
    Inst& wide = emitAccess(run, model, dwordsOf(run), 0);
    for (uint32_t member : run.members)
      if (const Inst& load = *old_[member]; load.access.bytes >= 4)
        for (unsigned i = 0; i < load.numResults; ++i)
          fn_.define(wide, (load.mods.imm - run.offset) / 4 + i, load.result(i));
    for (unsigned i = 0; i < wide.numResults; ++i) {
      if (wide.result(i).present())
        continue;
      fn_.define(wide, i, fn_.addValue());
      fn_.info(wide.result(i)).divergent = fn_.isDivergent(model.result());
      fn_.info(wide.result(i)).knownZero = run.bytes == 2 ? 0xffff0000 : 0;
    }
    return wide;
  }

  /// A load's `!range` binds only its own users, so a dword that several loads share keeps what all of them promise.
  void weakenPromises(Value shared, const Inst& load, unsigned index) {
    const ValueInfo promised = load.access.bytes >= 4 ? fn_.info(load.result(index)) : ValueInfo{};
    ValueInfo& info = fn_.info(shared);
    info.knownZero &= promised.knownZero;
    info.signBits = std::min(info.signBits, promised.signBits);
  }

  void takeResults(const Inst& load, const Inst& wide) {
    const unsigned start = load.mods.imm - wide.mods.imm;
    for (unsigned i = 0; i < load.numResults; ++i) {
      Value value = wide.result(start / 4 + i);
      if (wide.access.bytes >= 4)
        weakenPromises(value, load, i);
      if (load.access.bytes < 4)
        value = builder_.op(load.access.signExtend ? Op::ExtractS : Op::ExtractU, Type::I32,
                            {value, Value::constant(start % 4 * 8), Value::constant(load.access.bytes * 8)});
      if (value != load.result(i))
        replacements_.add(load.result(i), value);
    }
  }

  void emitStore(const AccessRun& run, const Inst& model) {
    llvm::SmallVector<Value, 4> data(dwordsOf(run), Value::constant(0));
    for (uint32_t member : run.members) {
      const Inst& store = *old_[member];
      const unsigned start = store.mods.imm - run.offset;
      if (store.access.bytes >= 4) {
        std::ranges::transform(store.data(), data.begin() + start / 4, &Value::plain);
        continue;
      }
      const Value bits = builder_.zeroExtend(replacements_.resolve(store.data()[0].plain()), store.access.bytes * 8);
      data[start / 4] = builder_.bitOr(data[start / 4], builder_.shl(bits, Value::constant(start % 4 * 8)));
    }
    if (run.bytes == 2)
      data[0] = builder_.demand(data[0], 0xffff);
    std::ranges::copy(data, emitAccess(run, model, 0, data.size()).data().begin());
  }

  Function& fn_;
  Builder builder_;
  Replacements replacements_;
  std::vector<Inst*> old_;
};

} // namespace

void mergeAccesses(Function& fn) { Merger(fn).run(); }

} // namespace swell::opt
