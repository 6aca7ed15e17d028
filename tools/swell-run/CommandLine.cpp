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
  --printf-buffer SPEC       the buffer in which printf leaves its records (default null)
  --global-offset X[,Y[,Z]]  OpenCL's global work offset (default 0)
  --stats FILE.json          write the counts of waves, instructions and modelled cycles
  --strict                   fault on the rules that llc is known to break, instead of warning
  --seed N                   choose the garbage in registers, LDS and scratch (default 1)
  --max-instructions N       give up after this many wave instructions (default 1000000000)
  --help, --version          print this text, or the version

CODE may also be an object for Mesa or PAL. A shader's arguments fill its SGPRs from s0 on, and it has these options:
  --wave-size 32|64          if the object does not say (default 64)
  --exec MASK                the lanes of each wave that start active (default all)
  --address-high N           make pointers 32 bits wide, with this for a high half
  --vgprs FILE               a dword for each lane of the group, input after input; all 24 of a pixel shader's count
  --attributes FILE          P0, P10 and P20 of each channel of each attribute
  --exports FILE             write a line for each lane of each export, each mask of living pixels and each message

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

/// Leaves the axes that are not given as they are. The launch has as many dimensions as its longest list.
void readExtent(Value value, emu::Launch& launch, emu::Extent& extent, uint32_t least) {
  std::string_view rest = value.text;
  for (uint32_t axis = 0; axis < extent.size(); ++axis) {
    const size_t comma = rest.find(',');
    extent[axis] = Value{value.option, rest.substr(0, comma)}.number(least);
    launch.dimensions = std::max(launch.dimensions, axis + 1);
    if (comma == std::string_view::npos)
      return;
    rest.remove_prefix(comma + 1);
  }
  throw UsageError(std::string(value.option) + " takes at most three numbers");
}

void setCode(Command& command, std::string_view word) {
  if (!command.code.empty())
    throw UsageError("more than one code object: '" + command.code + "' and '" + std::string(word) + "'");
  command.code = word;
}

void addElement(Command& command, Value value) {
  auto* array = command.arguments.empty() ? nullptr : std::get_if<DescriptorArray>(&command.arguments.back());
  const std::optional<DescriptorSpec> element = parseDescriptor(value.text);
  if (!array || !element || element->index() != array->front().index())
    throw UsageError("--element takes an image after an image, or a sampler after a sampler");
  array->push_back(*element);
}

void setPrintfBuffer(Command& command, Value value) {
  const ArgumentSpec spec = parseArgument(value.text);
  if (!std::holds_alternative<BufferSpec>(spec))
    throw UsageError("--printf-buffer takes a buffer, such as inout:FILE:OUTFILE");
  command.printfBuffer = std::get<BufferSpec>(spec);
}

// clang-format off
constexpr Option<Command> kOptions[] = {
    {"--kernel",           Form::Required, [](Command& c, Value v) { c.kernel = v.text; }},
    {"--groups",           Form::Required, [](Command& c, Value v) { readExtent(v, c.launch, c.launch.groups, 1); }},
    {"--group-size",       Form::Required, [](Command& c, Value v) { readExtent(v, c.launch, c.launch.groupSize, 1); }},
    {"--global-offset",    Form::Optional, [](Command& c, Value v) { readExtent(v, c.launch, c.launch.globalOffset, 0); }},
    {"--arg",              Form::Optional, [](Command& c, Value v) { c.arguments.push_back(parseArgument(v.text)); }},
    {"--element",          Form::Optional, addElement},
    {"--dynamic-lds",      Form::Optional, [](Command& c, Value v) { c.launch.dynamicLdsBytes = v.number(); }},
    {"--dynamic-stack",    Form::Optional, [](Command& c, Value v) { c.launch.dynamicStackBytes = v.number(); }},
    {"--printf-buffer",    Form::Optional, setPrintfBuffer},
    {"--stats",            Form::Optional, [](Command& c, Value v) { c.statistics = v.text; }},
    {"--seed",             Form::Optional, [](Command& c, Value v) { c.options.seed = v.number(); }},
    {"--max-instructions", Form::Optional, [](Command& c, Value v) { c.options.maxInstructions = parseNumber(v.text, 1, UINT64_MAX, v.option); }},
    {"--wave-size",        Form::Optional, [](Command& c, Value v) { c.stage.waveSize = v.waveSize(); }},
    {"--exec",             Form::Optional, [](Command& c, Value v) { c.stage.exec = parseNumber(v.text, 1, UINT64_MAX, v.option); }},
    {"--address-high",     Form::Optional, [](Command& c, Value v) { c.stage.addressHigh = v.number(); }},
    {"--vgprs",            Form::Optional, [](Command& c, Value v) { c.stage.vgprs = v.text; }},
    {"--attributes",       Form::Optional, [](Command& c, Value v) { c.stage.attributes = v.text; }},
    {"--exports",          Form::Optional, [](Command& c, Value v) { c.stage.exports = v.text; }},
    {"--strict",           Form::Flag,     [](Command& c, Value) { c.options.strict = true; }},
    {"--help",             Form::Flag,     [](Command& c, Value) { c.wantsHelp = true; }},
    {"-h",                 Form::Flag,     [](Command& c, Value) { c.wantsHelp = true; }},
};
// clang-format on

} // namespace

Command parseCommandLine(std::span<const char* const> words) {
  Command command;
  const std::string_view missing = parseOptions<Command>(words, kOptions, command, setCode);
  if (command.wantsHelp)
    return command;

  if (command.code.empty())
    throw UsageError("no code object is given");
  if (!missing.empty())
    throw UsageError(std::string(missing) + " is required");
  command.options.modelCycles = !command.statistics.empty();
  return command;
}

} // namespace swell::run
