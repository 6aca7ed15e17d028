// swell_run.
#include "capi/Boundary.h"
#include "capi/HostBuffers.h"
#include "emu/Host.h"
#include "emu/Runtime.h"
#include "support/Error.h"

#include <algorithm>
#include <bit>

namespace swell::capi {
namespace {

void checkArgument(const swell_argument& argument, size_t index) {
  const std::string name = "argument " + std::to_string(index);
  if (static_cast<unsigned>(argument.kind) > SWELL_NULL)
    fail(name + " is of no known kind");
  if (argument.kind == SWELL_LOCAL && argument.size > UINT32_MAX)
    fail(name + " asks for more LDS than can be addressed");
  if (argument.kind != SWELL_LOCAL && argument.kind != SWELL_NULL && argument.data == nullptr && argument.size != 0)
    fail("the data of " + name + " is null");
}

emu::Argument argumentFor(const swell_argument& argument, size_t index, const HostBuffers& buffers) {
  if (argument.kind == SWELL_NULL)
    return emu::NullArgument{};
  if (argument.kind == SWELL_LOCAL)
    return emu::LocalArgument{static_cast<uint32_t>(argument.size)};
  if (argument.kind == SWELL_VALUE) {
    const auto* bytes = static_cast<const uint8_t*>(argument.data);
    return emu::ValueArgument(bytes, bytes + argument.size);
  }
  const auto address = std::bit_cast<std::array<uint8_t, sizeof(uint64_t)>>(buffers.addressOf(index));
  return emu::ValueArgument(address.begin(), address.end());
}

/// All of the launch but its arguments.
emu::Launch shapeOf(const swell_launch& given) {
  emu::Launch launch{.dynamicLdsBytes = given.dynamic_lds_bytes};
  for (uint32_t axis = 0; axis < launch.groups.size(); ++axis) {
    launch.groups[axis] = std::max(given.groups[axis], 1U);
    launch.groupSize[axis] = std::max(given.group_size[axis], 1U);
    if (given.groups[axis] != 0 || given.group_size[axis] != 0)
      launch.dimensions = axis + 1;
  }
  if (given.groups[0] == 0 || given.group_size[0] == 0)
    fail("groups[0] and group_size[0] must be at least 1");
  return launch;
}

emu::Options optionsOf(const swell_launch& given) {
  emu::Options options{.strict = given.strict, .modelCycles = given.model_cycles};
  if (given.seed != 0)
    options.seed = given.seed;
  if (given.max_instructions != 0)
    options.maxInstructions = given.max_instructions;
  return options;
}

emu::Kernel findKernel(const emu::CodeObject& object, const char* name) {
  std::vector<std::string> names = object.kernelNames();
  std::erase(names, emu::kConstructorKernel);
  std::erase(names, emu::kDestructorKernel);
  if (name == nullptr && names.size() != 1)
    fail("the code object has " + std::to_string(names.size()) + " kernels, and the launch names none");
  emu::Kernel kernel = object.kernel(name != nullptr ? name : names.front());
  if (kernel.stage)
    fail("'" + kernel.name + "' is a shader, which only swell-run can run");
  return kernel;
}

class Outcome : public Result<swell_outcome> {
public:
  void make(const void* code, size_t size, const swell_launch* given) {
    if (code == nullptr || given == nullptr)
      fail("the code object or the launch is null");
    checkSize(given->struct_size, sizeof *given, "swell_launch");
    if (given->arguments == nullptr && given->num_arguments != 0)
      fail("the arguments are null");
    const std::span arguments(given->arguments, given->num_arguments);
    for (size_t index = 0; index < arguments.size(); ++index)
      checkArgument(arguments[index], index);
    emu::Launch launch = shapeOf(*given);

    blame(SWELL_CANNOT_LAUNCH);
    if (const char* reason = emu::whyHostIsUnfit())
      fail(reason);
    emu::Memory memory;
    const auto* bytes = static_cast<const uint8_t*>(code);
    const std::vector<uint8_t> alignedFile(bytes, bytes + size);
    const emu::CodeObject object(alignedFile, memory);
    const emu::Kernel kernel = findKernel(object, given->kernel);
    const HostBuffers buffers(arguments, memory);
    for (size_t index = 0; index < arguments.size(); ++index)
      launch.arguments.push_back(argumentFor(arguments[index], index, buffers));
    const emu::Grid grid = emu::prepareGrid(kernel, launch, memory);

    blame(SWELL_FAULT);
    const emu::Outcome outcome = emu::dispatchOnce(object, kernel, grid, memory, optionsOf(*given));
    for (const std::string& warning : outcome.warnings)
      report("warning", warning);
    buffers.copyBack();
    waves = outcome.waves;
    instructions = outcome.instructions;
    cycles = outcome.cycles;
  }
};

} // namespace
} // namespace swell::capi

using swell::capi::Outcome;

const swell_outcome* swell_run(const void* code_object, size_t size, const swell_launch* launch) {
  return Outcome::of<Outcome>(code_object, size, launch);
}

void swell_free_outcome(const swell_outcome* outcome) { Outcome::free<Outcome>(outcome); }
