#include "regalloc/Chooser.h"

#include "llvm/ADT/STLExtras.h"

namespace swell::regalloc {
namespace {

using namespace ir;

/// A mask that lives longer would keep too many others out of VCC.
constexpr Time kLongestStayInVcc = 24;
/// In instructions.
constexpr Time kSparingTime = 48;

} // namespace

Chooser::Chooser(const Function& fn, const RegisterClass& cls, const Lifetimes& lives, const RegisterFile& file,
                 const Supply& supply)
    : fn_(fn), cls_(cls), lives_(lives), file_(file), supply_(supply), affinity_(findAffinity(fn, cls, lives)) {
  if (!fn.isEntryPoint() || !fn.callees.empty())
    for (Index reg = 0; reg < kMaxRegisters; ++reg)
      if (fn.callees.empty() ? fn.mustPreserve(cls.reg(reg)) : fn.keepsAcrossCalls(cls.reg(reg)))
        calleeSaved_.add(reg);
  for (const Affinity::Group& group : affinity_.groups) {
    tiles_ |= cls.isVector() && group.width >= kTile;
    if (group.base != kNoReg)
      claimPlaces(group);
  }
}

Time Chooser::nextClaim(Index reg) {
  llvm::SmallVector<Time, 4>& claims = claims_[reg];
  while (!claims.empty() && claims.back() <= now_)
    claims.pop_back();
  return claims.empty() ? kNever : claims.back();
}

void Chooser::claim(Index reg, Time time) {
  if (time == kNever || time <= now_)
    return;
  nextClaim(reg);
  claims_[reg].insert(std::ranges::upper_bound(claims_[reg], time, std::greater{}), time);
}

void Chooser::claimPlaces(const Affinity::Group& group) {
  for (unsigned i = 0; i < group.width; ++i)
    claim(group.base + i, affinity_.places[group.firstPlace + i].wanted);
}

bool Chooser::isOccupied(const Affinity::Group& group) const {
  if (group.base != kNoReg)
    for (unsigned i = 0; i < group.width; ++i)
      if (const ValueId owner = file_.ownerOf(group.base + i);
          owner != kNone && affinity_.members[owner].place == group.firstPlace + i)
        return true;
  return false;
}

bool Chooser::hasNeighbours(ValueId id) const {
  const uint32_t place = affinity_.members[id].place;
  if (place == kNone)
    return false;
  const Affinity::Group& group = affinity_.groups[affinity_.places[place].group];
  for (uint32_t other = group.firstPlace; other < group.firstPlace + group.width; ++other)
    if (other != place && affinity_.places[other].end > now_)
      return true;
  return false;
}

void Chooser::settle(ValueId id, Index reg) {
  const uint32_t place = affinity_.members[id].place;
  if (place == kNone)
    return;
  Affinity::Group& group = affinity_.groups[affinity_.places[place].group];
  const Index base = reg - (place - group.firstPlace);
  if (base != group.base && !isOccupied(group) && group.allows(base) && supply_.usable().hasAll(base, group.width)) {
    group.base = static_cast<uint16_t>(base);
    claimPlaces(group);
  }
}

void Chooser::noteDefinition(ValueId id) {
  const Affinity::Member& member = affinity_.members[id];
  settle(id, file_.regOf(id));
  Affinity::Place& place = affinity_.places[member.place];
  const Affinity::Group& group = affinity_.groups[place.group];
  const Index proper = group.base + (member.place - group.firstPlace);
  place.wanted = member.successor;
  if (group.base != kNoReg)
    claim(proper, place.wanted);
  if (proper != file_.regOf(id))
    affinity_.members[member.web].detour = static_cast<uint16_t>(file_.regOf(id));
}

/// The operands of a phi at least agree with each other if they all make the same detour.
Index Chooser::detourOf(ValueId id, const RegSet& free) const {
  const Index reg = affinity_.members[webOf(id)].detour;
  return (free & supply_.usable()).hasAll(reg, cls_.width(id)) && lives_.of(id).end <= nextCall_ ? reg : kNoReg;
}

void Chooser::spare(Index reg) {
  if (now_ > sparedUntil_)
    spared_ = {};
  spared_.add(reg);
  sparedUntil_ = now_ + kSparingTime;
}

Index Chooser::wishOf(std::span<const Value> tuple, const RegSet& free) const {
  const unsigned width = cls_.width(tuple);
  for (unsigned i = 0; i < tuple.size(); ++i) {
    const uint32_t place = tuple[i].isTemp() ? affinity_.members[tuple[i].id()].place : kNone;
    if (place == kNone)
      continue;
    const Affinity::Group& group = affinity_.groups[affinity_.places[place].group];
    const Index first = group.base + (place - group.firstPlace) - i;
    if (group.base == kNoReg || first % cls_.alignment(width) != 0 || !free.hasAll(first, width))
      continue;
    const bool crossesCall = lives_.of(tuple[i].id()).end > nextCall_;
    if (crossesCall && !calleeSaved_.hasAll(first, width))
      continue;
    if (supply_.usable().hasAll(first, width) || (first == reg::kVcc && cls_.isMask(tuple[i].id())))
      return first;
  }
  return kNoReg;
}

Chooser::Request Chooser::requestFor(std::span<const Value> tuple) const {
  const unsigned width = cls_.width(tuple);
  Request request{.width = width, .alignment = cls_.alignment(width), .end = 0};
  for (unsigned i = 0; i < tuple.size(); ++i) {
    if (!tuple[i].isTemp())
      continue;
    request.end = std::max(request.end, lives_.of(tuple[i].id()).end);
    const uint32_t place = affinity_.members[tuple[i].id()].place;
    if (place == kNone || request.group != nullptr)
      continue;
    const Affinity::Group& group = affinity_.groups[affinity_.places[place].group];
    request.group = &group;
    request.offset = static_cast<int>(place - group.firstPlace - i);
    request.settled = isOccupied(group);
    if (!request.settled)
      request.end = std::max(request.end, affinity_.places[place].end);
  }
  return request;
}

bool Chooser::isInWideGroup(ValueId id) const {
  const uint32_t place = affinity_.members[id].place;
  if (place == kNone)
    return false;
  const Affinity::Group& group = affinity_.groups[affinity_.places[place].group];
  return group.width >= kWideGroup && group.base + (place - group.firstPlace) == file_.regOf(id);
}

bool Chooser::scattersGroup(std::span<const Value> tuple, Index first, const RegSet& free, bool strictly) {
  const uint32_t place = affinity_.members[tuple[0].id()].place;
  if (!cls_.isVector() || place == kNone)
    return false;
  const Affinity::Group& group = affinity_.groups[affinity_.places[place].group];
  if (group.width < kWideGroup || group.base + (place - group.firstPlace) == first)
    return false;
  const Request request = requestFor(tuple);
  return request.settled || conflicts(request, first, free, 1) != 0 || (strictly && !isOnGrid(request, first));
}

/// The grid ends at the limit, so that its one short cell is at the bottom, where the inputs are.
unsigned Chooser::gridPhase() const { return supply_.limit() % kTile & -cls_.alignment(kTile); }

RegSet Chooser::onGrid(const Request& request, const RegSet& firsts) const {
  const unsigned cell = std::min(kTile, std::bit_floor(request.settled ? request.width : request.span()));
  return tiles_ ? firsts.every(cell, gridPhase() + (request.settled ? 0 : request.offset)) : firsts;
}

/// The short encodings of vector instructions write and read their masks in VCC.
bool Chooser::suitsVcc(ValueId id, const RegSet& free) {
  const Interval life = lives_.of(id);
  if (!cls_.isMask(id) || !free.has(reg::kVcc) || life.start != now_ || life.end - life.start > kLongestStayInVcc ||
      life.end > nextCall_ || lives_.isRedefined(id))
    return false;
  const Inst& def = *fn_.values[id].def;
  return def.isMachine() && def.info().isValu() && nextClaim(reg::kVcc) >= life.end;
}

/// How many values would have to go elsewhere if the tuple started at `first`. Stops counting at `enough`.
unsigned Chooser::conflicts(const Request& request, Index first, const RegSet& free, unsigned enough) {
  const Affinity::Group* group = request.settled ? nullptr : request.group;
  unsigned count = 0;
  const Index base = first - request.offset;
  if (group == nullptr || !group->allows(base) || base >= kMaxRegisters || base + group->width > kMaxRegisters) {
    for (Index reg = first; reg < first + request.width; ++reg)
      count += nextClaim(reg) < request.end ? 1 : 0;
    return count + (group == nullptr ? 0 : group->width);
  }
  for (unsigned i = 0; i < group->width && count < enough; ++i) {
    const Affinity::Place& place = affinity_.places[group->firstPlace + i];
    const Index reg = base + i;
    if (place.end <= now_ && place.wanted == kNever)
      continue;
    const ValueId owner = file_.ownerOf(reg);
    const bool freeInTime =
        free.has(reg) || (owner != kNone && lives_.of(owner).end <= place.wanted && lives_.of(owner).end > now_);
    count += !freeInTime || !supply_.usable().has(reg) || nextClaim(reg) < place.end ? 1 : 0;
  }
  return count;
}

/// The lowest start among `candidates` with the fewest conflicts, but the hint if it has none.
Index Chooser::search(const Request& request, const RegSet& candidates, const RegSet& free, Index hint) {
  const auto fits = [&](Index first) {
    return first % request.alignment == 0 && candidates.hasAll(first, request.width);
  };
  if (fits(hint) &&
      (!tiles_ ||
       onGrid(request, request.span() < kTile ? candidates - candidates.wholeOctets(gridPhase()) : candidates)
           .has(hint)) &&
      conflicts(request, hint, free, 1) == 0)
    return hint;
  Index best = kNoReg;
  unsigned fewest = ~0U;
  const auto scan = [&](const RegSet& firsts) {
    for (Index first : firsts) {
      if (fewest == 0)
        return;
      if (const unsigned count = fits(first) ? conflicts(request, first, free, fewest) : fewest; count < fewest)
        best = first, fewest = count;
    }
  };
  if (tiles_ && request.span() < kTile)
    scan(onGrid(request, candidates - candidates.wholeOctets(gridPhase())));
  if (now_ <= sparedUntil_ && !tiles_) {
    RegSet quiet = candidates;
    for (Index reg : spared_)
      quiet.remove(reg + 1 - std::min(reg + 1, request.width), std::min(reg + 1, request.width));
    scan(quiet);
  }
  if (tiles_)
    scan(onGrid(request, candidates));
  scan(candidates);
  return best;
}

/// Most values have no wishes, and take the first register that nobody else has a use for.
Index Chooser::chooseForLoner(ValueId id, const RegSet& free, Index hint) {
  const Time end = lives_.of(id).end;
  if (end > nextCall_ || cls_.isMask(id))
    return kNoReg;
  RegSet candidates = free & supply_.usable();
  if (!fn_.isEntryPoint())
    candidates = candidates - calleeSaved_;
  if (tiles_)
    candidates = candidates - candidates.wholeOctets(gridPhase());
  if (candidates.hasAll(hint, 1) && nextClaim(hint) >= end)
    return hint;
  if (!tiles_ && now_ <= sparedUntil_)
    candidates = candidates - spared_;
  for (Index reg : candidates)
    if (nextClaim(reg) >= end)
      return reg;
  return kNoReg;
}

Index Chooser::choose(std::span<const Value> tuple, const RegSet& free, Index hint) {
  if (tuple.size() == 1 && tuple[0].isTemp() && isLoner(tuple[0].id()))
    if (const Index reg = chooseForLoner(tuple[0].id(), free, hint); reg != kNoReg)
      return reg;
  if (const Index wish = wishOf(tuple, free); wish != kNoReg)
    return wish;
  const Request request = requestFor(tuple);
  if (tuple.size() == 1 && tuple[0].isTemp() && (request.group == nullptr || request.settled)) {
    if (const Index detour = detourOf(tuple[0].id(), free); detour != kNoReg)
      return detour;
    if (suitsVcc(tuple[0].id(), free))
      return reg::kVcc;
  }

  // A register that survives calls costs a callable function a save and a restore.
  const RegSet candidates = free & supply_.usable();
  const bool crossesCall = request.end > nextCall_;
  if (crossesCall || !fn_.isEntryPoint())
    if (const Index first =
            search(request, crossesCall ? candidates & calleeSaved_ : candidates - calleeSaved_, free, hint);
        first != kNoReg)
      return first;
  return search(request, candidates, free, hint);
}

} // namespace swell::regalloc
