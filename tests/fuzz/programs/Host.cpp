// Runs a program on the host, with all lanes in step. It shares nothing with the compiler or the emulator.
#include "Program.h"

#include <algorithm>
#include <cstring>

namespace swell::fuzz {
namespace {

/// Expressions that a run may evaluate. The bound keeps the emulator's work small too.
constexpr unsigned kMostSteps = 40'000;

class Host {
public:
  explicit Host(const Program& program) : program_(program), memory_(program.memory) {}

  std::vector<uint8_t> run() {
    std::vector<Values> arguments(program_.arguments.size());
    for (size_t i = 0; i < arguments.size(); ++i)
      arguments[i].fill(program_.arguments[i]);
    Values unused;
    call(program_.functions.back(), arguments, lowBits(program_.lanes), unused);
    return {memory_.begin(), memory_.begin() + address::kInput};
  }

private:
  void forEachLane(Bits active, auto visit) const {
    for (unsigned index = 0; index < program_.lanes; ++index)
      if (active >> index & 1)
        visit(index);
  }

  void call(const Function& function, std::span<const Values> arguments, Bits active, Values& result) {
    if (function.blocks.empty())
      throw HasNoResult();
    std::vector<Values> variables(arguments.begin(), arguments.end());
    variables.resize(function.variables.size());
    for (size_t i = function.parameters; i < variables.size(); ++i)
      evaluate(function.variables[i].first, active, variables.data(), variables[i]);

    std::vector<Bits> waiting(function.blocks.size());
    waiting[0] = active;
    for (auto next = waiting.begin(); next != waiting.end(); next = std::ranges::find_if(waiting, std::identity()))
      runBlock(*function.blocks[next - waiting.begin()], std::exchange(*next, 0), variables.data(), waiting);
    if (function.result)
      forEachLane(active, [&](unsigned lane) { result[lane] = variables[*function.result][lane]; });
  }

  void runBlock(const Block& block, Bits active, Values* variables, std::vector<Bits>& waiting) {
    step();
    Values values;
    for (const Expression& statement : block.statements)
      evaluate(statement, active, variables, values);
    if (!block.selector) {
      if (!block.targets.empty())
        waiting[block.targets[0]->position] |= active;
      return;
    }
    evaluate(*block.selector, active, variables, values);
    forEachLane(active, [&](unsigned lane) {
      const Bits choice = block.selector->type == kBool ? 1 - values[lane] : values[lane];
      waiting[block.targets[std::min<Bits>(choice, block.targets.size() - 1)]->position] |= Bits{1} << lane;
    });
  }

  void evaluate(const Expression& expression, Bits active, Values* variables, Values& result) {
    step();
    std::vector<Values> operands(expression.operands.size());
    for (size_t i = 0; i < operands.size(); ++i)
      evaluate(expression.operands[i], active, variables, operands[i]);
    if (!expression.meaning) {
      std::array<Bits, 2> callers{};
      const bool isDirect = expression.callees[0] == expression.callees[1];
      forEachLane(active, [&](unsigned lane) { callers[!isDirect && operands[0][lane] == 0] |= Bits{1} << lane; });
      for (size_t i = 0; i < callers.size(); ++i)
        if (callers[i] != 0)
          call(*expression.callees[i], std::span(operands).subspan(1), callers[i], result);
      return;
    }
    const Bits kept = lowBits(expression.type.width());
    forEachLane(active, [&](unsigned lane) {
      result[lane] =
          expression.meaning({lane, program_.waveSize, active, operands.data(), variables, memory_.data()}) & kept;
    });
  }

  void step() {
    if (++steps_ > kMostSteps)
      throw HasNoResult();
  }

  const Program& program_;
  std::vector<uint8_t> memory_;
  unsigned steps_ = 0;
};

} // namespace

Bits Lane::load(Bits address, unsigned bytes) const {
  Bits value = 0;
  std::memcpy(&value, memory + static_cast<uint32_t>(address), bytes);
  return value;
}

void Lane::store(Bits address, unsigned bytes, Bits value) const {
  std::memcpy(memory + static_cast<uint32_t>(address), &value, bytes);
}

std::optional<std::vector<uint8_t>> Program::output() const {
  try {
    return Host(*this).run();
  } catch (const HasNoResult&) {
    return std::nullopt;
  }
}

} // namespace swell::fuzz
