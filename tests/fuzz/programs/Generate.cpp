// Functions: structured control flow, which stray jumps may then make unstructured and irreducible.
#include "Maker.h"

#include <algorithm>

namespace swell::fuzz {
namespace {

class FunctionGenerator {
public:
  FunctionGenerator(Random& random, const Dialect& dialect, Program& program)
      : random_(random), program_(program), function_(program.functions.emplace_back()),
        maker_(random, dialect, program, function_), uniformPercent_(random.pick({10, 50, 50, 90})),
        strayPercent_(dialect.observesLanes ? 0 : random.pick({0, 0, 10, 30})) {
    start(newBlock());
  }

  void makeCallee() {
    const size_t index = program_.functions.size() - 1;
    function_.name = join("callee", index);
    const Type result =
        index != 0 && random_.percent(50) ? copySignature(program_.functions[index - 1]) : makeSignature();
    function_.parameters = function_.variables.size();
    function_.result = variable(result, false, /*isVisible=*/false);
    Expression digest = body(random_.between(2, 10));
    if (index != 0 && random_.percent(30))
      digest = callOf(maker_, program_.functions[index - 1], std::move(digest));
    add(maker_.assign(*function_.result, convert(std::move(digest), result)));
  }

  void makeKernel() {
    function_.name = "fuzz";
    for (unsigned count = random_.below(5); count != 0; --count) {
      const Type type = random_.pick({kI32, kI32, kI64, kI16, kI8});
      variable(type, true);
      program_.arguments.push_back(random_.next() & lowBits(type.bits));
    }
    function_.parameters = function_.variables.size();
    block_->statements = initializeMemory(random_);
    maker_.isConverged = maker_.dialect.observesLanes;
    Expression digest = body(random_.pick({5, 15, 30, 50, 90}));
    if (random_.percent(50))
      for (Expression& contents : ownContents())
        digest = binary("xor", std::move(digest), std::move(contents));
    add({kVoid,
         join("$p = getelementptr i8, ptr addrspace(1) %global, i32 ", kOwnBytes - 4, ";store #0, ptr addrspace(1) $p"),
         {std::move(digest)},
         [](const Lane& lane) {
           lane.store(lane.own(address::kGlobal) + kOwnBytes - 4, 4, lane[0]);
           return 0;
         }});
  }

private:
  /// The first parameter says how deeply the function may call itself.
  static constexpr unsigned kDepthParameter = 0;

  Type makeSignature() {
    function_.convention = random_.pick({"internal", "internal fastcc", "hidden"});
    variable(kI32, false, /*isVisible=*/false);
    for (unsigned count = random_.below(random_.pick({6, 6, 20})); count != 0; --count)
      variable(someVariableType(), false);
    return maker_.someType();
  }

  Type copySignature(const Function& model) {
    function_.convention = model.convention;
    for (unsigned i = 0; i < model.parameters; ++i)
      variable(model.variables[i].first.type, false, i != kDepthParameter);
    return model.variables[*model.result].first.type;
  }

  Block* newBlock() { return &function_.storage.emplace_back(); }

  void start(Block* block) {
    block->position = function_.blocks.size();
    function_.blocks.push_back(block_ = block);
  }

  void add(Expression statement) { block_->statements.push_back(std::move(statement)); }
  void jump(const Block* target) { block_->targets = {target}; }
  void branch(Expression selector, std::vector<const Block*> targets) {
    block_->selector = std::move(selector);
    block_->targets = std::move(targets);
  }

  /// Goes to `target` if the condition holds, and else on into a new block.
  void leaveIf(Expression condition, const Block* target) {
    Block* rest = newBlock();
    branch(std::move(condition), {target, rest});
    start(rest);
  }

  unsigned variable(Type type, bool isUniform, bool isVisible = true) {
    function_.variables.push_back({type.isPointer() ? startOf(type) : constant(type, 0), isUniform});
    const unsigned index = function_.variables.size() - 1;
    if (isVisible)
      maker_.visible.push_back(index);
    return index;
  }

  void define(Expression value, bool isUniform) {
    const unsigned index = variable(value.type, isUniform);
    add(maker_.assign(index, std::move(value)));
  }

  bool someUniformity() { return random_.percent(uniformPercent_); }
  Type someVariableType() { return random_.percent(10) ? maker_.somePointer() : maker_.someType(); }
  Expression condition() { return maker_.make({kBool, someUniformity()}); }

  /// A condition that holds at most `limit` times, unless the counter is reset.
  Expression counted(unsigned counter, Expression limit) {
    add(maker_.assign(counter, binary("add", maker_.read(counter), constant(kI32, 1))));
    return compare("ule", maker_.read(counter), std::move(limit));
  }

