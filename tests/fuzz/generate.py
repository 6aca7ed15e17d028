"""Random programs: structured control flow, which stray jumps then make unstructured and irreducible."""

from random import Random

from expressions import LANE_ID, TYPES, Expressions, binary, cast, compare, masked, write_bytes
from program import INPUT_BYTES, LANE_BYTES, Block, Function, Program, Statement, Variable, constant


class FunctionGenerator:
    def __init__(self, random, function, callees, flat):
        self.random, self.function = random, function
        self.visible = []
        self.expressions = Expressions(random, self.visible, callees, flat)
        self.uniform_share = random.choice([0.1, 0.5, 0.5, 0.9])
        self.stray_share = random.choice([0, 0, 0.1, 0.3])
        self.budget = 0
        self.strays = []  # blocks whose first target is still to be chosen
        self.loops = []  # where `continue` and `break` go
        self.block = self.start(Block())

    def start(self, block):
        self.function.blocks.append(block)
        self.block = block
        return block

    def variable(self, type_, uniform, visible=True):
        variable = Variable(f"v{len(self.function.variables)}", type_, uniform)
        self.function.variables.append(variable)
        if visible:
            self.visible.append(variable)
        return variable

    def some_uniformity(self):
        return self.random.random() < self.uniform_share

    def condition(self):
        return self.expressions.make("i1", self.some_uniformity())

    def branch(self, selector, *targets):
        self.block.selector, self.block.targets = selector, list(targets)

    def counted(self, counter, limit):
        """A condition that holds at most `limit` times, unless the counter is reset."""
        increment = counter.assign(binary("add", counter.read(), constant("i32", 1)))
        increment.essential = True
        self.block.statements.append(increment)
        return compare("ule", counter.read(), limit)

    def sequence(self, depth):
        for _ in range(self.random.randint(1, 5) if depth else 1000):
            if self.budget <= 0:
                return
            self.budget -= 1
            kinds = [self.assignment] * 7 + [self.store] * 2 + [self.leave]
            kinds += [self.conditional] * 3 + [self.loop] * 2 + [self.switch] if depth < 4 else []
            (self.stray if self.random.random() < self.stray_share else self.random.choice(kinds))(depth + 1)

    def assignment(self, depth):
        variable = self.random.choice(self.visible)
        fresh = self.random.random() < 0.5
        type_, uniform = (
            (self.random.choice(TYPES), self.some_uniformity()) if fresh else (variable.type, variable.uniform)
        )
        value = self.expressions.make(type_, uniform)
        self.block.statements.append((self.variable(type_, uniform) if fresh else variable).assign(value))

    def store(self, depth):
        self.block.statements.append(self.expressions.store())

    def arms(self, selector, count, depth):
        join = Block()
        targets = [Block() for _ in range(count)]
        if self.random.random() < 0.5:
            targets[self.random.randrange(count)] = join
        self.branch(selector, *targets)
        for index, target in enumerate(targets):
            if target is not join:
                self.start(target)
                self.sequence(depth)
                falls_through = count > 2 and self.random.random() < 0.3
                self.branch(None, [*targets, join][index + 1] if falls_through else join)
        self.start(join)

    def conditional(self, depth):
        self.arms(self.condition(), 2, depth)

    def switch(self, depth):
        self.arms(masked(self.expressions.make("i32", self.some_uniformity()), 7), self.random.randint(3, 6), depth)

    def loop(self, depth):
        uniform = self.some_uniformity()
        counter, header, latch, done = self.variable("i32", uniform, visible=False), Block(), Block(), Block()
        self.block.statements.append(counter.assign(constant("i32", 0)))
        self.branch(None, header)
        self.start(header)
        limit = masked(self.expressions.make("i32", uniform, 1), 3)
        tests_first = self.random.random() < 0.3
        if tests_first:
            self.branch(self.counted(counter, limit), body := Block(), done)
            self.start(body)
        self.block.statements.append(self.variable("i32", uniform).assign(counter.read()))
        self.loops.append((header if tests_first else latch, done))
        self.sequence(depth)
        self.loops.pop()
        self.branch(None, latch)
        self.start(latch)
        if tests_first:
            self.branch(None, header)
        else:
            self.branch(self.counted(counter, limit), header, done)
        self.start(done)

    def leave(self, depth):
        """A `continue` or a `break`, of any of the loops around."""
        if self.loops:
            self.branch(self.condition(), self.random.choice(self.random.choice(self.loops)), rest := Block())
            self.start(rest)

    def stray(self, depth):
        fuel = self.counted(self.variable("i32", False, visible=False), constant("i32", 2))
        self.branch(binary("and", self.condition(), fuel), None, rest := Block())
        self.strays.append(self.block)
        self.start(rest)

    def digest(self):
        """Of a random share of the variables, so that some die early."""
        share = self.random.choice([0.3, 1])
        sums = self.variable("i32", False, visible=False)
        self.block.statements.append(sums.assign(constant("i32", 1)))
        for variable in self.visible:
            if self.random.random() < share:
                bits = variable.read()
                if variable.type in ("i64", "i128"):
                    bits = binary("xor", bits, binary("lshr", bits, constant(bits.type, 33)))
                total = binary("add", binary("mul", sums.read(), constant("i32", 33)), cast(bits, "i32"))
                self.block.statements.append(sums.assign(total))
        return sums.read()

    def body(self, size):
        self.block.statements.append(
            self.variable("i32", False).assign(binary("mul", LANE_ID, constant("i32", 0x9E3779B1)))
        )
        for _ in range(self.random.choice([3, 3, 8, 30])):
            type_, uniform = self.random.choice(TYPES), self.some_uniformity()
            value = self.expressions.load_input(type_, uniform, 1)
            self.block.statements.append(self.variable(type_, uniform).assign(value))
        self.budget = size
        self.sequence(0)
        for block in self.strays:
            block.targets[0] = self.random.choice(self.function.blocks[1:])
        return self.digest()


def generate_callee(random, name, callees, flat):
    generator = FunctionGenerator(random, Function(name), callees, flat)
    function = generator.function
    function.parameters = [generator.variable(random.choice(TYPES), False) for _ in range(random.randint(0, 9))]
    function.result = generator.variable(random.choice(TYPES), False, visible=False)
    digest = generator.body(random.randint(2, 10))
    generator.block.statements.append(function.result.assign(cast(digest, function.result.type)))
    return function


def generate(seed, flat=True):
    random = Random(seed)
    functions = []
    for index in range(random.choice([0, 0, 0, 1, 2])):
        functions.append(generate_callee(random, f"callee{index}", functions[:], flat))
    generator = FunctionGenerator(random, Function("fuzz"), functions[:], flat)
    digest = generator.body(random.choice([5, 15, 30, 60]))
    last = LANE_BYTES - 4
    generator.block.statements.append(
        Statement(
            f"$p = getelementptr i8, ptr addrspace(1) %global, i32 {last}; store i32 $0, ptr addrspace(1) $p",
            [digest],
            lambda lane, bits: write_bytes(lane.memory["global"], last, "i32", bits),
        )
    )
    return Program([*functions, generator.function], random.choice([32, 50, 64, 70]), random.randbytes(INPUT_BYTES))
