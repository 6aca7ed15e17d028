#include "select/Operands.h"

#include "analysis/Dominators.h"
#include "select/Form.h"
#include "select/ShortForms.h"

#include <algorithm>
#include <utility>

namespace swell::isel {

using namespace ir;

namespace {

/// A copy that has not been read for so many instructions is made anew, so that it does not hold a register meanwhile.
constexpr uint32_t kMaxIdle = 200;
/// How many registers may hold copies throughout one loop.
constexpr unsigned kMaxHoistedSgprs = 16, kMaxHoistedVgprs = 4;
constexpr unsigned kCacheBits = 7;

Source asSource(std::span<const Value> tuple) {
  return tuple.size() == 2 ? Source(Pair{tuple[0].plain(), tuple[1].plain()}) : Source(tuple[0].plain());
}

bool isAllConstant(std::span<const Value> tuple) {
  return std::ranges::all_of(tuple, [](Value value) { return value.isConstant(); });
}

bool isAccumulator(const Inst& matrix, std::span<const Value> tuple) {
  const std::span<const Value> slots = matrix.operands();
  const unsigned second = tupleLength(slots, 0);
  return !matrix.info().has(trait::TiedAccumulator) && tuple.data() == &slots[second + tupleLength(slots, second)];
}

class Legalizer {
public:
  explicit Legalizer(Function& fn) : fn_(fn), endClocks_(fn.blocks.size()), hoisted_(fn.loops.size()) {}

  void run() {
    for (block_ = 0; block_ < fn_.blocks.size(); ++block_) {
      out_.clear();
      for (Inst* inst : fn_.blocks[block_].insts) {
        ++clock_;
        if (!inst->has(flag::Glued))
          groupStart_ = out_.size();
        legalize(*inst);
        out_.push_back(inst);
      }
      if (out_.size() != fn_.blocks[block_].insts.size())
        fn_.blocks[block_].insts = out_;
      endClocks_[block_] = clock_;
    }
  }

private:
  struct Shared {
    uint64_t key = 0; ///< of the whole tuple that the copy was made for
    Inst* copy = nullptr;
    uint32_t lastRead = 0;
    uint32_t loop = kNone;  ///< throughout which it is live anyway
    bool isForGood = false; ///< it is live everywhere
  };

  void legalize(Inst& inst) {
    location_ = inst.location;
    if (inst.isMachine()) {
      legalizeMachine(inst);
      if (inst.mods.dpp != mc::Dpp::None)
        pinMasksForControl(fn_, inst);
      markLateSources(inst);
    } else if (inst.op == Op::Branch && !inst.operand(0).isRegister()) {
      requireMask(inst.operands()[0]);
    } else if (inst.op == Op::Copy && inst.numResults == 1 && fn_.bankOf(inst.result()) == Bank::Vgpr) {
      readFromVgprCopy(inst.operands()[0]);
    } else if (inst.op == Op::Call) {
      moveTo(Bank::Sgpr, inst.operands().first(2));
    } else if (isAssembly(inst.op)) {
      legalizeAssembly(inst.operands(), fn_.assemblies[inst.mods.imm].operandBanks);
    }
  }

  /// A scalar that has just been copied to a VGPR, as for a store, need not be copied again for a phi.
  void readFromVgprCopy(Value& source) const {
    constexpr size_t kLookBack = 12;
    if (fn_.bankOf(source) != Bank::Sgpr)
      return;
    for (const Inst* earlier : std::span(out_).last(std::min(out_.size(), kLookBack)))
      if (earlier->op == Op::Copy && earlier->numResults > 1 && fn_.bankOf(earlier->result()) == Bank::Vgpr)
        for (unsigned i = 0; i < earlier->numOperands; ++i)
          if (earlier->operand(i) == source)
            return source.set(earlier->result(i));
  }

  void legalizeAssembly(std::span<Value> slots, std::span<const Bank> banks) {
    for (unsigned first = 0, length = 0; first < slots.size(); first += length) {
      length = tupleLength(slots, first);
      if (banks[first] == Bank::Mask)
        requireMask(slots[first]);
      else
        moveTo(banks[first], slots.subspan(first, length));
    }
  }

