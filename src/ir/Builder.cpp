#include "ir/Builder.h"

#include "ir/fold/Simplifier.h"

#include <algorithm>
#include <utility>

namespace swell::ir {
namespace {

/// Rules build their replacements with further rules. Beyond this depth an operation is taken as it is.
constexpr unsigned kMaxDepth = 12;

/// Flags that say what an instruction is, where the others only promise something about its values.
constexpr uint8_t kIdentityFlags = flag::Scalar | flag::Glued;

bool givesMask(Op op, Type type) {
  return op == Op::ICmp || op == Op::FCmp || op == Op::InverseBallot || (type == Type::Bool && op != Op::Ballot);
}

bool anyDivergent(const Function& fn, std::span<const Value> operands) {
  return std::ranges::any_of(operands, [&](Value operand) { return fn.isDivergent(operand); });
}

bool givesDivergent(const Function& fn, Op op, std::span<const Value> operands) {
  if (op == Op::Ballot || op == Op::ReadFirstLane)
    return false;
  return op == Op::InverseBallot || isAtomic(op) || anyDivergent(fn, operands);
}

bool dependsOnLane(const Inst& inst) {
  return inst.op == Op::v_mbcnt_lo_u32_b32 || inst.op == Op::v_mbcnt_hi_u32_b32 || inst.mods.dpp != mc::Dpp::None ||
         inst.info().has(trait::CrossLane);
}

/// An undefined operand may be anything, and zero folds best. Those that only move bits do better without one.
void replaceUndefined(Expression& e) {
  if (e.op == Op::Select || e.op == Op::Pack || e.op == Op::Permute)
    return;
  for (unsigned i = 0; i < e.numOperands; ++i)
    if (e[i].isUndef())
      e.operands[i] = Value::constant(0);
}

void moveConstantSecond(Expression& e) {
  const unsigned slots = slotsOf(e.type);
  if (!e[0].isConstant() || !e[slots - 1].isConstant() || !(commutes(e.op) || e.isComparison() || e.op == Op::Fma))
    return;
  std::swap_ranges(e.operands.begin(), e.operands.begin() + slots, e.operands.begin() + slots);
  if (e.isComparison())
    e.imm = swapped(e.imm);
}

/// The same for either order of the operands, which tells few expressions apart and lets commuted ones meet.
uint64_t hashOf(const Expression& e) {
  uint64_t operands = 0;
  for (unsigned i = 0; i < e.numOperands; ++i) {
    const uint64_t mixed = ValueTable::mix(0, ValueTable::keyOf(e[i]));
    operands += mixed ^ mixed >> 32;
  }
  return ValueTable::mix(operands, uint64_t(e.imm) << 24 | uint64_t(e.type) << 16 | uint64_t(e.op));
}

bool computes(const Inst& inst, const Expression& e) {
  if (inst.op != e.op || inst.type != e.type || inst.mods.imm != e.imm || inst.numOperands != e.numOperands ||
      ((inst.flags ^ e.flags) & kIdentityFlags) != 0)
    return false;
  const std::span<const Value> have = inst.operands(), want = e.values();
  const size_t half = want.size() / 2;
  return std::ranges::equal(have, want) || (commutes(e.op) && std::ranges::equal(have.first(half), want.last(half)) &&
                                            std::ranges::equal(have.last(half), want.first(half)));
}

/// SCC and M0 are not values, so instructions that use them cannot be compared.
bool isReusable(const Inst& inst) {
  return !inst.info().has(trait::ReadsScc | trait::WritesScc | trait::ReadsM0) && inst.hasEffect(effect::Pure);
}

unsigned slotsOf(const OperandInfo& def, unsigned openDwords) {
  return def.operandClass == OperandClass::LaneMask ? 1 : def.dwords != 0 ? def.dwords : openDwords;
}

void fillOperands(Inst& inst, std::span<const Tuple> operands) {
  const InstructionInfo& info = inst.info();
  Value* slot = inst.operands().data();
  for (unsigned index = 0; index < operands.size(); ++index) {
    const bool isLast = index + 1 == info.numSources;
    for (unsigned i = 0; i < operands[index].size(); ++i) {
      slot[i] = operands[index][i];
      slot[i].joined = i != 0;
      slot[i].tied |= isLast && info.has(trait::TiedAccumulator);
      slot[i].late |= !slot[i].tied && info.has(trait::EarlyClobber);
      if (isLast && info.has(trait::ReadsVcc))
        slot[i] = slot[i].fixedTo(reg::kVcc);
    }
    slot += std::max<size_t>(operands[index].size(), 1);
  }
}

} // namespace

void Builder::setBlock(BlockId block) {
  block_ = block;
  table_.clear();
}

std::vector<Inst*> Builder::rebuild(BlockId block) {
  setBlock(block);
  std::vector<Inst*> old = std::exchange(fn_.blocks[block].insts, {});
  fn_.blocks[block].insts.reserve(old.size() + old.size() / 4);
  return old;
}

void Builder::addResult(Inst& inst, unsigned index, ValueInfo info) {
  info.def = &inst;
  inst.results()[index] = Value::temp(fn_.values.size());
  fn_.values.push_back(info);
}

void Builder::place(Inst& inst) {
  inst.location = location_;
  append(inst);
}

Value Builder::op(Op op, Type type, std::initializer_list<Value> operands, uint8_t flags, int32_t imm) {
  return op64(op, type, operands, flags, imm).lo;
}

Pair Builder::op64(Op op, Type type, std::initializer_list<Value> operands, uint8_t flags, int32_t imm) {
  Expression e(op, type, operands, flags, imm);
  if (std::ranges::any_of(operands, [](const Value& operand) { return !operand.isTemp(); })) {
    replaceUndefined(e);
    if (std::ranges::all_of(e.values(), [](Value operand) { return operand.isConstant(); }))
      if (const std::optional<uint64_t> bits = foldConstants(e))
        return Pair::constant(*bits);
    moveConstantSecond(e);
  }
  if (depth_ == kMaxDepth)
    return intern(e);
  ++depth_;
  const Pair result = Simplifier(*this).simplify(e);
  --depth_;
  return result;
}

Pair Builder::intern(const Expression& e) {
  const KnownBits known = KnownBits::of(fn_, e, block_);
  if (known.possible() == 0)
    return Pair::constant(0);

  Inst*& inst = table_.findOrInsert(hashOf(e), [&](const Inst& earlier) { return computes(earlier, e); });
  if (inst != nullptr) {
    inst->flags &= e.flags;
  } else {
    const std::span<const Value> operands = e.values();
    inst = &fn_.create(e.op, e.numResults(), e.numOperands);
    inst->type = e.type;
    inst->flags = e.flags;
    inst->mods.imm = e.imm;
    std::ranges::copy(operands, inst->operands().begin());
    const bool divergent = givesDivergent(fn_, e.op, operands);
    for (unsigned i = 0; i < inst->numResults; ++i) {
      ValueInfo info = known.dword(i);
      info.bank = givesMask(e.op, e.type) ? Bank::Mask : Bank::Unassigned;
      info.divergent = divergent;
      addResult(*inst, i, info);
    }
    place(*inst);
  }
  return {inst->result(), inst->numResults == 2 ? inst->result(1) : Value{}};
}

Value Builder::signExtend(Value value, unsigned bits) {
  return bits == 32 ? value : op(Op::ExtractS, Type::I32, {value, Value::constant(0), Value::constant(bits)});
}

Inst& Builder::emit(Op op, Type type, unsigned numResults, std::span<const Value> operands) {
  Inst& inst = fn_.create(op, numResults, operands.size());
  inst.type = type;
  std::ranges::copy(operands, inst.operands().begin());
  const ValueInfo info{.bank = givesMask(op, type) ? Bank::Mask : Bank::Unassigned,
                       .divergent = givesDivergent(fn_, op, operands)};
  for (unsigned i = 0; i < numResults; ++i)
    addResult(inst, i, info);
  place(inst);
  return inst;
}

Inst& Builder::machine(Op op, std::span<const Tuple> operands, mc::Modifiers mods, unsigned resultDwords) {
  const InstructionInfo& info = infoOf(toOpcode(op));
  unsigned numResults = 0, numOperands = 0;
  for (unsigned i = 0; i < info.numDefs; ++i)
    numResults += slotsOf(info.def(i), resultDwords);
  for (const Tuple& tuple : operands)
    numOperands += std::max<size_t>(tuple.size(), 1);
  Inst& inst = fn_.create(op, numResults, numOperands);
  inst.mods = mods;
  fillOperands(inst, operands);

  if (isReusable(inst)) {
    Inst*& entry = table_.findOrInsert(inst);
    if (entry != nullptr)
      return *entry;
    entry = &inst;
  }
  const bool divergent = dependsOnLane(inst) || anyDivergent(fn_, inst.operands());
  for (unsigned def = 0, next = 0; def < info.numDefs; ++def) {
    const OperandClass kind = info.def(def).operandClass;
    for (unsigned i = 0; i < slotsOf(info.def(def), resultDwords); ++i, ++next) {
      addResult(inst, next,
                {.bank = kind == OperandClass::LaneMask ? Bank::Mask : Bank::Unassigned,
                 .divergent = divergent && kind != OperandClass::Sgpr});
      inst.results()[next].joined = i != 0;
    }
  }
  place(inst);
  return inst;
}

Inst& Builder::phi(BlockId block, Type type, unsigned numOperands) {
  Inst& inst = fn_.create(Op::Phi, 1, numOperands);
  inst.type = type;
  inst.block = block;
  std::ranges::fill(inst.operands(), Value::undef());
  addResult(inst, 0, {.bank = type == Type::Bool ? Bank::Mask : Bank::Unassigned});
  std::vector<Inst*>& insts = fn_.blocks[block].insts;
  insts.insert(std::ranges::partition_point(insts, [](const Inst* other) { return other->op == Op::Phi; }), &inst);
  return inst;
}

void Builder::jump(BlockId target) {
  emit(Op::Jump, Type::None, 0, {});
  fn_.addEdge(block_, target);
}

void Builder::branch(Value condition, BlockId ifTrue, BlockId ifFalse) {
  if (ifTrue == ifFalse)
    return jump(ifTrue);
  emit(Op::Branch, Type::None, 0, {condition});
  fn_.addEdge(block_, ifTrue);
  fn_.addEdge(block_, ifFalse);
}

} // namespace swell::ir
