#include "select/FloatPairs.h"

#include "select/Form.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <numeric>

namespace swell::isel {

using namespace ir;

namespace {

/// An instruction moves down over at most so many others.
constexpr unsigned kMaxDistance = 12;
constexpr unsigned kAllSources = 7;

constexpr std::pair<Op, Op> kPackedOpcodes[] = {{Op::v_add_f32, Op::v_pk_add_f32},
                                                {Op::v_sub_f32, Op::v_pk_add_f32},
                                                {Op::v_mul_f32, Op::v_pk_mul_f32},
                                                {Op::v_fma_f32, Op::v_pk_fma_f32}};

/// What one half of a packed instruction would do, or an empty Form.
Form halfFormOf(const Inst& inst) {
  const auto* row = std::ranges::find(kPackedOpcodes, inst.op, &std::pair<Op, Op>::first);
  if (row == std::end(kPackedOpcodes) || inst.mods != mc::Modifiers{.neg = inst.mods.neg})
    return {};
  Form form(row->second, {});
  form.mods.neg = inst.mods.neg ^ (inst.op == Op::v_sub_f32 ? 2 : 0);
  for (const Value& operand : inst.operands())
    form.add(operand.plain());
  return form;
}

/// Which half of an aligned pair each value must be in, and beside which other. A phi and its operands are as one.
class Homes {
public:
  explicit Homes(const Function& fn) : fn_(fn), parents_(fn.values.size()), homes_(fn.values.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (const Block& block : fn.blocks)
      for (const Inst* phi : block.phis())
        for (const Value& operand : phi->operands())
          if (operand.isTemp() && parents_[operand.id()] == operand.id())
            parents_[operand.id()] = rootOf(phi->result());
    for (const Block& block : fn.blocks) {
      for (const Inst* inst : block.insts) {
        noteSlots(inst->results());
        noteSlots(inst->operands());
      }
    }
  }

  bool isHigh(Value value) { return homes_[rootOf(value)].half == Half::High; }
  bool areMates(Pair pair) { return isHigh(pair.hi) && homes_[rootOf(pair.hi)].mate == rootOf(pair.lo); }

  /// Whether nothing stands in the way of making them a pair. Scalars come from loads, in the order that they have.
  bool mayJoin(Pair pair) {
    const Home low = homes_[rootOf(pair.lo)], high = homes_[rootOf(pair.hi)];
    return fn_.bankOf(pair.lo) == Bank::Vgpr && fn_.bankOf(pair.hi) == Bank::Vgpr && low.mate == kNone &&
           high.mate == kNone && low.half != Half::High && high.half != Half::Low && rootOf(pair.lo) != rootOf(pair.hi);
  }

  /// Either may be no value. What is known of one already stays.
  void join(Pair pair) {
    settle(pair.lo, Half::Low, pair.hi);
    settle(pair.hi, Half::High, pair.lo);
  }

private:
  enum class Half : uint8_t { Either, Low, High };
  struct Home {
    ValueId mate = kNone;
    Half half = Half::Either;
  };

  ValueId rootOf(Value value) {
    ValueId id = value.id();
    while (parents_[id] != id)
      id = parents_[id] = parents_[parents_[id]];
    return id;
  }

  void settle(Value value, Half half, Value mate) {
    if (!value.isTemp())
      return;
    Home& home = homes_[rootOf(value)];
    if (home.mate == kNone && (home.half == Half::Either || home.half == half))
      home = {mate.isTemp() ? rootOf(mate) : kNone, half};
  }

  void noteSlots(std::span<const Value> slots) {
    for (unsigned first = 0, length = 0; first < slots.size(); first += length) {
      length = tupleLength(slots, first);
      if (length == 1 && slots[first].fixed) // it is its own mate, and so can have no other
        settle(slots[first], slots[first].reg % 2 == 0 ? Half::Low : Half::High, slots[first]);
      for (unsigned i = 0; i < length && length > 1; i += 2)
        join({slots[first + i], i + 1 < length ? slots[first + i + 1] : Value{}});
    }
  }

  const Function& fn_;
  std::vector<ValueId> parents_;
  std::vector<Home> homes_;
};

class Pairing {
public:
  explicit Pairing(Function& fn) : fn_(fn), homes_(fn) {}