  /// A wave64 instruction runs as two halves, and the first writes its part of a mask before the second reads its data.
  /// Source: "RDNA 3 Instruction Set Architecture", 7.2.3.
  void markLateSources(Inst& inst) const {
    const InstructionInfo& info = inst.info();
    const bool forwardsWrongly =
        (inst.op == Op::v_mad_u64_u32 || inst.op == Op::v_mad_i64_i32) && fn_.target.has(Feature::MadIntraForwardBug);
    const bool writesMaskEarly = fn_.target.waveSize == 64 && fn_.target.has(Feature::Wave32) && info.numDefs != 0 &&
                                 info.def(info.numDefs - 1).operandClass == OperandClass::LaneMask;
    if (forwardsWrongly || writesMaskEarly)
      for (Value& slot : inst.operands())
        slot.late |=
            fn_.bankOf(slot) == Bank::Sgpr ? writesMaskEarly : fn_.bankOf(slot) == Bank::Vgpr && forwardsWrongly;
  }

  void legalizeMachine(Inst& inst) {
    const std::span<Value> slots = inst.operands();
    const bool alignsPairs = fn_.target.has(Feature::AlignedVgprTuples);
    const auto isFine = [&](Value slot) { return fn_.bankOf(slot) == Bank::Vgpr && !(slot.joined && alignsPairs); };
    if (inst.info().isValu() && std::ranges::all_of(slots, isFine))
      return;
    const bool takesLiteral = makeRoomForLiteral(fn_, inst);
    const InstructionInfo& info = inst.info();
    // A processor without arithmetic on halves has no inline constants of that type.
    const bool lacksConstant =
        inst.op == Op::v_cvt_f32_f16 && !slots[0].isTemp() && !hasInstruction(fn_.target, Opcode::v_add_f16);
    const bool takesScalars =
        !lacksConstant &&
        (inst.mods.dpp == mc::Dpp::None || (inst.mods.dpp == mc::Dpp::Sdwa && fn_.target.has(Feature::SdwaScalars)));

    // Sources that have no choice take their places on the constant bus first.
    ConstantBus bus(fn_, inst.op, takesLiteral);
    llvm::SmallVector<std::pair<std::span<Value>, DataType>, 3> flexible;
    for (unsigned slot = 0, index = 0, length = 0; slot < slots.size(); slot += length, ++index) {
      length = tupleLength(slots, slot);
      const std::span<Value> tuple = slots.subspan(slot, length);
      const OperandInfo source = index < info.numSources ? info.source(index) : OperandInfo{OperandClass::Vgpr};
      if (!tuple[0].present())
        continue;
      if (source.operandClass == OperandClass::VectorSource && takesScalars && !tuple[0].tied)
        flexible.emplace_back(tuple, source.type);
      else
        legalizeStrict(inst, tuple, source, bus);
    }
    if (flexible.size() > 1 && isShared(flexible[0].first))
      std::swap(flexible.front(), flexible.back());
    for (const auto& [tuple, type] : flexible)
      legalizeFlexible(tuple, type, bus);
    narrowConstants(inst);
  }

  void legalizeStrict(const Inst& inst, std::span<Value> tuple, OperandInfo source, ConstantBus& bus) {
    switch (source.operandClass) {
    case OperandClass::LaneMask:
      requireMask(tuple[0]);
      bus.admit(asSource(tuple), source.type);
      return;
    case OperandClass::Literal: bus.admit(asSource(tuple), source.type); return;
    case OperandClass::ScalarSource:
      defineUndefined(tuple);
      if (inst.info().unit == Unit::Vmem && fn_.target.has(Feature::RegisterSoffset))
        return tuple[0].isConstant(0) ? tuple[0].set(Value::physical(reg::kNull)) : moveTo(Bank::Sgpr, tuple);
      // Vector instructions take lane numbers here, for which there is no literal.
      if (isAllConstant(tuple) &&
          (!inst.info().isValu() || inlineConstantCode(fn_.target, tuple[0].bits(), source.type)) &&
          bus.admit(asSource(tuple), source.type))
        return;
      [[fallthrough]];
    case OperandClass::Sgpr:
      moveTo(Bank::Sgpr, tuple);
      if (inst.info().isValu())
        bus.admit(asSource(tuple), source.type);
      return;
    default:
      // A matrix instruction's zero accumulator stays a constant.
      if (inst.info().unit != Unit::Matrix || tuple.size() != 1 || !isAccumulator(inst, tuple))
        moveTo(Bank::Vgpr, tuple);
    }
  }

  void legalizeFlexible(std::span<Value> tuple, DataType type, ConstantBus& bus) {
    if (std::ranges::any_of(tuple, [&](Value value) { return fn_.bankOf(value) == Bank::Vgpr; }))
      return moveTo(Bank::Vgpr, tuple);
    defineUndefined(tuple);
    const bool constant = isAllConstant(tuple);
    if (constant && bus.admit(asSource(tuple), type))
      return;
    moveTo(bus.admitRegister(asSource(tuple)) ? Bank::Sgpr : Bank::Vgpr, tuple);
  }

