// The parsing of -mcpu and -mattr, and the names of a target in a code object.
#include "target/Target.h"

#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace swell {
namespace {

using enum Feature;

/// Processors that LLVM knows, and Swell does not.
constexpr std::string_view kRefusedProcessors[] = {"gfx1250", "gfx1251"};

/// A setting that is part of a target's id.
struct SettingInfo {
  std::string_view name;
  Setting Target::* value;
  Feature exists, mayBeOn;
  unsigned elfShift;
};

constexpr SettingInfo kSettings[] = {{"sramecc", &Target::sramEcc, SramEccSetting, SramEcc, 10},
                                     {"xnack", &Target::xnack, XnackSetting, Xnack, 8}};
constexpr unsigned kElfMachineMask = 0xff, kElfSettingMask = 3, kElfGenericVersionShift = 24;

std::string quoted(std::string_view text) { return "'" + std::string(text) + "'"; }

[[noreturn]] void refuseProcessor(std::string_view name) {
  if (std::ranges::count(kRefusedProcessors, name) != 0)
    fail("processor " + quoted(name) + " is not supported");

  constexpr unsigned kMaxTypos = 3;
  const auto distance = [&](const Processor& processor) {
    return llvm::StringRef(name).edit_distance_insensitive(processor.name, true, kMaxTypos);
  };
  const Processor& nearest = *std::ranges::min_element(allProcessors(), {}, distance);
  fail("unknown processor " + quoted(name) +
       (distance(nearest) <= kMaxTypos ? "; did you mean " + quoted(nearest.name) + "?"
                                       : "; processors have names such as 'gfx1100'"));
}

void setFeature(Target& target, Feature feature, bool enable) {
  target.features = enable ? target.features | FeatureSet{feature} : target.features.without({feature});
}

void set(Target& target, const SettingInfo& setting, Setting value) {
  target.*setting.value = value;
  setFeature(target, setting.mayBeOn, value != Setting::Off);
}

/// Whether the processor has a setting of this name.
bool applySetting(Target& target, std::string_view name, bool enable) {
  const SettingInfo* setting = std::ranges::find(kSettings, name, &SettingInfo::name);
  if (setting == std::end(kSettings) || !target.has(setting->exists))
    return false;
  set(target, *setting, enable ? Setting::On : Setting::Off);
  return true;
}

/// Applies one "+name" or "-name". Front ends list every ability of the processor too, which the table knows already,
/// and LLVM's tuning switches mean nothing here; so, as in llc, no name is an error.
void applyAttribute(Target& target, llvm::StringRef attribute) {
  const bool enable = !attribute.consume_front("-");
  attribute.consume_front("+");
  if (attribute == "wavefrontsize32")
    target.waveSize = enable ? 32 : 64;
  else if (attribute == "wavefrontsize64")
    target.waveSize = enable || !target.has(Wave32) ? 64 : 32;
  else if (attribute == "cumode" && target.has(Wave32))
    setFeature(target, CuMode, enable);
  else if (attribute == "tgsplit" && target.has(UnifiedVgprFile))
    setFeature(target, ThreadGroupSplit, enable);
  else if (attribute == "unaligned-access-mode")
    for (const Feature feature : {UnalignedBuffers, UnalignedLds, UnalignedScratch})
      setFeature(target, feature, enable && target.processor->features.has(feature));
  else
    applySetting(target, attribute, enable);
}

Target defaultTarget(const Processor& processor) {
  Target target{.processor = &processor, .features = processor.features};
  target.waveSize = target.has(Wave32) ? 32 : 64;
  for (const SettingInfo& setting : kSettings)
    if (target.has(setting.exists))
      set(target, setting, Setting::Any);
  return target;
}

} // namespace

Target Target::parse(std::string_view cpu, std::string_view attributes) {
  const auto [name, settings] = llvm::StringRef(cpu).split(':');
  const Processor* processor = findProcessor(name);
  if (!processor)
    refuseProcessor(name);

  Target target = defaultTarget(*processor);
  for (const llvm::StringRef attribute : llvm::split(attributes, ','))
    applyAttribute(target, attribute.trim());
  if (!settings.empty())
    for (const llvm::StringRef setting : llvm::split(settings, ':'))
      if (!(setting.ends_with("+") || setting.ends_with("-")) ||
          !applySetting(target, setting.drop_back(), setting.ends_with("+")))
        fail("processor " + quoted(name) + " has no setting " + quoted(setting));
  if (target.waveSize == 32 && !target.has(Wave32))
    fail("processor " + quoted(name) + " has no waves of 32 lanes");
  return target;
}

std::optional<Target> Target::fromElfFlags(uint32_t flags) {
  const Processor* processor = findProcessorByElfMachine(flags & kElfMachineMask);
  if (!processor)
    return std::nullopt;
  Target target = defaultTarget(*processor);
  for (const SettingInfo& setting : kSettings)
    if (const auto value = static_cast<Setting>(flags >> setting.elfShift & kElfSettingMask);
        target.has(setting.exists) && value != Setting::Unsupported)
      set(target, setting, value);
  return target;
}

std::string Target::id() const {
  std::string id(processor->name);
  for (const SettingInfo& setting : kSettings)
    if (this->*setting.value >= Setting::Off)
      id.append(":").append(setting.name).append(this->*setting.value == Setting::On ? "+" : "-");
  return id;
}

uint32_t Target::elfFlags() const {
  uint32_t flags = processor->elfMachine | processor->genericVersion() << kElfGenericVersionShift;
  for (const SettingInfo& setting : kSettings)
    flags |= static_cast<uint32_t>(this->*setting.value) << setting.elfShift;
  return flags;
}

} // namespace swell
