#include "CommandLine.h"

#include <algorithm>

namespace swell::run {

constexpr std::string_view kHelp =
    R"(usage: swell-run CODE --kernel NAME --groups X[,Y[,Z]] --group-size X[,Y[,Z]] [options]

Runs a kernel from a linked AMD GPU code object on the CPU, and stops at anything that hardware would get wrong.

options:
  --arg SPEC                 the next kernel argument; see below
  --element SPEC             one more image or sampler in the last argument, which is then an array of them
  --dynamic-lds BYTES        LDS beyond the kernel's static size (default 0)
  --dynamic-stack BYTES      extra scratch for each lane of a kernel with an unbounded stack (default 16384)
  --global-offset X[,Y[,Z]]  OpenCL's global work offset (default 0)
  --stats FILE.json          write the counts of waves, instructions and modelled cycles
  --strict                   fault on the rules that llc is known to break, instead of warning
  --seed N                   choose the garbage in registers, LDS and scratch (default 1)
  --max-instructions N       give up after this many wave instructions (default 1000000000)
  --help                     print this text

SPEC is one of:
  in:FILE                    a read-only buffer with the file's contents
  out:FILE:BYTES             a buffer of zeros, saved to the file
  inout:FILE:OUTFILE         a buffer with the first file's contents, saved to the second
  local:BYTES                a pointer to that much LDS
  null                       a null pointer
  hex:BYTES                  a value given as its bytes in memory order, such as hex:0000803f
  TYPE:VALUE                 a number, where TYPE is i8, u8, i16, u16, i32, u32, i64, u64, f16, f32 or f64
  image:KEY=VALUE,...        a pointer to an image's descriptor, as OpenCL has it; 64 bytes in an array
  sampler[:KEY=VALUE,...]    a pointer to a sampler's descriptor; 16 bytes in an array

An image's keys, with the default first:
  format                     the components' bits, lowest first, and their type, such as 8_8_8_8_unorm or 32_float:
                             unorm, snorm, uscaled, sscaled, uint, sint, float or srgb (required)
  type                       2d, 1d, 3d, cube, 1darray, 2darray, 2dmsaa, 2darraymsaa or buffer
  size                       such as 640x480, ending in the layers or faces if there are any (default one texel)
  in, out                    the files of the texels (default zeros, and read-only)
  levels, samples            the number of mip levels, or of samples in a texel (default 1)
  swizzle                    each channel's source, such as zyx1 (default the components in order, then 0, 0, 1)
  first-level, first-layer   where the view starts (default 0)
  resident, warn-lod         how many bytes exist, for tfe, and the level below which lwe warns

A sampler's keys:
  coordinates                normalized or texels
  address                    clamp, wrap, mirror, border, half-border, mirror-once, mirror-border or
                             mirror-half-border; X/Y/Z gives one for each axis
  filter                     nearest or linear; MAGNIFY/MINIFY gives one for each
  mip                        none, nearest or linear
  reduce                     blend, min or max
  border                     transparent, black or white
  compare                    never, lt, eq, le, gt, ne, ge or always
  min-lod, max-lod, bias     levels of detail (default 0, 15 and 0)

Exit status: 0 on success, 1 for a bad input or a fault in the kernel (no file is then written), 2 for bad usage.
)";

namespace {

struct Value {
  std::string_view option;
  std::string_view text;

  uint32_t number() const { return static_cast<uint32_t>(parseNumber(text, 0, UINT32_MAX, option)); }

