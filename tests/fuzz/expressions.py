"""Random expressions with no undefined or implementation-defined result."""

import operator

from program import (
    CONTEXT,
    INPUT_BYTES,
    LANE_BYTES,
    SPACES,
    Expression,
    Statement,
    constant,
    from_float,
    signed,
    to_float,
    width,
)

TYPES = ["i32"] * 10 + ["i1"] * 4 + ["i64"] * 4 + ["i8", "i8", "i16", "i16", "i24", "i128"]
MEMORY_TYPES = ["i32"] * 4 + ["i8", "i16", "i64", "i96", "i128"]
VECTORS = {"i32": [(2, 16), (4, 8)], "i64": [(2, 32), (4, 16), (8, 8)], "i128": [(4, 32), (2, 64)], "i16": [(2, 8)]}


def truncated_quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def saturated(number, size):
    return max(-(1 << size - 1), min(number, (1 << size - 1) - 1))


# Functions of the width and the unsigned operands. Names with a dot in front are intrinsics.
BINARY = {
    "add": lambda n, a, b: a + b,
    "sub": lambda n, a, b: a - b,
    "mul": lambda n, a, b: a * b,
    "and": lambda n, a, b: a & b,
    "or": lambda n, a, b: a | b,
    "xor": lambda n, a, b: a ^ b,
    ".umin": lambda n, a, b: min(a, b),
    ".umax": lambda n, a, b: max(a, b),
    ".smin": lambda n, a, b: min(signed(a, n), signed(b, n)),
    ".smax": lambda n, a, b: max(signed(a, n), signed(b, n)),
    ".uadd.sat": lambda n, a, b: min(a + b, (1 << n) - 1),
    ".usub.sat": lambda n, a, b: max(a - b, 0),
    ".sadd.sat": lambda n, a, b: saturated(signed(a, n) + signed(b, n), n),
    ".ssub.sat": lambda n, a, b: saturated(signed(a, n) - signed(b, n), n),
}
SHIFTS = {"shl": lambda n, a, b: a << b, "lshr": lambda n, a, b: a >> b, "ashr": lambda n, a, b: signed(a, n) >> b}
DIVISIONS = {
    "udiv": lambda n, a, b: a // b,
    "urem": lambda n, a, b: a % b,
    "sdiv": lambda n, a, b: truncated_quotient(signed(a, n), b),
    "srem": lambda n, a, b: signed(a, n) - truncated_quotient(signed(a, n), b) * b,
}
UNARY = {
    "ctpop(T $0)": lambda n, a: a.bit_count(),
    "ctlz(T $0, i1 false)": lambda n, a: n - a.bit_length(),
    "cttz(T $0, i1 false)": lambda n, a: (a & -a).bit_length() - 1 if a else n,
    "abs(T $0, i1 false)": lambda n, a: abs(signed(a, n)),
    "bitreverse(T $0)": lambda n, a: int(f"{a:0{n}b}"[::-1], 2),
}
RELATIONS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
FLOAT_BINARY = {"fadd": operator.add, "fsub": operator.sub, "fmul": operator.mul, ".minnum": min, ".maxnum": max}


def instruction(name, type_, a="$0", b="$1"):
    return f"call {type_} @llvm{name}({type_} {a}, {type_} {b})" if name[0] == "." else f"{name} {type_} {a}, {b}"


def binary(name, a, b):
    function, size = (BINARY | SHIFTS | DIVISIONS)[name], width(a.type)
    return Expression(a.type, f"$r = {instruction(name, a.type)}", [a, b], lambda lane, x, y: function(size, x, y))


def masked(value, mask):
    return binary("and", value, constant(value.type, mask))


def cast(value, type_, sign=False):
    size = width(value.type)
    if size == width(type_):
        return value
    name = "trunc" if size > width(type_) else "sext" if sign else "zext"
    return Expression(
        type_, f"$r = {name} {value.type} $0 to {type_}", [value], lambda lane, x: signed(x, size) if sign else x
    )


def compare(predicate, a, b):
    size, relation = width(a.type), RELATIONS.get(predicate[1:]) or getattr(operator, predicate)
    number = (lambda x: signed(x, size)) if predicate[0] == "s" else int
    return Expression(
        "i1", f"$r = icmp {predicate} {a.type} $0, $1", [a, b], lambda lane, x, y: int(relation(number(x), number(y)))
    )