  void run(Block& block) {
    llvm::SmallVector<size_t, kMaxDistance> open;
    for (size_t index = 0; index < block.insts.size(); ++index) {
      Inst*& inst = block.insts[index];
      const bool isBarrier = !open.empty() && inst->hasEffect(effect::SideEffects);
      llvm::erase_if(open, [&](size_t earlier) {
        return isBarrier || index - earlier > kMaxDistance ||
               llvm::is_contained(inst->operands(), block.insts[earlier]->result());
      });
      if (!halfFormOf(*inst))
        continue;
      const auto partner = std::find_if(open.rbegin(), open.rend(),
                                        [&](size_t earlier) { return tryToJoin(*block.insts[earlier], inst); });
      if (partner == open.rend()) {
        open.push_back(index);
      } else {
        block.insts[*partner] = nullptr;
        open.erase(std::prev(partner.base()));
      }
    }
    std::erase(block.insts, nullptr);
  }

private:
  bool tryToJoin(const Inst& earlier, Inst*& later) {
    Form low = halfFormOf(earlier), high = halfFormOf(*later);
    if (low.op != high.op)
      return false;
    Pair results{earlier.result(), later->result()};
    if (homes_.isHigh(results.lo)) {
      std::swap(low, high);
      std::swap(results.lo, results.hi);
    }
    if (!homes_.areMates(results) && !homes_.mayJoin(results))
      return false;
    Form packed = packedForm(low, high);
    if (!packed) {
      high.commute();
      packed = packedForm(low, high);
    }
    if (packed)
      later = &create(packed, results, *later);
    return static_cast<bool>(packed);
  }

  Form packedForm(const Form& low, const Form& high) {
    Form form(low.op, {});
    form.mods = {.neg = low.mods.neg, .abs = high.mods.neg, .opSelHi = kAllSources};
    for (unsigned i = 0; i < low.count; ++i)
      if (!addSource(form, low.sources[i].lo, high.sources[i].lo))
        return {};
    return isEncodable(fn_, form) ? form : Form{};
  }

  bool addSource(Form& form, Value low, Value high) {
    const unsigned bit = 1U << form.count;
    if (low == high && low.isConstant()) {
      const bool isInline = inlineConstantCode(fn_.target, low.bits(), DataType::V2F32).has_value();
      form.add(isInline ? Source(low) : Source(Pair{low, Value::undef()}));
      form.mods.opSelHi &= ~bit;
      return true;
    }
    if (!low.isTemp() || !high.isTemp())
      return false;
    const bool lowFromHigh = homes_.isHigh(low), highFromHigh = lowFromHigh == (low == high);
    const Value other = low == high ? Value::undef() : high;
    const Pair pair = lowFromHigh ? Pair{other, low} : Pair{low, other};
    if (low != high && !homes_.areMates(pair) && (!homes_.mayJoin(pair) || overlapsAnother(form, pair)))
      return false;
    form.add(pair);
    form.mods.opSel |= lowFromHigh ? bit : 0;
    form.mods.opSelHi &= highFromHigh ? ~0U : ~bit;
    return true;
  }

  static bool overlapsAnother(const Form& form, Pair pair) {
    return std::any_of(form.sources.begin(), form.sources.begin() + form.count, [&](Source source) {
      return source != Source(pair) &&
             (source.lo == pair.lo || source.lo == pair.hi || source.hi == pair.lo || source.hi == pair.hi);
    });
  }

  Inst& create(const Form& form, Pair results, const Inst& later) {
    for (unsigned i = 0; i < form.count; ++i)
      homes_.join({form.sources[i].lo, form.sources[i].hi});
    homes_.join(results);
    results.hi.joined = true;
    Inst& inst = fn_.create(form.op, std::array{results.lo, results.hi}, form.slots());
    inst.mods = form.mods;
    inst.block = later.block;
    inst.location = later.location;
    return inst;
  }

  Function& fn_;
  Homes homes_;
};

} // namespace

void pairFloatArithmetic(Function& fn) {
  if (!hasInstruction(fn.target, Opcode::v_pk_fma_f32))
    return;
  Pairing pairing(fn);
  for (Block& block : fn.blocks)
    pairing.run(block);
}

} // namespace swell::isel
