"""Generic intrinsics that few front ends emit, and what they give."""

import functools
import math
import operator
from fractions import Fraction

from floats import FORMATS, Float, exactly, fma
from harness import Case, Type
from integers import clamp, intrinsic

HALF, BFLOAT, FLOAT, DOUBLE = (FORMATS[name] for name in ("half", "bfloat", "float", "double"))
# By LLVM's name: the value of FLT_ROUNDS, and whether a number of that sign is rounded away from zero.
DIRECTIONS = {"towardzero": (0, ()), "upward": (2, (1,)), "downward": (3, (-1,))}


class Quad(Type):
    name = "fp128"


QUAD, QUAD_SIGN = Quad(128), 1 << 127


def fixed_point(t, prefix, scale):
    signed = prefix == "s"
    read = t.signed if signed else int
    exact = {
        "mul": lambda a, b: read(a) * read(b) >> scale,
        "div": lambda a, b: (read(a) << scale) // read(b) if b else None,
    }
    for name, compute in exact.items():

        def saturated(a, b, compute=compute):
            return None if compute(a, b) is None else clamp(t, compute(a, b), signed)

        def unsaturated(a, b, compute=compute, saturated=saturated):
            return compute(a, b) if compute(a, b) == saturated(a, b) else None

        yield intrinsic(f"{prefix}{name}.fix", [t, t], t, unsaturated, f", i32 {scale}")
        yield intrinsic(f"{prefix}{name}.fix.sat", [t, t], t, saturated, f", i32 {scale}")


def integer_cases():
    for t, scale in ((Type(8), 7), (Type(24), 0), (Type(32), 16), (Type(40), 9)):
        yield from fixed_point(t, "s", scale)
        yield from fixed_point(t, "u", scale)
        yield intrinsic(
            "clmul", [t, t], t, lambda a, b: functools.reduce(operator.xor, (a * (b & 1 << i) for i in range(64)))
        )


def rounded(kind, value, direction):
    """Searches the format's magnitudes, whose bits are in the order of their values."""
    if isinstance(value, float) and not (math.isfinite(value) and value):
        return kind.round(value)
    below, above = 0, kind.infinity
    while above - below > 1:
        middle = (below + above) // 2
        below, above = (middle, above) if Fraction(kind.value(middle)) <= abs(value) else (below, middle)
    is_away = Fraction(kind.value(below)) != abs(value) and (1 if value > 0 else -1) in DIRECTIONS[direction][1]
    return (above if is_away else below) | kind.sign * (value < 0)


def constrained(name, operands, result, direction, compute):
    """The mode is set for this operation alone, so that it is wrong if it moves, or reuses an earlier result."""

    def expect(*bits):
        exact = compute(*(t.value(b) if isinstance(t, Float) else t.signed(b) for t, b in zip(operands, bits)))
        return None if exact == 0 else rounded(result, exact, direction)

    extra = ', metadata !"round.dynamic", metadata !"fpexcept.strict"'
    case = intrinsic(f"experimental.constrained.{name}", operands, result, expect, extra)
    nearest = case.text.replace("%r", "%nearest")
    mode = "call void @llvm.set.rounding(i32 {})"
    case.text = "\n".join([nearest, mode.format(DIRECTIONS[direction][0]), case.text, mode.format(1)])
    return case


def directed_cases(direction):
    for wide, narrow in ((FLOAT, HALF), (FLOAT, BFLOAT), (DOUBLE, FLOAT), (DOUBLE, HALF)):

        def expect(a, wide=wide, narrow=narrow):
            return rounded(narrow, wide.value(a), direction)

        yield intrinsic("fptrunc.round", [wide], narrow, expect, f', metadata !"round.{direction}"')
        if narrow != BFLOAT:
            yield constrained("fptrunc", [wide], narrow, direction, lambda a: a)
    for kind in (HALF, FLOAT, DOUBLE):
        for name in ("add", "sub", "mul"):
            yield constrained(f"f{name}", [kind, kind], kind, direction, exactly(getattr(operator, name)))
        yield constrained("fma", [kind] * 3, kind, direction, fma)
        yield constrained("sitofp", [Type(32)], kind, direction, lambda a: a)
    constant = constrained("fadd", [FLOAT, FLOAT], FLOAT, direction, exactly(operator.add))
    constant.constants = {0: FLOAT.round(1), 1: FLOAT.round(1e-20)}
    yield constant


