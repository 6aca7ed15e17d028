"""Floating-point operations and conversions, and what they give. Exact results are fractions, rounded once."""

import dataclasses
import math
import operator
from dataclasses import dataclass
from fractions import Fraction

from harness import Case, Type
from integers import BOOL, clamp, intrinsic


@dataclass(frozen=True)
class Float(Type):
    spelling: str
    precision: int
    flushes: bool = False

    @property
    def name(self):
        return self.spelling

    @property
    def sign(self):
        return 1 << self.bits - 1

    @property
    def least_normal(self):
        return 1 << self.precision - 1

    @property
    def infinity(self):
        return self.sign - self.least_normal

    @property
    def least_exponent(self):
        """Of the last place of a denormal."""
        return 3 - self.precision - (1 << self.bits - self.precision - 1)

    def literal(self, bits):
        return f"bitcast (i{self.bits} {bits} to {self.name})"

    def value(self, bits):
        """As a Python float, which holds every format exactly."""
        field, fraction = divmod(bits & ~self.sign, self.least_normal)
        if bits & self.infinity == self.infinity:
            return math.copysign(math.nan if fraction else math.inf, self.signed(bits))
        size = math.ldexp(fraction + self.least_normal * (field > 0), self.least_exponent + max(field - 1, 0))
        return -size if bits & self.sign else size

    def round(self, value):
        """To the nearest, ties to even."""
        if isinstance(value, float) and not (math.isfinite(value) and value):
            magnitude = self.infinity + self.least_normal // 2 * math.isnan(value) if value else 0
            return magnitude | self.sign * (math.copysign(1, value) < 0)
        size = abs(Fraction(value))
        if size == 0:
            return 0
        power = size.numerator.bit_length() - size.denominator.bit_length()
        power -= size < Fraction(2) ** power
        last = max(power - self.precision + 1, self.least_exponent)
        magnitude = (last - self.least_exponent) * self.least_normal + round(size / Fraction(2) ** last)
        if self.flushes and magnitude < self.least_normal:
            magnitude = 0
        return min(magnitude, self.infinity) | self.sign * (value < 0)

    def sample(self, rng):
        edges = [0, 1, self.least_normal - 1, self.least_normal, self.infinity - 1, self.infinity, self.round(math.nan)]
        moderate = self.round(math.ldexp(rng.random(), rng.randint(-4, 8)))
        near_tie = self.round(rng.randint(1, 9) / 2) + rng.randint(-1, 1)
        large = self.round(math.ldexp(rng.random(), rng.randint(8, 130)))
        magnitude = rng.choice([rng.choice(edges), moderate, moderate, near_tie, large, rng.randrange(self.infinity)])
        if self.flushes and magnitude < self.least_normal:
            magnitude = 0
        return magnitude | self.sign * (rng.random() < 0.3)

    def agrees(self, got, expected, ulps):
        if math.isnan(self.value(got)) or math.isnan(self.value(expected)):
            return math.isnan(self.value(got)) and math.isnan(self.value(expected))
        if ulps and not (got | expected) & ~self.sign:
            return True
        return abs(got - expected) <= ulps


FORMATS = {
    "half": Float(16, "half", 11),
    "bfloat": Float(16, "bfloat", 8),
    "float": Float(32, "float", 24),
    "double": Float(64, "double", 53),
    "flushed": Float(32, "float", 24, flushes=True),
}


def exactly(operation):
    """Python's own arithmetic is right for zeros, infinities and NaNs, and fractions are for the rest."""

    def compute(*values):
        if all(map(math.isfinite, values)) and (exact := operation(*map(Fraction, values))):
            return exact
        return operation(*values)

    return compute


def divide(a, b):
    if b == 0:
        return math.nan if a == 0 or math.isnan(a) else math.copysign(math.inf, a) * math.copysign(1, b)
    return exactly(operator.truediv)(a, b)


def fma(a, b, c):
    return c if math.isinf(c) and math.isfinite(a) and math.isfinite(b) else exactly(lambda a, b, c: a * b + c)(a, b, c)


