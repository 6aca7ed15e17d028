// Vector comparisons. A mnemonic is v_cmp or v_cmpx, a condition and a type, so there is one table for each part.
// The prefixes differ only in whether they write EXEC; v_cmps and v_cmpsx raise exceptions, which are not emulated.

#include "emu/semantics/Valu.h"

namespace swell::emu {
namespace {

enum Relation : u8 { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

struct Condition {
  std::string_view name;
  u8 relations;
};

constexpr Condition kConditions[] = {
    {"f", 0},
    {"lt", Less},
    {"eq", Equal},
    {"le", Less | Equal},
    {"gt", Greater},
    {"lg", Less | Greater},
    {"ne", Less | Greater},
    {"ge", Greater | Equal},
    {"o", Less | Equal | Greater},
    {"u", Unordered},
    {"nge", Unordered | Less},
    {"nlg", Unordered | Equal},
    {"ngt", Unordered | Less | Equal},
    {"nle", Unordered | Greater},
    {"neq", Unordered | Less | Greater},
    {"nlt", Unordered | Greater | Equal},
    {"t", Unordered | Less | Equal | Greater},
};

template <class T>
constexpr auto kCompare = [](Lane lane, T a, T b) {
  const u32 relation = a < b ? Less : a == b ? Equal : a > b ? Greater : Unordered;
  return (relation & lane.condition) != 0;
};

/// The bit of a class mask. After the two kinds of NaN, the classes are in numerical order.
template <class T>
unsigned classOf(T a) {
  if (isNan(a))
    return isSignaling(a) ? 0 : 1;
  const unsigned size = isInfinite(a) ? 3 : exponentField(a) != 0 ? 2 : isDenormal(a) ? 1 : 0;
  return isNegative(a) ? 5 - size : 6 + size;
}

template <class T, class ClassMask>
constexpr Semantics classify() {
  return valu({}, [](T a, ClassMask classes) { return (classes >> classOf(a) & 1) != 0; }, quirk::KeepsInputDenormals);
}

struct Variant {
  std::string_view name;
  Semantics semantics;
};

constexpr Variant kTypes[] = {
    {"f16", valu({}, kCompare<Half>)}, {"f32", valu({}, kCompare<float>)}, {"f64", valu({}, kCompare<double>)},
    {"i16", valu({}, kCompare<i16>)},  {"i32", valu({}, kCompare<i32>)},   {"i64", valu({}, kCompare<i64>)},
    {"u16", valu({}, kCompare<u16>)},  {"u32", valu({}, kCompare<u32>)},   {"u64", valu({}, kCompare<u64>)},
};

constexpr Variant kClassTypes[] = {
    {"f16", classify<Half, u16>()},
    {"f32", classify<float, u32>()},
    {"f64", classify<double, u32>()},
};

} // namespace

std::optional<Semantics> comparisonSemantics(Opcode opcode) {
  std::string_view name = infoOf(opcode).name;
  if (!name.starts_with("v_cmp"))
    return std::nullopt;
  name.remove_prefix(name.find('_', 2) + 1);
  name = name.substr(0, name.find("_sdst"));
  const std::string_view conditionName = name.substr(0, name.find('_')), typeName = name.substr(name.find('_') + 1);

  const bool isClass = conditionName == "class";
  const std::span<const Variant> variants = isClass ? std::span<const Variant>(kClassTypes) : kTypes;
  const auto variant = std::ranges::find(variants, typeName, &Variant::name);
  const Condition* condition = std::ranges::find(kConditions, conditionName, &Condition::name);
  if (variant == variants.end() || (!isClass && condition == std::end(kConditions)))
    return std::nullopt;
  Semantics semantics = variant->semantics;
  semantics.opcode = opcode;
  semantics.condition = isClass ? 0 : condition->relations;
  return semantics;
}

} // namespace swell::emu
