// One instruction's registers, when values have to move.
//
// Each tuple gets a *window* of registers, at the least cost in moves. A copy of each operand is brought to its window.
// Values that outlive the instruction and are overwritten, by such a copy, a result or a call, then look for a new
// home, and are spilled if there is none. All of that is one parallel move.
#include "regalloc/State.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <limits>

namespace swell::regalloc {
namespace {

using namespace ir;

constexpr double kImpossible = std::numeric_limits<double>::infinity();

/// More than it costs to clear any window.
constexpr double kFarFromGroup = 1000;
/// Of touching a register that a load may yet write, as it may for so many instructions.
constexpr double kWaitCost = 6;
constexpr Time kLoadTime = 24;

/// A tuple of operands, one of results, or both if they are tied.
struct Window {
  std::span<Value> operands, results;
  unsigned width = 0;
  unsigned written = 0; ///< how many of its first registers are results
  Index fixed = kNoReg;
  bool late = false;
  Index first = kNoReg;

  /// What its n-th register must hold before the instruction; null if anything will do.
  const Value* content(unsigned n) const {
    const size_t slot = operands.size() == 1 && results.size() <= 1 ? 0 : n;
    return slot < operands.size() && !operands[slot].isUndef() ? &operands[slot] : nullptr;
  }
};

class Rearrangement {
public:
  Rearrangement(State& state, Inst& inst) : state_(state), cls_(state.cls), file_(state.file), inst_(inst) {
    collectWindows();
    for (const Value& slot : inst.operands())
      if (slot.kill && cls_.has(slot) && file_.regOf(slot.id()) != kNoReg)
        dying_.add(file_.regOf(slot.id()), cls_.width(slot.id()));
  }

  void run() {
    for (;;) {
      const bool placed = placeWindows(false) || placeWindows(true);
      if (placed && findHomes())
        break;
      if (state_.supply.canGrow())
        state_.grow();
      else
        state_.exceedBudget();
    }
    commit();
  }

  /// For an instruction that only stands for a use to come.
  bool tryAheadOf(Time use) {
    protectedUntil_ = use;
    if (!placeWindows(false) || !findHomes())
      return false;
    commit();
    return true;
  }

private:
  /// A value that lives on in another register than it had, or in none.
  struct Relocation {
    ValueId id;
    Index reg;
  };

  bool isOurs(std::span<const Value> tuple) const {
    return std::ranges::any_of(tuple, [&](const Value& slot) {
      return cls_.has(slot) || (slot.isConstant() && slot.fixed && cls_.hasRegister(slot.reg));
    });
  }

  void addWindow(std::span<Value> operands, std::span<Value> results) {
    if (!isOurs(operands) && !isOurs(results))
      return;
    Window window{.operands = operands, .results = results, .written = cls_.width(results)};
    window.width = std::max(cls_.width(operands), window.written);
    window.late = results.empty() && std::ranges::any_of(operands, [](const Value& slot) { return slot.late; });
    for (std::span<Value> slots : {operands, results})
      if (!slots.empty() && slots[0].fixed)
        window.fixed = cls_.index(slots[0].reg);
    if (operands.empty() && inst_.numResults == 1 && window.fixed == kNoReg)
      window.fixed = state_.birthplaceOf(results[0].id());
    windows_.push_back(window);
  }

  void collectWindows() {
    std::span<Value> results = inst_.results();
    forEachTuple(inst_.operands(), [&](std::span<Value> tuple) {
      const unsigned tied = tuple[0].tied ? tupleLength(results, 0) : 0;
      addWindow(tuple, results.first(tied));
      results = results.subspan(tied);
    });
    forEachTuple(results, [&](std::span<Value> tuple) { addWindow({}, tuple); });
  }

  bool isEarly() const { return protectedUntil_ != 0; }

  bool holds(Index reg, const Value& value) const { return value.isTemp() && file_.ownerOf(reg) == value.id(); }

  bool hasCopy(Index reg, const Value& value) const { return value.isTemp() && file_.hasCopy(reg, value.id()); }