def float_cases():
    for direction in DIRECTIONS:
        yield from directed_cases(direction)
    for kind in (HALF, FLOAT, DOUBLE):
        both = "{{{result}, {result}}}"
        for part in (0, 1):
            text = f"%s = call {both} @llvm.modf({{result}} {{0}})\n%r = extractvalue {both} %s, {part}"
            yield Case(text, [kind], kind, lambda a, kind=kind, part=part: kind.round(math.modf(kind.value(a))[part]))
    yield Case("%r = fneg fp128 {0}", [QUAD], QUAD, lambda a: a ^ QUAD_SIGN)
    yield intrinsic("fabs", [QUAD], QUAD, lambda a: a & ~QUAD_SIGN)
    yield intrinsic("copysign", [QUAD, QUAD], QUAD, lambda a, b: a & ~QUAD_SIGN | b & QUAD_SIGN)
    for part, name in enumerate(("sin", "cos")):
        text = "%s = call {{float, float}} @llvm.sincos(float {0})\n"
        text += f"%both = extractvalue {{{{float, float}}}} %s, {part}\n%alone = call float @llvm.{name}(float {{0}})\n"
        yield Case(text + "%r = fcmp ueq float %both, %alone", [FLOAT], Type(1), lambda a: 1)
    for kind in (FLOAT, DOUBLE):
        yield intrinsic("convert.from.fp16", [Type(16)], kind, lambda a, kind=kind: kind.round(HALF.value(a)))
        text = f"%h = call i16 @llvm.convert.to.fp16({kind.name} {{0}})\n%r = bitcast i16 %h to half"
        yield Case(text, [kind], HALF, lambda a, kind=kind: HALF.round(kind.value(a)))


def on_vectors(t, call, lanes, compute):
    """`call` may read %a and %b, of four elements, and the mask %m. `compute` takes them as lists."""
    whole, vector = Type(4 * t.bits), f"<4 x {t.name}>"
    result = f"<{lanes} x {t.name}>" if lanes > 1 else t.name
    text = f"%a = bitcast {whole.name} {{0}} to {vector}\n%b = bitcast {whole.name} {{1}} to {vector}\n"
    text += "%m = bitcast i4 {2} to <4 x i1>\n"
    text += call.replace("V", vector).replace("R", result).replace("T", t.name)
    text += f"\n%r = bitcast {result} %v to {{result}}"

    def expect(a, b, mask):
        a, b = ([bits >> t.bits * i & t.mask for i in range(4)] for bits in (a, b))
        elements = compute(a, b, [mask >> i & 1 for i in range(4)])
        return sum((element & t.mask) << t.bits * i for i, element in enumerate(elements))

    return Case(text, [whole, whole, Type(4)], Type(lanes * t.bits), expect)


def vector_cases(t):
    def chosen(a, mask):
        return [element for element, bit in zip(a, mask) if bit]

    tail = "%h = call <2 x T> @llvm.vector.extract(V %b, i64 2)\n"
    odd = "%s = call {{R, R}} @llvm.vector.deinterleave2(V %a)\n%v = extractvalue {{R, R}} %s, 1"
    active = "%x = extractelement V %a, i32 0\n%y = extractelement V %b, i32 0\n"
    active += "%k = call <4 x i1> @llvm.get.active.lane.mask(T %x, T %y)\n%v = zext <4 x i1> %k to V"
    rows = [
        ("%v = call R @llvm.vector.reverse(V %a)", 4, lambda a, b, m: a[::-1]),
        ("%v = call R @llvm.vector.splice.left(V %a, V %b, i32 1)", 4, lambda a, b, m: a[1:] + b[:1]),
        ("%v = call R @llvm.vector.splice.right(V %a, V %b, i32 1)", 4, lambda a, b, m: a[3:] + b[:3]),
        (tail + "%v = call R @llvm.vector.insert(V %a, <2 x T> %h, i64 0)", 4, lambda a, b, m: b[2:] + a[2:]),
        (tail + "%v = call R @llvm.vector.insert(V %a, <2 x T> %h, i64 2)", 4, lambda a, b, m: a[:2] + b[2:]),
        ("%v = call R @llvm.vector.interleave3(V %a, V %b, V %a)", 12, lambda a, b, m: sum(zip(a, b, a), ())),
        (odd, 2, lambda a, b, m: a[1::2]),
        ("%v = call R @llvm.stepvector()", 4, lambda a, b, m: range(4)),
        (active, 4, lambda a, b, m: [a[0] + i < b[0] for i in range(4)]),
        ("%v = call R @llvm.experimental.cttz.elts(<4 x i1> %m, i1 false)", 1, lambda a, b, m: [(m + [1]).index(1)]),
        (
            "%v = call R @llvm.experimental.vector.extract.last.active(V %a, <4 x i1> %m, T 7)",
            1,
            lambda a, b, m: ([7] + chosen(a, m))[-1:],
        ),
        (
            "%v = call R @llvm.experimental.vector.compress(V %a, <4 x i1> %m, V %b)",
            4,
            lambda a, b, m: chosen(a, m) + b[sum(m):],
        ),
        (
            tail + "%s = call <2 x T> @llvm.vector.partial.reduce.add(<2 x T> %h, V %a)\n"
            "%v = call R @llvm.vector.reduce.add(<2 x T> %s)",
            1,
            lambda a, b, m: [sum(a + b[2:])],
        ),
    ]
    return [on_vectors(t, *row) for row in rows]


GROUPS = {
    "fixed-point": integer_cases,
    "rounding": float_cases,
    "rearranging": lambda: vector_cases(Type(8)) + vector_cases(Type(64)),
}