  /// Where no register is needed for the rest, what is undefined may as well be 0.
  static void defineUndefined(std::span<Value> tuple) {
    if (std::ranges::none_of(tuple, [](Value value) { return value.isTemp(); }))
      for (Value& value : tuple)
        if (value.isUndef())
          value.set(Value::constant(0));
  }

  /// Constant pairs that are left have passed as one slot.
  static void narrowConstants(Inst& inst) {
    const std::span<Value> slots = inst.operands();
    unsigned kept = 0;
    for (unsigned slot = 0, index = 0; slot < slots.size(); ++slot) {
      index += slot != 0 && !slots[slot].joined;
      if (!slots[slot].joined || !slots[slot].isConstant())
        slots[kept++] = slots[slot];
      else if (inst.info().source(index).type == DataType::F64)
        slots[kept - 1].set(slots[slot]);
    }
    inst.numOperands = kept;
  }

  void requireMask(Value& slot) {
    if (slot.isUndef())
      slot.set(Value::boolean(false));
    if (slot.isConstant())
      slot.set(addCopy(Bank::Mask, {&slot, 1}).result());
  }

  bool needsCopy(Value value, Bank bank) const {
    if (value.isTemp())
      return fileOf(fn_.bankOf(value)) != bank;
    return value.isConstant() || (value.isRegister() && bank == Bank::Vgpr);
  }

  /// Where an input arrives, or nothing for any other value.
  std::optional<Reg> arrivalOf(Value value) const {
    const Inst* def = fn_.defOf(value);
    if (def == nullptr || def->op != Op::Inputs)
      return std::nullopt;
    return std::ranges::find(def->results(), value)->reg;
  }

  /// Inputs cannot choose their registers. A pair that arrives misaligned, or lacks its constant high half as a 32-bit
  /// pointer does, would be copied at each use.
  bool isMisplacedInput(Bank bank, std::span<const Value> tuple) const {
    const std::optional<Reg> first = tuple.size() == 2 && !tuple[0].tied ? arrivalOf(tuple[0]) : std::nullopt;
    if (!first || fileOf(*first) != bank)
      return false;
    const bool isMisaligned = *first % 2 != 0 && arrivalOf(tuple[1]) == *first + 1;
    if (bank == Bank::Sgpr)
      return isMisaligned || tuple[1].isConstant();
    return isMisaligned && fn_.target.has(Feature::AlignedVgprTuples) && !fn_.usesQuads && !fn_.usesWholeWave;
  }

  /// The copy has just been added. It takes the inputs' place for good.
  void hoistToEntry(Shared& entry) {
    entry.isForGood = true;
    if (block_ == 0)
      return;
    out_.erase(out_.begin() + --groupStart_);
    moveToEndOf(0, *entry.copy);
  }

  static uint64_t keyOf(Bank bank, std::span<const Value> tuple) {
    uint64_t key = static_cast<uint64_t>(bank);
    for (const Value& value : tuple)
      key = (key + (uint64_t{value.payload} << 8 | static_cast<uint8_t>(value.kind))) * 0x9e3779b97f4a7c15;
    return key;
  }
  Shared& entryFor(uint64_t key) { return shared_[key >> (64 - kCacheBits)]; }
  bool isLiveAnyway(const Shared& entry) const {
    return entry.isForGood || (entry.loop != kNone && fn_.loops[entry.loop].contains(block_));
  }
  bool isCurrent(const Shared& entry, uint64_t key) const {
    return entry.key == key && entry.copy != nullptr && (clock_ - entry.lastRead <= kMaxIdle || isLiveAnyway(entry));
  }
  bool isShared(std::span<const Value> tuple) {
    const uint64_t key = keyOf(Bank::Vgpr, tuple);
    return isCurrent(entryFor(key), key);
  }

  /// Only the same tuple shares a copy, since a register has just one set of neighbours. A tied one is overwritten.
  void moveTo(Bank bank, std::span<Value> tuple) {
    const bool movesAll = isMisplacedInput(bank, tuple);
    if (!movesAll && std::ranges::none_of(tuple, [&](Value value) { return needsCopy(value, bank); }))
      return;
    const auto moves = [&](Value value) { return movesAll || needsCopy(value, bank); };
    llvm::SmallVector<Value, 16> wrong;
    for (const Value& value : tuple)
      if (moves(value))
        wrong.push_back(value.plain());
    const uint64_t key = keyOf(bank, tuple);
    Shared unshared;
    Shared& entry = tuple[0].tied ? unshared : entryFor(key);
    if (!isCurrent(entry, key) || !std::ranges::equal(entry.copy->operands(), wrong) ||
        fn_.bankOf(entry.copy->result()) != bank || !makeAvailable(entry, wrong.size() == tuple.size())) {
      entry = {key, &addCopy(bank, wrong, wrong.size() == tuple.size())};
      if (movesAll)
        hoistToEntry(entry);
      else if (!tuple[0].tied && wrong.size() == tuple.size())
        hoistFromLoop(entry, bank);
    }
    entry.lastRead = clock_;
    for (unsigned next = 0; Value& value : tuple)
      if (moves(value))
        value.set(entry.copy->result(next++));
  }

