#include "emu/diff/Provenance.h"

#include "emu/semantics/Values.h"

#include <algorithm>

namespace swell::emu::diff {
namespace {

/// The uses after which a word is made differently enough to start again.
constexpr Uses kDecisive =
    use::Structural | use::Records | use::Real | use::Upper | use::MaybeUpper | use::Integer | use::Compared;

bool hasAny(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

bool isRegister(mc::Operand operand) { return operand.isScalarReg() || operand.isVectorReg(); }

int closeness(const Origin& origin) { return origin.site == Origin::kNone ? 0 : origin.isDerived ? 1 : 2; }

uint32_t valueIn(Wave& wave, unsigned reg, unsigned lane) {
  return reg >= reg::kVgpr0 ? wave.lanes(static_cast<Reg>(reg))[lane] : wave.sgprs[reg];
}

/// In all lanes, active or not.
bool hasOneAddress(Wave& wave, const Instruction& access) {
  if (access.info->format != Format::Global || access.semantics->memory.access != Access::Load ||
      !access.source(2).present() || !access.source(0).present())
    return false;
  const uint32_t* offsets = wave.lanes(access.source(0).code);
  return std::equal(offsets + 1, offsets + wave.size, offsets);
}

} // namespace

Provenance::Provenance() : roles_(static_cast<size_t>(Opcode::Count)), uses_(Site::kDwords) {}

void Provenance::startRun() {
  hasLearned_ = false;
  hints_.clear();
  lds_.clear();
}

Provenance::Role Provenance::roleOf(const Instruction& instruction) {
  Role& role = roles_[static_cast<size_t>(instruction.opcode())];
  if (role != Role::Unknown)
    return role;
  const std::string_view name = infoOf(instruction.opcode()).name;
  if (hasAny(name, {"_mov_b", "cndmask", "cselect", "readlane", "readfirstlane", "accvgpr"}))
    return role = Role::Moves;
  if (hasAny(name, {"_addc_", "_add_co_ci_"}))
    return role = Role::Carries;
  if (hasAny(name, {"s_add_u32", "s_add_i32", "_add_co_u32", "_add_nc_u", "mad_u64", "mad_i64", "add_u64"}))
    return role = Role::Adds;
  if (hasAny(name, {"s_and_b", "s_or_b", "s_bitset", "v_and_b32"}))
    return role = Role::Masks;
  if (hasAny(name,
             {"bitcmp", "and", "or_", "or3", "not", "bfe", "bfi", "perm", "align", "shr", "brev", "cnt", "ubyte"}))
    return role = Role::Shuffles;
  return role = hasAny(name, {"_cmp"}) ? Role::Compares : Role::Computes;
}

uint32_t Provenance::siteOf(uint64_t name) {
  const auto [site, isNew] = sites_.try_emplace(name, uses_.size());
  if (isNew)
    uses_.resize(uses_.size() + Site::kDwords);
  return site->second;
}

void Provenance::mark(unsigned reg, Uses uses) {
  const uint32_t site = (*origins_)[reg].site;
  if (site == Origin::kNone || (*origins_)[reg].isDerived)
    return;
  hasLearned_ |= (uses & ~uses_[site] & kDecisive) != 0;
  uses_[site] |= uses;
}

void Provenance::trace(Wave& wave, const Instruction& instruction, Origins& origins) {
  origins_ = &origins;
  result_ = {};
  isUniformLoad_ = false;
  if (!instruction.isScalarAlu() && instruction.info->unit != Unit::Smem && wave.exec() == 0)
    return;
  const bool isAlu = instruction.isValu() || instruction.isScalarAlu();
  if (isAlu)
    traceAlu(wave, instruction);
  if (instruction.partner)
    traceAlu(wave, *instruction.partner);
  if (!isAlu)
    traceMemory(wave, instruction);
  if (instruction.info->format == Format::Ds)
    traceLds(wave, instruction);
}

void Provenance::traceAlu(Wave& wave, const Instruction& instruction) {
  const Role role = roleOf(instruction);
  if (role == Role::Compares)
    noteComparison(wave, instruction);

  const mc::Operand result = instruction.def(0);
  std::array<Origin, 2> kept{};
  bool hasOrigin = false;
  for (unsigned index = 0; index < instruction.inst.sources().size(); ++index) {
    const mc::Operand source = instruction.source(index);
    if (!isRegister(source))
      continue;
    markSource(instruction, index, role);
    for (unsigned dword = 0; role <= Role::Masks && source.dwords == result.dwords && dword < kept.size(); ++dword)
      if (dword < source.dwords && closeness((*origins_)[source.code + dword]) > closeness(kept[dword]))
        kept[dword] = (*origins_)[source.code + dword];
    hasOrigin |= (*origins_)[source.code].site != Origin::kNone;
  }
  if (hasOrigin && role > Role::Masks && instruction.semantics->result != Type::F32)
    kept[0] = derivedOrigin(wave, instruction, *origins_);
  for (mc::Operand def : instruction.inst.defs())
    for (unsigned dword = 0; isRegister(def) && dword < def.dwords; ++dword)
      (*origins_)[def.code + dword] = def == result && dword < kept.size() ? kept[dword] : Origin{};
}

void Provenance::markSource(const Instruction& instruction, unsigned index, Role role) {
  if (role == Role::Moves || index >= instruction.info->numSources)
    return;
  const mc::Operand source = instruction.source(index);
  if (instruction.opcode() == Opcode::v_xor_b32 && instruction.source(0).isLiteral() &&
      instruction.inst.literal == FloatLayout<float>::kSign)
    return mark(source.code, use::Float);
  const bool isMixedHalf = instruction.semantics->has(quirk::MixedSources) && instruction.mods().opSelHi >> index & 1;
  switch (isMixedHalf ? DataType::F16 : instruction.info->source(index).type) {
  case DataType::F32: return mark(source.code, use::Float);
  case DataType::F16:
  case DataType::V2F16: return mark(source.code, use::Halves);
  case DataType::F64: mark(source.code, use::Opaque); return mark(source.code + 1, use::Double);
  default: break;
  }
  const Uses uses = role == Role::Masks || role == Role::Shuffles ? use::Bits
                    : role == Role::Compares                      ? use::Compared
                                                                  : use::Integer;
  mark(source.code, role == Role::Carries ? Uses{use::Upper} : uses);
  if (source.dwords == 2)
    mark(source.code + 1, role == Role::Adds && index == 2 ? Uses{use::MaybeUpper} : uses | use::Upper);
}

void Provenance::noteComparison(Wave& wave, const Instruction& instruction) {
  for (unsigned index = 0; index < 2; ++index) {
    const mc::Operand word = instruction.source(index);
    const DataType type = instruction.info->source(0).type;
    const Origin origin = isRegister(word) ? (*origins_)[word.code + (type == DataType::F64)] : Origin{};
    const bool isFloat = type == DataType::F32 || type == DataType::F64;
    if (origin.site != Origin::kNone && !(uses_[origin.site] & use::Structural))
      hints_.note(wave, instruction, index, origin, isFloat ? Uses{use::Float} : uses_[origin.site]);
  }
}

/// An address that is valid already was made from some other word, which is a pointer.
void Provenance::markPointer(Wave& wave, mc::Operand pointer) {
  if (!isRegister(pointer))
    return;
  if (pointer.dwords == 1)
    return mark(pointer.code, use::Integer);
  const uint32_t high = valueIn(wave, pointer.code + 1, wave.firstActiveLane());
  if (high >= kFirstPointerHigh && high <= kPrivateAperture)
    return;
  const uint32_t site = (*origins_)[pointer.code + 1].site;
  mark(pointer.code + 1, use::PointerHigh);
  if (site % Site::kDwords != 0 && !(*origins_)[pointer.code + 1].isDerived)
    uses_[site - 1] |= use::PointerLow;
  else
    mark(pointer.code, use::PointerLow);
}

void Provenance::markBuffer(mc::Operand descriptor, bool isIndexed) {
  mark(descriptor.code, use::PointerLow);
  mark(descriptor.code + 1, isIndexed ? use::Stride : use::PointerHigh);
  mark(descriptor.code + 2, use::Records);
  mark(descriptor.code + 3, use::BufferFormat);
}

/// The places of sources are those of target/Instructions.h.
void Provenance::traceMemory(Wave& wave, const Instruction& instruction) {
  const auto markAll = [&](unsigned index, Uses uses) {
    const mc::Operand source = instruction.source(index);
    for (unsigned dword = 0; isRegister(source) && dword < source.dwords; ++dword)
      mark(source.code + dword, uses);
  };
  switch (instruction.info->format) {
  case Format::Smem:
    instruction.source(0).dwords == 4 ? markBuffer(instruction.source(0), false)
                                      : markPointer(wave, instruction.source(0));
    markAll(1, use::Integer);
    break;
  case Format::Flat:
  case Format::Global:
    markPointer(wave, instruction.source(0));
    markPointer(wave, instruction.source(2));
    break;
  case Format::Mubuf:
  case Format::Mtbuf:
    if (instruction.source(2).present())
      markBuffer(instruction.source(2), instruction.mods().idxen);
    markAll(0, use::Integer);
    markAll(3, use::Integer);
    break;
  case Format::Mimg:
    markAll(1, use::Opaque);
    markAll(2, use::Opaque);
    for (unsigned index = 3; index < instruction.inst.sources().size(); ++index)
      markAll(index, instruction.source(2).present() ? use::Float : use::Integer);
    break;
  case Format::Ds:
  case Format::Scratch: markAll(0, use::Integer); break;
  default: break;
  }

  if (!isRegister(instruction.def(0)))
    return;
  result_ = instruction.def(0);
  isUniformLoad_ = instruction.info->unit == Unit::Smem || hasOneAddress(wave, instruction);
  resultSite_ = siteOf(instruction.address);
  std::fill_n(&(*origins_)[result_.code], result_.dwords, Origin{});
  if (const MemoryOperation& operation = instruction.semantics->memory; operation.bytes % 4 != 0)
    uses_[resultSite_] |= use::Bits;
  const bool isPoll =
      instruction.semantics->memory.access == Access::Load &&
      (instruction.mods().glc || instruction.mods().dlc || instruction.mods().scope() != mc::CacheScope::ComputeUnit);
  for (unsigned dword = 0; isPoll && dword < result_.dwords; ++dword)
    uses_[resultSite_ + dword] |= use::Polled;
}

/// Words keep their origins on their way through LDS.
void Provenance::traceLds(Wave& wave, const Instruction& instruction) {
  const MemoryOperation& operation = instruction.semantics->memory;
  if ((operation.access != Access::Load && operation.access != Access::Store) || !instruction.source(0).present())
    return;
  const unsigned dwords = (operation.bytes + 3) / 4, immediate = instruction.mods().imm;
  for (unsigned part = 0; part < (operation.pairStride ? 2 : 1); ++part) {
    const uint32_t offset = operation.pairStride ? (immediate >> 8 * part & 0xff) * operation.pairStride : immediate;
    const auto shadow = [&](unsigned lane) {
      const size_t first = (wave.lanes(instruction.source(0).code)[lane] + offset) % (wave.ldsBytes + 1) / 4;
      lds_.resize(std::max(lds_.size(), first + dwords));
      return &lds_[first];
    };
    if (operation.access == Access::Store) {
      forEachLane(wave.exec(), [&](unsigned lane) {
        std::copy_n(&(*origins_)[instruction.source(1 + part).code], dwords, shadow(lane));
      });
      continue;
    }
    const std::span loaded(&(*origins_)[result_.code + part * dwords], dwords);
    std::copy_n(shadow(wave.firstActiveLane()), dwords, loaded.begin());
    for (Origin& origin : loaded)
      origin.lane = static_cast<uint8_t>(wave.firstActiveLane());
  }
}

uint32_t Provenance::noteLoad(unsigned dword, Key key, uint8_t lane) {
  if (dword >= result_.dwords)
    return Origin::kNone;
  Origin& origin = (*origins_)[result_.code + dword];
  if (origin.site == Origin::kNone)
    origin = {.site = resultSite_ + dword, .lane = lane, .key = key};
  return resultSite_ + dword;
}

Uses Provenance::noteInput(unsigned name, Key key, Origin& origin) {
  if (origin.site == Origin::kNone)
    origin = {.site = siteOf(name / Site::kDwords) + name % Site::kDwords, .key = key};
  return uses_[origin.site];
}

} // namespace swell::emu::diff