  /// The value that lives on in a register unless it is overwritten, or kNone.
  ValueId survivorIn(Index reg) const {
    if (!read_.has(reg))
      return dying_.has(reg) ? kNone : file_.ownerOf(reg);
    const Value& value = *contents_[reg];
    return value.isTemp() && !value.kill && (holds(reg, value) || file_.regOf(value.id()) == kNoReg) ? value.id()
                                                                                                     : kNone;
  }

  /// Registers that hold nothing that is read by the instruction or outlives it, as far as windows are placed.
  RegSet spare() const { return (file_.free() | dying_) - read_ - written_; }

  /// In moves. When registers are scarce, a value that is displaced will be spilled; otherwise it may have to move
  /// back.
  double costToDisplace(ValueId id) {
    if (isEarly() && state_.costs.isNeededBy(id, protectedUntil_))
      return kImpossible;
    if (scarce_)
      return 1 + 8 * state_.costs.urgency(id);
    const Inst& def = *state_.fn.values[id].def;
    const bool mayBeInFlight =
        state_.now - state_.lives.of(id).start < kLoadTime && def.isMachine() && def.info().unit == Unit::Vmem;
    return (state_.chooser.isInWideGroup(id) ? 2.5 : 1.01) + (mayBeInFlight ? kWaitCost : 0);
  }

  double costAt(const Window& window, Index first) {
    if (first % cls_.alignment(window.width) != 0 || first >= kMaxRegisters || first + window.width > kMaxRegisters)
      return kImpossible;
    double cost = 0;
    for (unsigned n = 0; n < window.width; ++n) {
      const Index reg = first + n;
      const Value* content = window.content(n);
      const bool writes = n < window.written, present = content != nullptr && holds(reg, *content);
      if ((writes && (written_.has(reg) || late_.has(reg))) || (window.late && written_.has(reg)) ||
          (content != nullptr && read_.has(reg) && *contents_[reg] != *content) ||
          (!state_.supply.usable().has(reg) && !present))
        return kImpossible;
      const bool fills = content != nullptr && !present && !read_.has(reg) && !hasCopy(reg, *content);
      if (fills)
        cost += dying_.has(reg) ? 1.5 : 1;
      if ((fills || writes) && inFlight_.has(reg))
        cost += kWaitCost;
      if (fills && isEarly() && state_.chooser.nextClaim(reg) < protectedUntil_)
        return kImpossible;
      if (const ValueId displaced = fills || writes ? survivorIn(reg) : kNone; displaced != kNone)
        cost += costToDisplace(displaced);
    }
    return cost;
  }

  /// What it will cost later to have the rest of a result's wide group beside it.
  double groupCostAt(const Chooser::Request& request, Index first) {
    if (request.settled) {
      if (first == request.properPlace())
        return 0;
      const ValueId occupant = request.properPlace() < kMaxRegisters ? file_.ownerOf(request.properPlace()) : kNone;
      if (state_.spillsTiles())
        return kFarFromGroup;
      const bool stays = occupant != kNone && state_.lives.of(occupant).end > request.end;
      return request.width * (1 + (stays ? costToDisplace(occupant) : 0));
    }
    const Index base = first - request.offset;
    if (!state_.supply.usable().hasAll(base, request.group->width))
      return 4 * request.group->width;
    double cost = 0;
    for (unsigned n = 0; n < request.group->width; ++n) {
      const Affinity::Place& place = state_.chooser.placeOf(*request.group, n);
      const ValueId occupant = survivorIn(base + n);
      const bool isLater = base + n - first >= request.width && place.wanted != kNever;
      if (isLater && occupant != kNone && state_.lives.of(occupant).end > place.wanted)
        cost += costToDisplace(occupant);
      if (state_.chooser.nextClaim(base + n) < place.end)
        cost += 1.5;
    }
    return cost;
  }

