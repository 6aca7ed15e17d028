"""Calls of the llvm.amdgcn intrinsics. They mean what their instructions do, so llc's code gives the answers."""

from dataclasses import dataclass

from floats import FORMATS
from harness import Case, Type

I1, I16, I32, I64 = map(Type, (1, 16, 32, 64))
HALF, FLOAT, DOUBLE = (FORMATS[name] for name in ("half", "float", "double"))


@dataclass(frozen=True)
class Vector(Type):
    element: Type

    @property
    def name(self):
        return f"<{self.bits // self.element.bits} x {self.element.name}>"

    def sample(self, rng):
        return sum(self.element.sample(rng) << shift for shift in range(0, self.bits, self.element.bits))


def vector(count, element):
    return Vector(count * element.bits, element)


def call(name, result, *arguments, **options):
    """An argument is a type, or the text of a constant."""
    operands, texts = [], []
    for argument in arguments:
        texts.append(argument if isinstance(argument, str) else f"{argument.name} {{{len(operands)}}}")
        operands += [] if isinstance(argument, str) else [argument]
    text = f"%r = call {result.name} @llvm.amdgcn.{name}({', '.join(texts)})"
    return Case(text, operands, result, lambda *_: 0, **options)


def floating():
    for t in (HALF, FLOAT, DOUBLE):
        names = ["rcp", "rsq", "sqrt", "fract", "frexp.mant"] + ["exp2", "log", "sin", "cos"] * (t != DOUBLE)
        yield from (call(name, t, t) for name in names)
        yield call("frexp.exp", I16 if t == HALF else I32, t)
        yield call("class", I1, t, I32)
        yield call("div.fixup", t, t, t, t)
    for t in (FLOAT, DOUBLE):
        yield call("div.fmas", t, t, t, t, I1)
        yield call("rsq.clamp", t, t)
        for first in ("true", "false"):
            both = f"{{{{{t.name}, i1}}}}"
            text = f"%s = call {both} @llvm.amdgcn.div.scale({t.name} {{0}}, {t.name} {{1}}, i1 {first})\n"
            yield Case(f"{text}%r = extractvalue {both} %s, 0", [t, t], t, lambda *_: 0)
            yield Case(f"{text}%r = extractvalue {both} %s, 1", [t, t], I1, lambda *_: 0)
    for name in ("fmed3", "fma.legacy", "cubeid", "cubema", "cubesc", "cubetc"):
        yield call(name, FLOAT, FLOAT, FLOAT, FLOAT)
    yield call("fmed3", HALF, HALF, HALF, HALF)
    yield call("fmul.legacy", FLOAT, FLOAT, FLOAT)
    yield call("fdiv.fast", FLOAT, FLOAT, FLOAT)
    yield call("trig.preop", DOUBLE, DOUBLE, I32)


def alu():
    yield from floating()
    halves, shorts = vector(2, HALF), vector(2, I16)
    yield call("cvt.pkrtz", halves, FLOAT, FLOAT)
    for sign in "iu":
        yield call(f"cvt.pknorm.{sign}16", shorts, FLOAT, FLOAT)
        yield call(f"cvt.pk.{sign}16", shorts, I32, I32)
        yield call(f"mul.{sign}24", I64, I32, I32)
        yield call(f"mulhi.{sign}24", I32, I32, I32)
    yield call("cvt.pk.u8.f32", I32, FLOAT, I32, I32)
    yield call("cvt.off.f32.i4", FLOAT, I32)
    yield call("sffbh", I32, I32)
    for name in ("alignbyte", "perm", "lerp", "sad.u8", "sad.hi.u8", "sad.u16", "msad.u8", "ubfe", "sbfe"):
        yield call(name, I32, I32, I32, I32)
    yield call("qsad.pk.u16.u8", I64, I64, I32, I64)
    yield call("mqsad.u32.u8", vector(4, I32), I64, I32, vector(4, I32))
    yield call("fdot2.f16.f16", HALF, halves, halves, HALF)
    for clamp in ("i1 false", "i1 true"):
        yield call("fdot2", FLOAT, halves, halves, FLOAT, clamp)
        yield from (call(name, I32, I32, I32, I32, clamp) for name in ("udot4", "udot8", "sdot4", "sdot8"))
        yield call("sudot4", I32, "i1 true", I32, "i1 false", I32, I32, clamp)
        yield call("sudot8", I32, "i1 false", I32, "i1 true", I32, I32, clamp)


def matrices(wave):
    def product(name, factor, accumulator, arguments):
        """The halves of a wave must hold the same factors."""
        row = 0x3C00_4100_B800_4400 * ((1 << 256) // (2**64 - 1)) & factor.mask
        return call(f"wmma.{name}", accumulator, *arguments, draw=lambda rng: [row, row >> 16, accumulator.sample(rng)])

    halves, sums = vector(16, HALF), vector(256 // wave, FLOAT)
    yield product("f32.16x16x16.f16", halves, sums, [halves, halves, sums])
    sums = vector(512 // wave, HALF)
    yield product("f16.16x16x16.f16.tied", halves, sums, [halves, halves, sums, "i1 true"])
    bytes_, sums = vector(4, I32), vector(256 // wave, I32)
    yield product("i32.16x16x16.iu8", bytes_, sums, ["i1 true", bytes_, "i1 false", bytes_, sums, "i1 true"])


def cross_lane(wave):
    mask = Type(wave)
    yield call("ballot", mask, I1)
    yield call("icmp", mask, I16, I16, "i32 38")
    yield call("fcmp", mask, FLOAT, FLOAT, "i32 12")
    yield call("inverse.ballot", I1, mask)
    yield call("mbcnt.lo", I32, I32, I32)
    yield call("mbcnt.hi", I32, I32, I32)
    for t in (I16, I32, DOUBLE, vector(3, I32)):
        yield call("readfirstlane", t, t)
        yield call("readlane", t, t, "i32 19")
        yield call("writelane", t, t, "i32 7", t)
        yield call("permlane16", t, t, t, "i32 305419896", I32, "i1 false", "i1 false")
        yield call("permlanex16", t, t, t, I32, "i32 305419896", "i1 true", "i1 false")
    for t in (I32, I64):
        yield call("update.dpp", t, t, t, "i32 274", "i32 11", "i32 13", "i1 false")
        yield call("update.dpp", t, t, t, "i32 259", "i32 15", "i32 15", "i1 true")
        yield call("mov.dpp", t, t, "i32 27", "i32 15", "i32 15", "i1 true")
        yield call("mov.dpp8", t, t, "i32 342391")
        for name in ("umin", "min", "umax", "max", "add", "sub", "and", "or", "xor"):
            yield call(f"wave.reduce.{name}", t, t, "i32 0")
    if wave == 64:
        yield call("permlane64", I32, I32)
    yield call("ds.swizzle", I32, I32, "i32 4127")
    yield call("ds.bpermute", I32, I32, I32)
    yield call("ds.permute", I32, I32, I32)