def root(a):
    if a <= 0 or not math.isfinite(a):
        return math.nan if a < 0 else a
    return Fraction(math.isqrt(int(Fraction(a) * 4**700)), 2**700)


def remainder(a, b):
    return math.nan if b == 0 or math.isinf(a) else math.fmod(a, b)


def rounding(to_integer):
    return lambda a: math.copysign(to_integer(a), a) if math.isfinite(a) else a


def away_from_zero(a):
    return math.floor(abs(Fraction(a)) + Fraction(1, 2))


def power_of(base):
    return lambda a: math.inf if a > 200 else base**a


def logarithm(function):
    return lambda a: math.nan if a < 0 else -math.inf if a == 0 else function(a)


def ordered(choose):
    return lambda a, b: choose(a, b, key=lambda value: (value, math.copysign(1, value)))


def ignoring_nan(choose):
    return lambda a, b: b if math.isnan(a) else a if math.isnan(b) else ordered(choose)(a, b)


def propagating_nan(choose):
    return lambda a, b: math.nan if math.isnan(a) or math.isnan(b) else ordered(choose)(a, b)


def on_bits(t, function):
    def expect(*operands):
        result = function(*map(t.value, operands))
        return None if result is None else t.round(result)

    return expect


def call(name, t, count, function, **options):
    return intrinsic(name, [t] * count, t, on_bits(t, function), **options)


def binary(name, t, function, suffix="", **options):
    return Case(f"%r = {name} {{result}} {{0}}, {{1}}{suffix}", [t, t], t, on_bits(t, function), **options)


def exact_operations(t):
    for name in ("add", "sub", "mul"):
        yield binary(f"f{name}", t, exactly(getattr(operator, name)))
    yield binary("fdiv", t, divide)
    for divisor in (0.25, 3.0):
        yield binary("fdiv", t, divide, constants={1: t.round(divisor)})
    yield binary("fdiv", t, divide, constants={0: t.round(-3.0)})
    yield binary("frem", t, remainder)
    yield Case("%r = fneg {result} {0}", [t], t, lambda a: a ^ t.sign)
    yield call("fma", t, 3, fma, ulps=t.name == "bfloat")
    yield call("sqrt", t, 1, root)
    yield call("fabs", t, 1, abs)
    yield call("canonicalize", t, 1, float)
    yield call("copysign", t, 2, math.copysign)
    yield call("copysign", t, 2, math.copysign, constants={1: t.round(-1.0)})
    for name, choose in (("min", min), ("max", max)):
        yield call(f"{name}num", t, 2, ignoring_nan(choose))
        yield call(f"{name}imum", t, 2, propagating_nan(choose))
    signalling = t.infinity + 1
    yield call("minimumnum", t, 2, ignoring_nan(min), draw=lambda rng: rng.sample([signalling, t.sample(rng)], 2))
    roundings = {"trunc": math.trunc, "floor": math.floor, "ceil": math.ceil, "rint": round, "round": away_from_zero}
    for name, to_integer in roundings.items():
        yield call(name, t, 1, rounding(to_integer))


def approximations(t):
    """Distances from the correctly rounded result, so half an ulp more than from the true one."""
    if t.name == "double":
        return
    yield binary("fdiv", t, divide, ", !fpmath !0", ulps=3)
    yield binary("fdiv", t, divide, ", !fpmath !0", ulps=1, constants={0: t.round(-1.0)})
    yield Case("%r = call {result} @llvm.sqrt({result} {0}), !fpmath !0", [t], t, on_bits(t, root), ulps=1)
    for suffix, base, log in (("", math.e, math.log), ("2", 2.0, math.log2), ("10", 10.0, math.log10)):
        yield call(f"exp{suffix}", t, 1, power_of(base), ulps=2)
        yield call(f"log{suffix}", t, 1, logarithm(log), ulps=3)
        # The product with the base's logarithm is rounded, and its error grows with it.
        text = f"%r = call afn {{result}} @llvm.exp{suffix}({{result}} {{0}})"
        yield Case(text, [t], t, on_bits(t, power_of(base)), ulps=256 if t.name == "float" else 2)
        yield Case(text.replace(".exp", ".log"), [t], t, on_bits(t, logarithm(log)), ulps=3)