  /// A copy in another block serves if it dominates this one. One of constants can move up until it does.
  bool makeAvailable(const Shared& entry, bool isWholeTuple) {
    Inst& copy = *entry.copy;
    if (copy.block == block_ || isLiveAnyway(entry))
      return true;
    if (!isWholeTuple || (fn_.usesQuads && fn_.bankOf(copy.result()) != Bank::Sgpr))
      return false;
    if (fn_.blocks[block_].wholeWave || fn_.blocks[copy.block].wholeWave)
      return false;
    const BlockId home = commonDominator(fn_, copy.block, block_);
    if (!fn_.loopContains(home, block_) || !fn_.loopContains(home, copy.block))
      return false;
    if (home == copy.block)
      return true;
    if (!isAllConstant(copy.operands()) || clock_ - endClocks_[home] > kMaxIdle || fn_.blocks[home].wholeWave)
      return false;
    std::erase(fn_.blocks[copy.block].insts, &copy);
    moveToEndOf(home, copy);
    return true;
  }

  /// With one slot on the constant bus such copies are common, and in a short loop they are much of the work.
  bool isWorthVgpr(const Inst& copy) const {
    constexpr size_t kShortLoop = 100;
    const Loop& loop = fn_.loops[fn_.blocks[block_].loop];
    if (fn_.target.constantBusLimit() > 1 || fn_.usesQuads || fn_.usesWholeWave || copy.numResults != 1)
      return false;
    size_t length = 0;
    for (BlockId block = loop.header; block <= loop.latch && length <= kShortLoop; ++block)
      length += fn_.blocks[block].insts.size();
    return length <= kShortLoop;
  }

  /// The copy has just been added. Calls would clobber it.
  void hoistFromLoop(Shared& entry, Bank bank) {
    const uint32_t loop = fn_.blocks[block_].loop;
    if (loop == kNone || !fn_.callees.empty() || (bank == Bank::Vgpr && !isWorthVgpr(*entry.copy)))
      return;
    const auto isInvariant = [&](Value value) {
      return value.isConstant() || (value.isTemp() && !fn_.loops[loop].contains(fn_.defOf(value)->block));
    };
    uint8_t& hoisted = hoisted_[loop][bank == Bank::Vgpr];
    if (hoisted + entry.copy->numResults > (bank == Bank::Vgpr ? kMaxHoistedVgprs : kMaxHoistedSgprs) ||
        !std::ranges::all_of(entry.copy->operands(), isInvariant))
      return;
    hoisted += entry.copy->numResults;
    entry.loop = loop;
    out_.erase(out_.begin() + --groupStart_);
    moveToEndOf(fn_.loops[loop].preheader(), *entry.copy);
  }

  void moveToEndOf(BlockId block, Inst& copy) {
    std::vector<Inst*>& insts = fn_.blocks[block].insts;
    auto place = insts.end() - 1;
    while ((*place)->has(flag::Glued))
      --place;
    copy.block = block;
    insts.insert(place, &copy);
  }

  Inst& addCopy(Bank bank, std::span<const Value> values, bool isTuple = false) {
    Inst& copy = fn_.create(Op::Copy, values.size(), values.size());
    for (unsigned i = 0; i < values.size(); ++i) {
      fn_.define(copy, i, fn_.addValue(bank));
      copy.results()[i].joined = isTuple && i != 0;
      copy.operands()[i] = values[i].plain();
    }
    copy.block = block_;
    copy.location = location_;
    out_.insert(out_.begin() + groupStart_++, &copy);
    return copy;
  }

  Function& fn_;
  BlockId block_ = 0;
  uint32_t location_ = 0;
  uint32_t clock_ = 0;
  size_t groupStart_ = 0; ///< where the instruction in hand, or what it is glued to, goes
  std::vector<Inst*> out_;
  std::vector<uint32_t> endClocks_;             ///< by block
  std::vector<std::array<uint8_t, 2>> hoisted_; ///< by loop: SGPRs and VGPRs
  std::array<Shared, 1 << kCacheBits> shared_;
};

} // namespace

void legalizeOperands(Function& fn) { Legalizer(fn).run(); }

} // namespace swell::isel