  /// Where the chooser would put the window without displacing anything.
  Index findRoom(const Window& window) {
    const std::span<const Value> values = window.results.empty() ? window.operands : window.results;
    RegSet free = spare();
    if (!window.operands.empty()) {
      free = free - dying_;
    } else {
      for (Index reg : read_)
        if (!late_.has(reg) && !written_.has(reg) && survivorIn(reg) == kNone)
          free.add(reg);
    }
    if (cls_.width(values) != window.width)
      return kNoReg;
    const Index hint = values[0].isTemp() ? file_.lastRegOf(values[0].id()) : kNoReg;
    if (inFlight_.top() != 0)
      if (const Index first = state_.chooser.choose(values, free - inFlight_, hint); first != kNoReg)
        return first;
    return state_.chooser.choose(values, free, hint);
  }

  /// For a single register that would spill a bystander, only the least urgent of those is worth pricing.
  RegSet contendersAmong(const RegSet& firsts, const Window& window) {
    const Value* content = window.content(0);
    if (!scarce_ || window.width != 1 || (window.written == 0 && content == nullptr))
      return firsts;
    RegSet bystanders = (firsts & file_.taken()) - read_ - written_ - late_ - dying_ - file_.withCopies();
    if (content != nullptr && cls_.has(*content) && file_.regOf(content->id()) != kNoReg)
      bystanders.remove(file_.regOf(content->id()));
    if (const Index best = state_.costs.leastUrgent(bystanders); best != kNoReg)
      bystanders.remove(best);
    return firsts - bystanders;
  }

  Index cheapestStart(const Window& window) {
    const Supply& supply = state_.supply;
    scarce_ = state_.isOverfull() || (!supply.canGrow() && (spare() & supply.usable()).count() < window.width);
    Chooser::Request request = state_.chooser.requestFor(window.results.empty() ? window.operands : window.results);
    const bool inWideGroup =
        cls_.isVector() && window.operands.empty() && request.group != nullptr && request.group->width >= kWideGroup;
    Index best = kNoReg;
    double least = kImpossible;
    const auto consider = [&](Index first) {
      double cost = costAt(window, first);
      if (inWideGroup && cost < least)
        cost += groupCostAt(request, first);
      if (cost < least)
        best = first, least = cost;
    };

    if ((!window.results.empty() || isEarly()) && request.group != nullptr &&
        (inWideGroup ? request.settled : !window.operands.empty()))
      consider(request.properPlace());
    for (unsigned n = 0; n < window.operands.size(); ++n)
      if (window.operands[n].isTemp() && file_.regOf(window.operands[n].id()) - n != best)
        consider(file_.regOf(window.operands[n].id()) - n);
    for (Index reg : file_.withCopies())
      for (unsigned n = 0; n < window.operands.size() && least > 0; ++n)
        if (hasCopy(reg, window.operands[n]) && reg - n != best)
          consider(reg - n);
    if (least == 0)
      return best;

    if (!inWideGroup)
      request.group = nullptr, request.offset = 0;
    if (const Index room = findRoom(window);
        room != kNoReg && (!state_.spillsTiles() || state_.chooser.isOnGrid(request, room))) {
      consider(room);
      if (best != kNoReg && (!inWideGroup || request.settled))
        return best;
    }
    const RegSet firsts = state_.chooser.onGrid(request, supply.usable());
    for (Index first : inWideGroup ? firsts : contendersAmong(firsts, window))
      consider(first);
    for (Index first = supply.usable().next(0); best == kNoReg && first != kNoReg && !isEarly();
         first = supply.usable().next(first + 1))
      consider(first);
    return best;
  }

  /// An operand that is read twice must be in one register, since the selector has counted it once on the constant bus.
  Index startOfTwin(const Window& window) {
    for (const Window* placed = windows_.begin(); placed != &window && window.results.empty(); ++placed)
      if (std::ranges::equal(placed->operands, window.operands) && costAt(window, placed->first) != kImpossible)
        return placed->first;
    return kNoReg;
  }

  Index lowestStart(const Window& window) {
    for (Index first : state_.supply.usable())
      if (costAt(window, first) != kImpossible)
        return first;
    return kNoReg;
  }

  void occupy(Window& window, Index first) {
    window.first = first;
    written_.add(first, window.written);
    for (unsigned n = 0; n < window.width; ++n) {
      if (const Value* content = window.content(n)) {
        read_.add(first + n);
        contents_[first + n] = content;
      }
    }
    if (window.late)
      late_.add(first, window.width);
  }