def with_integers(t, lanes):
    int32 = Type(32)

    def scale(a, exponent):
        factor = Fraction(2) ** min(max(int32.signed(exponent), -3000), 3000)
        return t.round(Fraction(t.value(a)) * factor) if math.isfinite(t.value(a)) and t.value(a) else a

    yield intrinsic("ldexp", [t, int32], t, scale)

    def small_power(rng):
        return [t.round(rng.choice([-2, 0.5, 1, 2])), rng.randint(-9, 9) & int32.mask]

    power = intrinsic("powi", [t, int32], t, lambda a, n: t.round(t.value(a) ** int32.signed(n)), draw=small_power)
    yield dataclasses.replace(power, text=power.text.replace("{type[1]} {1}", "i32 5"), constants={1: 5})
    if lanes == 1:
        yield power
    both = "{{{type[0]}, {result}}}"
    text = f"%s = call {both} @llvm.frexp({{type[0]}} {{0}})\n%r = extractvalue {both} %s, 1"
    yield Case(text, [t], int32, lambda a: math.frexp(t.value(a))[1] if math.isfinite(t.value(a)) else None)
    yield intrinsic("is.fpclass", [t], BOOL, lambda a: 0 < a < t.least_normal or math.isnan(t.value(a)), ", i32 131")
    for name in ("lt", "le", "gt", "ge", "eq", "ne"):
        for prefix in "ou":

            def expect(a, b, test=getattr(operator, name), unordered=prefix == "u"):
                a, b = t.value(a), t.value(b)
                return unordered if math.isnan(a) or math.isnan(b) else test(a, b)

            yield Case(f"%r = fcmp {prefix}{name} {{type[0]}} {{0}}, {{1}}", [t, t], BOOL, expect)


def near_ties(source, goal):
    """Draws an integer that is one off halfway between two of the goal's, where rounding twice goes wrong."""

    def draw(rng):
        tie = (rng.getrandbits(goal.precision) | goal.least_normal) * 2 + 1
        value = (tie << rng.randint(0, max(source.bits - goal.precision - 1, 0))) + rng.randint(-1, 1)
        return [rng.choice([value, -value, source.sample(rng)]) & source.mask]

    return draw


def integer_conversions(t, integer, signed):
    letter, read = ("s", integer.signed) if signed else ("u", int)

    def saturate(a):
        value = t.value(a)
        return 0 if math.isnan(value) else clamp(integer, int(min(max(value, -1e99), 1e99)), signed)

    def truncate(a):
        return saturate(a) if math.isfinite(t.value(a)) and saturate(a) == int(t.value(a)) else None

    text = f"%r = {letter}itofp {{type[0]}} {{0}} to {{result}}"
    yield Case(text, [integer], t, lambda a: t.round(read(a)), draw=near_ties(integer, t))
    yield Case(f"%r = fpto{letter}i {{type[0]}} {{0}} to {{result}}", [t], integer, truncate)
    yield intrinsic(f"fpto{letter}i.sat", [t], integer, saturate)


def conversions(t):
    for bits in (1, 8, 16, 32, 50, 64, 128):
        for signed in (False, True):
            yield from integer_conversions(t, Type(bits), signed)
    for other in FORMATS.values():
        if other.bits == t.bits or other.flushes or t.flushes:
            continue

        def draw(rng, other=other):
            below = min(other.sample(rng) & ~other.sign, other.infinity - 2)
            tie = t.round((other.value(below) + other.value(below + 1)) / 2)
            return [tie + rng.randint(-1, 1) if other.bits < t.bits and rng.random() < 0.5 else t.sample(rng)]

        text = f"%r = {'fptrunc' if other.bits < t.bits else 'fpext'} {{type[0]}} {{0}} to {{result}}"
        yield Case(text, [t], other, lambda a, other=other: other.round(t.value(a)), draw=draw)


def cases(t, lanes):
    for family in (exact_operations(t), approximations(t), with_integers(t, lanes), conversions(t)):
        yield from (dataclasses.replace(case, lanes=lanes) for case in family)
