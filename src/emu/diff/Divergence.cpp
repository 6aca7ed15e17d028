#include "emu/diff/Divergence.h"

#include <llvm/ADT/DenseSet.h>

namespace swell::emu::diff {
namespace {

constexpr size_t kMaxLines = 3;

std::string listOwnResults(std::string_view name, const Runner& runner, const Results& own, const Results& others) {
  llvm::DenseSet<u32> magnitudes, listed;
  for (const Result& result : others)
    magnitudes.insert(magnitudeBits(fromBits<float>(result.value)));
  std::string text;
  for (const Result& result : own)
    if (result.isFloat && listed.size() < kMaxLines &&
        !magnitudes.contains(magnitudeBits(fromBits<float>(result.value))) && listed.insert(result.position).second)
      text += "\n  only " + std::string(name) + " computes " + hex(result.value) + ", at " +
              runner.describe(result.position);
  return text;
}

} // namespace

std::string findDivergence(Runner& a, Runner& b, Inputs& inputs, RunOptions options) {
  Results first, second;
  options.results = &first;
  a.run(inputs, options);
  options.results = &second;
  b.run(inputs, options);
  return listOwnResults("A", a, first, second) + listOwnResults("B", b, second, first);
}

} // namespace swell::emu::diff
