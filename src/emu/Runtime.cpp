#include "emu/Runtime.h"

#include <algorithm>

namespace swell::emu {

Outcome dispatchOnce(const CodeObject& object, const Kernel& kernel, const Grid& grid, Memory& memory,
                     const Options& options) {
  const std::vector<std::string> names = object.kernelNames();
  const auto runIfPresent = [&](std::string_view name) {
    if (name == kernel.name || std::ranges::count(names, name) == 0)
      return;
    const Kernel helper = object.kernel(name);
    dispatch(object, helper, prepareGrid(helper, {}, memory), memory,
             {.seed = options.seed, .maxInstructions = options.maxInstructions, .strict = options.strict});
  };
  runIfPresent(kConstructorKernel);
  Outcome outcome = dispatch(object, kernel, grid, memory, options);
  runIfPresent(kDestructorKernel);
  return outcome;
}

} // namespace swell::emu