  bool isInPlace(const Window& window) const {
    for (unsigned n = 1; n < window.operands.size(); ++n)
      if (!window.operands[n].isTemp() || !window.operands[0].isTemp() ||
          file_.regOf(window.operands[n].id()) != file_.regOf(window.operands[0].id()) + n)
        return false;
    return window.operands.size() > 1;
  }

  /// Windows that are placed cheaply may leave no gap for the next. `packed` wastes no room, at any cost.
  bool placeWindows(bool packed) {
    read_ = written_ = late_ = {};
    const auto rank = [&](const Window& window) {
      const bool throughout = window.late || (!window.operands.empty() && !window.results.empty());
      const bool early = packed ? throughout : isInPlace(window);
      const bool absent = !packed && !window.operands.empty() && window.operands[0].isTemp() &&
                          file_.regOf(window.operands[0].id()) == kNoReg;
      return std::tuple(window.fixed == kNoReg, window.operands.empty(), !early, -window.width, absent, !throughout,
                        window.operands.data(), window.results.data());
    };
    std::ranges::sort(windows_, {}, rank);
    for (Window& window : windows_) {
      Index first = window.fixed != kNoReg ? window.fixed : startOfTwin(window);
      if (first == kNoReg)
        first = packed ? lowestStart(window) : cheapestStart(window);
      if (first == kNoReg)
        return false;
      occupy(window, first);
    }
    if (inst_.op == Op::Call)
      written_ = written_ | ~state_.chooser.calleeSaved();
    return true;
  }

  /// A window in which the value's copy outlives the instruction.
  Index intactCopyOf(ValueId id) const {
    for (Index reg : read_ - written_)
      if (*contents_[reg] == Value::temp(id) && state_.supply.usable().has(reg) && reg % cls_.width(id) == 0 &&
          !written_.has(reg + cls_.width(id) - 1))
        return reg;
    return kNoReg;
  }

  bool isOverwritten(Index reg) const { return written_.has(reg) || (read_.has(reg) && !holds(reg, *contents_[reg])); }

  /// A bystander that is so much less urgent than `id` that it should give up its register to it.
  ValueId findVictim(ValueId id, const RegSet& bystanders) {
    const Index reg = state_.costs.leastUrgent(bystanders, cls_.width(id));
    const bool yields = reg != kNoReg && state_.costs.urgency(file_.ownerOf(reg)) < state_.costs.urgency(id) / 2;
    return yields ? file_.ownerOf(reg) : kNone;
  }

  /// False if more registers should be had first.
  bool findHomes() {
    relocations_.clear();
    RegSet vacant = spare(), bystanders = (file_.taken() & state_.supply.usable()) - dying_ - read_ - written_;
    llvm::SmallVector<ValueId, 8> homeless;
    for (Index reg : (read_ | written_) & file_.taken()) {
      const ValueId id = file_.ownerOf(reg);
      if (!dying_.has(reg) && isOverwritten(reg) && (homeless.empty() || homeless.back() != id)) {
        homeless.push_back(id);
        bystanders.remove(file_.regOf(id), cls_.width(id));
      }
    }
    for (ValueId id : homeless) {
      Index home = intactCopyOf(id);
      if (home == kNoReg && isWorthMoving(id)) {
        home = state_.chooser.choose(id, vacant);
        if (home == kNoReg && state_.supply.canGrow())
          return false;
        if (const ValueId victim = home == kNoReg ? findVictim(id, bystanders) : kNone; victim != kNone) {
          home = file_.regOf(victim);
          evict(victim, bystanders, vacant);
        }
      }
      if (home == kNoReg) {
        evict(id, bystanders, vacant);
      } else {
        vacant.remove(home, cls_.width(id));
        relocations_.push_back({id, home});
      }
    }
    return true;
  }

  /// Where registers are short, the one that a moved value takes costs another spill. A part of a tuple would also have
  /// to move back, and among tiles any value would soon be in the way again.
  bool isWorthMoving(ValueId id) const {
    if (state_.lives.isConstant(id) && (inst_.op == Op::Call || state_.isOverfull()))
      return false;
    return !state_.spillsTiles() && !(state_.isOverfull() && state_.chooser.isInWideGroup(id));
  }