  /// Leaves the axes that are not given as they are. The launch has as many dimensions as its longest list.
  void readExtent(emu::Launch& launch, emu::Extent& extent, uint32_t least) const {
    std::string_view rest = text;
    for (uint32_t axis = 0; axis < extent.size(); ++axis) {
      const size_t comma = rest.find(',');
      extent[axis] = static_cast<uint32_t>(parseNumber(rest.substr(0, comma), least, UINT32_MAX, option));
      launch.dimensions = std::max(launch.dimensions, axis + 1);
      if (comma == std::string_view::npos)
        return;
      rest.remove_prefix(comma + 1);
    }
    throw UsageError(std::string(option) + " takes at most three numbers");
  }
};

void addElement(Command& command, Value value) {
  auto* array = command.arguments.empty() ? nullptr : std::get_if<DescriptorArray>(&command.arguments.back());
  const std::optional<DescriptorSpec> element = parseDescriptor(value.text);
  if (!array || !element || element->index() != array->front().index())
    throw UsageError("--element takes an image after an image, or a sampler after a sampler");
  array->push_back(*element);
}

enum class Form : uint8_t { Flag, Optional, Required };

struct Option {
  std::string_view name;
  Form form;
  void (*apply)(Command&, Value);
};

// clang-format off
constexpr Option kOptions[] = {
    {"--kernel",           Form::Required, [](Command& c, Value v) { c.kernel = v.text; }},
    {"--groups",           Form::Required, [](Command& c, Value v) { v.readExtent(c.launch, c.launch.groups, 1); }},
    {"--group-size",       Form::Required, [](Command& c, Value v) { v.readExtent(c.launch, c.launch.groupSize, 1); }},
    {"--global-offset",    Form::Optional, [](Command& c, Value v) { v.readExtent(c.launch, c.launch.globalOffset, 0); }},
    {"--arg",              Form::Optional, [](Command& c, Value v) { c.arguments.push_back(parseArgument(v.text)); }},
    {"--element",          Form::Optional, addElement},
    {"--dynamic-lds",      Form::Optional, [](Command& c, Value v) { c.launch.dynamicLdsBytes = v.number(); }},
    {"--dynamic-stack",    Form::Optional, [](Command& c, Value v) { c.launch.dynamicStackBytes = v.number(); }},
    {"--stats",            Form::Optional, [](Command& c, Value v) { c.statistics = v.text; }},
    {"--seed",             Form::Optional, [](Command& c, Value v) { c.options.seed = v.number(); }},
    {"--max-instructions", Form::Optional, [](Command& c, Value v) { c.options.maxInstructions = parseNumber(v.text, 1, UINT64_MAX, v.option); }},
    {"--strict",           Form::Flag,     [](Command& c, Value) { c.options.strict = true; }},
    {"--help",             Form::Flag,     [](Command& c, Value) { c.wantsHelp = true; }},
    {"-h",                 Form::Flag,     [](Command& c, Value) { c.wantsHelp = true; }},
};
// clang-format on

} // namespace

Command parseCommandLine(std::span<const char* const> words) {
  Command command;
  std::array<bool, std::size(kOptions)> given{};
  for (size_t i = 0; i < words.size() && !command.wantsHelp; ++i) {
    const std::string_view word = words[i];
    if (!word.starts_with('-')) {
      if (!command.code.empty())
        throw UsageError("more than one code object: '" + command.code + "' and '" + std::string(word) + "'");
      command.code = word;
      continue;
    }
    const size_t equals = word.find('=');
    const bool isJoined = equals != std::string_view::npos;
    const Option* option = std::ranges::find(kOptions, word.substr(0, equals), &Option::name);
    if (option == std::end(kOptions) || (option->form == Form::Flag && isJoined))
      throw UsageError("unknown option '" + std::string(word) + "'");
    const bool takesNextWord = option->form != Form::Flag && !isJoined;
    if (takesNextWord && ++i == words.size())
      throw UsageError(std::string(word) + " needs a value");
    option->apply(command, {option->name, takesNextWord ? words[i] : word.substr(equals + 1)});
    given[option - kOptions] = true;
  }
  if (command.wantsHelp)
    return command;

  if (command.code.empty())
    throw UsageError("no code object is given");
  for (const Option& option : kOptions)
    if (option.form == Form::Required && !given[&option - kOptions])
      throw UsageError(std::string(option.name) + " is required");
  command.options.modelCycles = !command.statistics.empty();
  return command;
}

} // namespace swell::run