  void sequence() {
    using Self = FunctionGenerator;
    constexpr unsigned kDeepest = 4;
    const bool nests = depth_ < kDeepest;
    for (unsigned count = depth_++ == 0 ? budget_ : random_.between(1, 5); count != 0 && budget_ != 0; --count) {
      --budget_;
      auto statement = random_.pick({&Self::assignment, &Self::assignment, &Self::assignment, &Self::effect});
      if (random_.percent(strayPercent_))
        statement = &Self::stray;
      else if (random_.percent(10))
        statement = random_.pick({&Self::leave, &Self::leave, &Self::leave, &Self::recurse});
      else if (nests && random_.percent(35))
        statement = random_.pick(
            {&Self::conditional, &Self::conditional, &Self::conditional, &Self::loop, &Self::loop, &Self::multiway});
      (this->*statement)();
    }
    --depth_;
  }

  void assignment() {
    if (random_.percent(50)) {
      const bool isUniform = someUniformity();
      return define(maker_.make({someVariableType(), isUniform, random_.pick({2, 2, 3})}), isUniform);
    }
    const unsigned index = random_.pick(maker_.visible);
    const Variable& old = function_.variables[index];
    add(maker_.assign(index, maker_.make({old.first.type, old.isUniform})));
  }

  void effect() { add(maker_.statement()); }

  void arms(Expression selector, unsigned count) {
    const bool wasConverged = std::exchange(maker_.isConverged, false);
    Block* const join = newBlock();
    std::vector<Block*> targets(count + 1, join);
    const unsigned empty = random_.below(2 * count);
    for (unsigned i = 0; i < count; ++i)
      if (i != empty)
        targets[i] = newBlock();
    branch(std::move(selector), {targets.begin(), targets.end() - 1});
    for (unsigned i = 0; i < count; ++i)
      if (targets[i] != join) {
        start(targets[i]);
        sequence();
        jump(count > 2 && random_.percent(30) ? targets[i + 1] : join);
      }
    start(join);
    maker_.isConverged = wasConverged;
  }

  void conditional() { arms(condition(), 2); }
  void multiway() { arms(masked(maker_.make({maker_.someInteger(), someUniformity()}), 7), random_.between(3, 6)); }

  /// A second variable that moves with a loop's counter, in some width and direction.
  void walk(unsigned index, bool isUniform) {
    const Type type = function_.variables[index].first.type;
    define(maker_.read(index), isUniform);
    if (random_.percent(50))
      define(stridedLoad(maker_, maker_.read(index)), false);
    if (random_.percent(30))
      define(binary("mul", maker_.read(index), maker_.make({type, someUniformity(), 0})), isUniform);
    add(maker_.assign(index, binary("add", maker_.read(index), constant(type, random_.pick({-2, -1, 1, 1, 2})))));
  }

  void loop() {
    const bool isUniform = someUniformity(), testsFirst = random_.percent(30), wasConverged = maker_.isConverged;
    const unsigned counter = variable(kI32, isUniform, /*isVisible=*/false);
    Block *header = newBlock(), *latch = newBlock(), *done = newBlock();
    add(maker_.assign(counter, constant(kI32, 0)));
    const Type walkerType = random_.pick({kI32, kI32, kI64, kI16});
    const unsigned walker = variable(walkerType, isUniform, /*isVisible=*/false);
    add(maker_.assign(walker, masked(maker_.make({walkerType, isUniform, 0}), random_.pick({0, 0, 3}))));
    jump(header);
    start(header);
    maker_.isConverged &= random_.percent(40);
    Expression limit =
        maker_.isConverged ? constant(kI32, random_.between(1, 3)) : masked(maker_.make({kI32, isUniform, 1}), 3);
    if (testsFirst) {
      Block* body = newBlock();
      branch(counted(counter, limit), {body, done});
      start(body);
    }
    define(maker_.read(counter), isUniform);
    if (random_.percent(20))
      define(stridedLoad(maker_, maker_.read(counter)), false);
    if (random_.percent(50))
      walk(walker, isUniform);
    // With a second back edge, it is open whether lanes meet at the header.
    if (!maker_.isConverged)
      exits_.insert(exits_.end(), {testsFirst && !maker_.dialect.observesLanes ? header : latch, done});
    sequence();
    if (!maker_.isConverged)
      exits_.resize(exits_.size() - 2);
    jump(latch);
    start(latch);
    if (testsFirst)
      jump(header);
    else
      branch(counted(counter, limit), {header, done});
    start(done);
    maker_.isConverged = wasConverged;
  }