def read_bytes(memory, offset, type_):
    return int.from_bytes(memory[offset : offset + width(type_) // 8], "little")


def write_bytes(memory, offset, type_, bits):
    memory[offset : offset + width(type_) // 8] = bits.to_bytes(width(type_) // 8, "little")


LANE_ID = Expression("i32", "$r = call i32 @llvm.amdgcn.workitem.id.x()", [], lambda lane: lane.index)


class Expressions:
    """Each method that takes a type, a uniformity and a depth makes one kind of expression."""

    def __init__(self, random, variables, callees, flat):
        self.random, self.variables, self.callees, self.flat = random, variables, callees, flat
        self.kinds = (
            [self.arithmetic] * 10
            + [self.shift] * 3
            + [self.conversion] * 3
            + [self.selection] * 3
            + [self.load_input] * 2
            + [self.load_own] * 2
            + [
                self.division,
                self.unary,
                self.funnel,
                self.vector,
                self.floating,
                self.load_buffer,
                self.atomic,
                self.call,
            ]
        )

    def make(self, type_, uniform, depth=2):
        if depth <= 0 or self.random.random() < 0.15:
            return self.leaf(type_, uniform)
        # Divergent code has uniform parts.
        uniform = uniform or self.random.random() < 0.1
        return (self.boolean if type_ == "i1" else self.random.choice(self.kinds))(type_, uniform, depth - 1)

    def number(self, type_):
        size = width(type_)
        return constant(
            type_,
            self.random.choice(
                [
                    self.random.randrange(-4, 20),
                    self.random.getrandbits(size),
                    self.random.getrandbits(8),
                    (1 << self.random.randrange(size + 1)) - self.random.randrange(2),
                    -1 << self.random.randrange(size),
                ]
            ),
        )

    def leaf(self, type_, uniform):
        if self.random.random() < 0.15:
            return self.number(type_)
        usable = [v for v in self.variables if v.uniform == uniform or (v.uniform and self.random.random() < 0.3)]
        usable = [v for v in usable if v.type == type_] or usable
        if not usable:
            return self.number(type_) if uniform else cast(LANE_ID, type_)
        recent = usable[-1 - min(int(self.random.expovariate(0.25)), len(usable) - 1)]
        return cast(recent.read(), type_, self.random.random() < 0.5)

    def boolean(self, type_, uniform, depth):
        kind = self.random.randrange(10)
        if kind < 2:
            return binary(self.random.choice(["and", "or", "xor"]), *self.pair(type_, uniform, depth))
        if kind == 2:
            return self.selection(type_, uniform, depth)
        if kind == 3 and not uniform:
            return Expression(
                "i1",
                "$a = call i64 @llvm.amdgcn.ballot.i64(i1 $0);"
                "$b = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0);"
                "$c = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 $b); $s = call i32 @llvm.amdgcn.wavefrontsize();"
                "$w = icmp eq i32 $s, 64; $l = select i1 $w, i32 $c, i32 $b;"
                "$d = zext i32 $l to i64; $e = lshr i64 $a, $d; $r = trunc i64 $e to i1",
                [self.make("i1", False, depth)],
                lambda lane, x: x,
            )
        operands = self.random.choice([t for t in TYPES if t != "i1"])
        if kind < 6:
            bits = masked(self.make(operands, uniform, depth), self.random.choice([1, 3, 4, 7, 16]))
            return compare(self.random.choice(["eq", "ne"]), bits, constant(operands, 0))
        return compare(
            self.random.choice("su") + self.random.choice(list(RELATIONS)), *self.pair(operands, uniform, depth)
        )

    def pair(self, type_, uniform, depth):
        return self.make(type_, uniform, depth), self.make(type_, uniform, depth)

    def arithmetic(self, type_, uniform, depth):
        return binary(
            self.random.choice([*BINARY, *["add", "xor", "mul", "sub"] * 4]), *self.pair(type_, uniform, depth)
        )

    def shift(self, type_, uniform, depth):
        size = width(type_)
        amount = (
            constant(type_, self.random.randrange(size))
            if self.random.random() < 0.6
            else masked(self.make(type_, uniform, depth), (1 << size.bit_length() - 1) - 1)
        )
        return binary(self.random.choice(list(SHIFTS)), self.make(type_, uniform, depth), amount)

    def division(self, type_, uniform, depth):
        largest = (1 << self.random.randrange(1, width(type_))) - 1
        divisor = (
            constant(type_, self.random.randint(1, largest))
            if self.random.random() < 0.6
            else binary("or", masked(self.make(type_, uniform, depth), largest), constant(type_, 1))
        )
        return binary(self.random.choice(list(DIVISIONS)), self.make(type_, uniform, depth), divisor)

    def unary(self, type_, uniform, depth):
        text, function = self.random.choice(list(UNARY.items()))
        return Expression(
            type_,
            f"$r = call {type_} @llvm.{text.replace('T', type_)}",
            [self.make(type_, uniform, depth)],
            lambda lane, x: function(width(type_), x),
        )

    def funnel(self, type_, uniform, depth):
        size, left = width(type_), self.random.random() < 0.5
        return Expression(
            type_,
            f"$r = call {type_} @llvm.fsh{'l' if left else 'r'}({type_} $0, {type_} $1, {type_} $2)",
            [*self.pair(type_, uniform, depth), self.make(type_, uniform, 0)],
            lambda lane, x, y, n: (x << size | y) >> (size - n % size if left else n % size),
        )

    def conversion(self, type_, uniform, depth):
        return cast(self.make(self.random.choice(TYPES), uniform, depth), type_, self.random.random() < 0.5)

    def selection(self, type_, uniform, depth):
        return Expression(
            type_,
            f"$r = select i1 $0, {type_} $1, {type_} $2",
            [self.make("i1", uniform, depth), *self.pair(type_, uniform, depth)],
            lambda lane, condition, x, y: x if condition else y,
        )

    def vector(self, type_, uniform, depth):
        whole = type_ if type_ in VECTORS else "i32"
        count, size = self.random.choice(VECTORS[whole])
        name, function = self.random.choice(list((BINARY | SHIFTS).items()))
        a, b = self.pair(whole, uniform, depth)
        if name in SHIFTS:
            b = masked(b, sum(size - 1 << size * i for i in range(count)))
        picks = [self.random.randrange(2 * count) for _ in range(count)]
        vector = f"<{count} x i{size}>"

        def evaluate(lane, x, y):
            xs, ys = ([bits >> size * i & (1 << size) - 1 for i in range(count)] for bits in (x, y))
            both = [function(size, *pair) % (1 << size) for pair in zip(xs, ys)] + xs
            return sum(both[pick] << size * i for i, pick in enumerate(picks))

        return cast(
            Expression(
                whole,
                f"$a = bitcast {whole} $0 to {vector}; $b = bitcast {whole} $1 to {vector};"
                f"$c = {instruction(name, vector, '$a', '$b')};"
                f"$d = shufflevector {vector} $c, {vector} $a, <{count} x i32> "
                f"<{', '.join(f'i32 {pick}' for pick in picks)}>; $r = bitcast {vector} $d to {whole}",
                [a, b],
                evaluate,
            ),
            type_,
        )

    def floating(self, type_, uniform, depth):
        """On small odd integers, so that results are finite and a zero has one sign."""
        real, integer = self.random.choice([("half", "i8"), ("float", "i16"), ("double", "i24")])
        name, function = self.random.choice(list(FLOAT_BINARY.items()))
        size, bits = width(integer), f"i{width(real)}"
        operands = [binary("or", x, constant(integer, 1)) for x in self.pair(integer, uniform, depth)]
        modify, modifier = self.random.choice(
            [(operator.neg, f"fneg {real} $a"), (abs, f"call {real} @llvm.fabs({real} $a)")]
        )

        def evaluate(lane, x, y):
            a, b = (to_float(from_float(signed(number, size), real), real) for number in (x, y))
            return from_float(function(modify(a), b), real)

        return cast(
            Expression(
                bits,
                f"$a = sitofp {integer} $0 to {real}; $b = sitofp {integer} $1 to {real};"
                f"$m = {modifier}; $c = {instruction(name, real, '$m', '$b')};"
                f"$r = bitcast {real} $c to {bits}",
                operands,
                evaluate,
            ),
            type_,
        )

    def offset(self, type_, limit, uniform, depth):
        """Of an aligned access within `limit` bytes: a variable part, a constant, and the alignment."""
        size = width(type_) // 8
        alignment = self.random.choice([a for a in (1, 2, 4, 4, 4, 8, 16) if min(size, 4) <= a <= max(size, 4)])
        fixed = self.random.randrange((limit // 2 - size) // alignment + 1) * alignment
        variable = self.random.choice(
            [constant("i32", 0), masked(self.make("i32", uniform, depth), limit // 2 - alignment)]
        )
        return variable, fixed, alignment

    def load_input(self, type_, uniform, depth):
        loaded = self.random.choice(MEMORY_TYPES)
        variable, fixed, alignment = self.offset(loaded, self.random.choice([64, INPUT_BYTES]), uniform, depth)
        return cast(
            Expression(
                loaded,
                "$a = getelementptr inbounds i8, ptr addrspace(1) %in, i32 $0;"
                f"$b = getelementptr inbounds i8, ptr addrspace(1) $a, i32 {fixed};"
                f"$r = load {loaded}, ptr addrspace(1) $b, align {alignment}",
                [variable],
                lambda lane, x: read_bytes(lane.inputs, x + fixed, loaded),
            ),
            type_,
            self.random.random() < 0.5,
        )

    def load_buffer(self, type_, uniform, depth):
        """The descriptor and both offsets are each divergent or not. Some lanes are out of range."""
        base, scalar, offset = (
            masked(self.make("i32", uniform or self.random.random() < 0.5, depth), mask) for mask in (0x700, 0xC, 0x130)
        )
        return cast(
            Expression(
                "i32",
                "$s = and i32 $1, SCALAR_OFFSET_MASK;$t = sub i32 $1, $s;$b = add i32 $0, $t;"
                "$a = getelementptr i8, ptr addrspace(1) %in, i32 $b;"
                "$d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc"
                "(ptr addrspace(1) $a, i16 0, i64 256, i32 BUFFER_FLAGS);"
                "$r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) $d, i32 $2, i32 $s, i32 0)",
                [base, scalar, offset],
                lambda lane, b, s, o: read_bytes(lane.inputs, b + s + o, "i32") if o < 256 else 0,
            ),
            type_,
        )

    def own_address(self, type_, depth):
        """Text that leaves an address in $p, its type, its operand, and where it points."""
        space = self.random.choice(list(SPACES))
        variable, fixed, alignment = self.offset(type_, LANE_BYTES, self.random.random() < 0.5, depth)
        pointer, text = f"ptr addrspace({SPACES[space]})", "$s = getelementptr i8, {0} %{1}, i32 0;"
        if self.flat and self.random.random() < 0.15:
            text = text.format(pointer, space).replace("$s", "$t") + f"$s = addrspacecast {pointer} $t to ptr;"
            pointer = "ptr"
        text = text.format(pointer, space) + (
            f"$a = getelementptr inbounds i8, {pointer} $s, i32 $0;"
            f"$p = getelementptr inbounds i8, {pointer} $a, i32 {fixed};"
        )
        return text, pointer, variable, space, fixed, alignment

    def load_own(self, type_, uniform, depth):
        if uniform:
            return self.load_input(type_, uniform, depth)
        loaded = self.random.choice(MEMORY_TYPES)
        text, pointer, variable, space, fixed, alignment = self.own_address(loaded, depth)
        return cast(
            Expression(
                loaded,
                f"{text} $r = load {loaded}, {pointer} $p, align {alignment}",
                [variable],
                lambda lane, x: read_bytes(lane.memory[space], x + fixed, loaded),
            ),
            type_,
        )

    def atomic(self, type_, uniform, depth):
        if uniform:
            return self.arithmetic(type_, uniform, depth)
        name = self.random.choice(["add", "sub", "and", "or", "xor", ".umin", ".umax"])
        text, pointer, variable, space, fixed, _ = self.own_address("i32", depth)

        def evaluate(lane, x, value):
            old = read_bytes(lane.memory[space], x + fixed, "i32")
            write_bytes(lane.memory[space], x + fixed, "i32", BINARY[name](32, old, value) % (1 << 32))
            return old

        return cast(
            Expression(
                "i32",
                f'{text} $r = atomicrmw {name.lstrip(".")} {pointer} $p, i32 $1 syncscope("agent") monotonic',
                [variable, self.make("i32", False, depth)],
                evaluate,
            ),
            type_,
        )

    def call(self, type_, uniform, depth):
        if uniform or not self.callees:
            return self.arithmetic(type_, uniform, depth)
        callee = self.random.choice(self.callees)
        arguments = "".join(f", {p.type} ${i}" for i, p in enumerate(callee.parameters))
        return cast(
            Expression(
                callee.result.type,
                f"$r = call {callee.result.type} @{callee.name}({CONTEXT}{arguments})",
                [self.make(p.type, False, 0) for p in callee.parameters],
                callee.call,
            ),
            type_,
        )

    def store(self):
        stored = self.random.choice(MEMORY_TYPES)
        text, pointer, variable, space, fixed, alignment = self.own_address(stored, 1)
        return Statement(
            f"{text} store {stored} $1, {pointer} $p, align {alignment}",
            [variable, self.make(stored, self.random.random() < 0.2)],
            lambda lane, x, value: write_bytes(lane.memory[space], x + fixed, stored, value),
        )
