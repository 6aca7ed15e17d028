#include "emu/diff/Payloads.h"

#include "emu/diff/World.h"
#include "emu/semantics/Values.h"

namespace swell::emu::diff {
namespace {

bool hasPayload(u64 magnitude, u64 defaultNan, u64 poison) {
  const u64 infinity = defaultNan & (defaultNan - 1);
  return magnitude > infinity && magnitude != defaultNan && magnitude != poison;
}

bool hasPayload(DataType type, u64 bits, const Source& source) {
  const auto half = [&](unsigned shift) { return hasPayload(bits >> shift & 0x7fff, 0x7e00, kUndefinedHalf); };
  const auto bfloat = [&](unsigned shift) { return hasPayload(bits >> shift & 0x7fff, 0x7fc0, 0); };
  const auto single = [&](unsigned shift) {
    return hasPayload(bits >> shift & 0x7fff'ffff, 0x7fc0'0000, kUndefinedFloat);
  };
  switch (type) {
  case DataType::F16: return half(source.lowShift);
  case DataType::V2F16: return half(source.lowShift) || half(source.highShift);
  case DataType::Bf16: return bfloat(source.lowShift);
  case DataType::V2Bf16: return bfloat(source.lowShift) || bfloat(source.highShift);
  case DataType::F32: return single(0);
  case DataType::V2F32: return single(0) || single(32);
  case DataType::F64: return hasPayload(bits << 1 >> 1, 0x7ff8'0000'0000'0000, 0);
  default: return false;
  }
}

} // namespace

bool readsPayload(Wave& wave, const Instruction& instruction) {
  if (!instruction.isValu() && !instruction.isScalarAlu())
    return false;
  // A select takes the modifiers of floats, but only moves bits.
  const bool computes = instruction.info->name.find("cndmask") == std::string_view::npos;
  bool found = instruction.partner && readsPayload(wave, *instruction.partner);
  for (unsigned index = 0; computes && index < std::min<unsigned>(instruction.info->numSources, 3); ++index) {
    const Source& source = instruction.sources[index];
    const bool isMixedHalf = instruction.semantics->has(quirk::MixedSources) && instruction.mods().opSelHi >> index & 1;
    const DataType type = isMixedHalf ? DataType::F16 : instruction.info->source(index).type;
    forEachLane(wave.exec(), [&](unsigned lane) {
      const auto dword = [&](unsigned part) {
        return part < dwordsOfType(type) ? u64{wave.lanes(source.reg + part)[lane]} : 0;
      };
      const u64 bits = source.kind == Source::Kind::Vgpr ? dword(0) | dword(1) << 32 : wave.read(source);
      found |= hasPayload(type, source.isField() ? source.field(bits) : bits, source);
    });
  }
  return found;
}

} // namespace swell::emu::diff