  /// Neighbours that are next needed in the same tuple go too, so that one access stores them and one reloads them.
  void evict(ValueId id, RegSet& bystanders, RegSet& vacant) {
    const auto leave = [&](ValueId leaver) {
      const RegSet regs = RegSet::range(file_.regOf(leaver), cls_.width(leaver));
      vacant = vacant | (regs & bystanders);
      bystanders = bystanders - regs;
      relocations_.push_back({leaver, kNoReg});
    };
    leave(id);
    if (!cls_.isVector() || !state_.chooser.isInWideGroup(id))
      return;
    for (int step : {-1, 1})
      for (Index reg = file_.regOf(id) + step;
           bystanders.hasAll(reg, 1) && state_.costs.areNeededTogether(id, file_.ownerOf(reg)); reg += step)
        leave(file_.ownerOf(reg));
  }

  void fillWindows() {
    for (Index reg = read_.next(0); reg != kNoReg;) {
      const Value& value = *contents_[reg];
      const unsigned width = value.isTemp() ? cls_.width(value.id()) : 1;
      if (!hasCopy(reg, value))
        state_.moves.add(Location::reg(reg),
                         value.isTemp() ? state_.locationOf(value.id()) : Location::constant(value.bits()), width);
      reg = read_.next(reg + width);
    }
    file_.touch(read_);
    file_.forgetCopies(read_ | written_);
    for (const Window& window : windows_)
      for (std::span<Value> slots : {window.operands, window.results})
        for (unsigned n = 0; n < slots.size(); ++n)
          slots[n].reg = cls_.reg(window.first + n);
  }

  void commit() {
    fillWindows();
    for (const auto& [id, reg] : relocations_) {
      if (reg == kNoReg)
        state_.spill(id);
      else if (!read_.has(reg))
        state_.moves.add(Location::reg(reg), state_.locationOf(id), cls_.width(id));
      file_.release(id);
    }
    for (const Value& slot : inst_.operands())
      if (slot.kill && cls_.has(slot))
        file_.release(slot.id());
    for (const auto& [id, reg] : relocations_)
      if (reg != kNoReg)
        file_.assign(id, reg);

    // What was reloaded stays.
    for (const Value& slot : inst_.operands()) {
      if (!cls_.has(slot) || slot.kill || file_.regOf(slot.id()) != kNoReg)
        continue;
      if (const Index reg = intactCopyOf(slot.id()); reg != kNoReg) {
        file_.assign(slot.id(), reg);
        file_.setStored(slot.id(), true);
      }
    }
    keepCopies();
  }

  void keepCopies() {
    for (Index reg : (read_ - written_) & file_.free()) {
      const Value& value = *contents_[reg];
      if (value.isTemp() && !value.kill && !cls_.isMask(value.id())) {
        file_.noteCopy(reg, value.id());
        state_.chooser.spare(reg);
      }
    }
  }

  State& state_;
  const RegisterClass& cls_;
  RegisterFile& file_;
  Inst& inst_;
  llvm::SmallVector<Window, 8> windows_;
  llvm::SmallVector<Relocation, 8> relocations_;
  bool scarce_ = false;
  Time protectedUntil_ = 0; ///< values that are read by then must stay
  RegSet inFlight_ = file_.free() - state_.quietRegisters();
  RegSet dying_;                                     ///< hold operands that die here
  RegSet read_, written_, late_;                     ///< by the windows placed so far
  std::array<const Value*, kMaxRegisters> contents_; ///< of those that are read
};

} // namespace

void rearrangeFor(State& state, Inst& inst) { Rearrangement(state, inst).run(); }

bool gatherEarly(State& state, std::span<const Value> tuple, Time use) {
  if (!Rearrangement(state, state.fn.create(Op::Opaque, {}, tuple)).tryAheadOf(use))
    return false;
  const ValueId member = std::ranges::find_if(tuple, &Value::isTemp)->id();
  if (const Index reg = state.file.regOf(member); reg != kNoReg)
    state.chooser.settle(member, reg);
  return true;
}

} // namespace swell::regalloc