  /// A `continue` or a `break` of any of the loops around, or a `return`.
  void leave() {
    if (!exits_.empty() && maker_.dialect.observesLanes) {
      // A jump that is known to be taken would move what precedes it out of the loop, where other lanes are active.
      Expression unknown{kBool,
                         "$a = load i8, ptr addrspace(1) %in;$b = trunc i8 $a to i1;$r = xor i1 $b, $0",
                         {condition()},
                         [](const Lane& lane) { return lane.load(address::kInput, 1) ^ lane[0]; }};
      leaveIf(std::move(unknown), random_.pick(exits_));
    } else if (!exits_.empty()) {
      leaveIf(condition(), random_.pick(exits_));
    } else if (!maker_.dialect.observesLanes && random_.percent(30)) {
      Block *exit = newBlock(), *rest = newBlock();
      branch(binary("and", condition(), maker_.make({kBool})), {exit, rest});
      start(exit);
      add(function_.result
              ? maker_.assign(*function_.result, maker_.make({function_.variables[*function_.result].first.type}))
              : maker_.statement());
      start(rest);
    }
  }

  void recurse() {
    if (!function_.result)
      return;
    Block* rest = newBlock();
    Expression depth = masked(maker_.read(kDepthParameter), 3);
    leaveIf(compare("eq", depth, constant(kI32, 0)), rest);
    define(callOf(maker_, function_, binary("usub.sat", depth, constant(kI32, 2))), false);
    jump(rest);
    start(rest);
  }

  void stray() {
    Expression fuel = counted(variable(kI32, false, /*isVisible=*/false), constant(kI32, 2));
    strays_.push_back(block_);
    leaveIf(binary("and", condition(), std::move(fuel)), nullptr);
  }

  /// Of a random share of the variables, so that some die early.
  Expression digest() {
    const unsigned percent = random_.pick({40, 100, 100}), sum = variable(kI32, false, /*isVisible=*/false);
    for (const unsigned index : maker_.visible) {
      Expression value = maker_.read(index);
      if (value.type.isPointer() || !random_.percent(percent))
        continue;
      if (const unsigned dwords = (value.type.width() + 31) / 32; dwords > 1)
        value = reduction("xor", convert(convert(std::move(value), integer(32 * dwords)), kI32.times(dwords)));
      add(maker_.assign(
          sum, binary("add", binary("mul", maker_.read(sum), constant(kI32, 33)), convert(std::move(value), kI32))));
    }
    return maker_.read(sum);
  }

  Expression body(unsigned statements) {
    define(binary("mul", laneId(), constant(kI32, 0x9E37'79B1)), false);
    for (unsigned count = random_.pick({3, 3, 8, 8, 30}); count != 0; --count) {
      const bool isUniform = someUniformity();
      const Type type = maker_.someType();
      Expression loaded = makeInputLoad(maker_, {kI32, isUniform, 1});
      define(type.kind == Kind::Float && random_.percent(70)
                 ? floatOf(convert(std::move(loaded), type.integers(8)), type, true)
                 : convert(std::move(loaded), type, true),
             isUniform);
    }
    jump(newBlock());
    start(&function_.storage.back());
    budget_ = statements;
    sequence();
    for (Block* block : strays_)
      block->targets[0] = function_.blocks[random_.between(1, function_.blocks.size() - 1)];
    return digest();
  }

  Random& random_;
  Program& program_;
  Function& function_;
  Maker maker_;
  unsigned uniformPercent_, strayPercent_;
  unsigned budget_ = 0; ///< statements still to be made
  unsigned depth_ = 0;
  Block* block_ = nullptr;
  std::vector<Block*> strays_;      ///< whose first target is still to be chosen
  std::vector<const Block*> exits_; ///< where `continue` and `break` may go
};

} // namespace

Program generate(Random& random, const Dialect& dialect) {
  Program program{.lanes = random.pick({32U, 50U, 64U, 70U}),
                  .waveSize = dialect.waveSize,
                  .bufferFlags = dialect.generation >= 10 ? 0x3101'6000U : 0x2'7000U,
                  .hasDistinctBuffers = random.percent(60)};
  program.memory.resize(address::kEnd);
  std::ranges::generate(program.memory, [&] { return static_cast<uint8_t>(random.next()); });
  for (unsigned callees = random.pick({0, 0, 0, 0, 1, 2, 3}); callees != 0; --callees)
    FunctionGenerator(random, dialect, program).makeCallee();
  FunctionGenerator(random, dialect, program).makeKernel();
  return program;
}

} // namespace swell::fuzz
