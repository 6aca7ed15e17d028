"""Integer operations, and what they give."""

import dataclasses
import operator

from harness import Case, Type

BOOL = Type(1)


def truncating(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def clamp(t, value, signed):
    least = -(1 << t.bits - 1) if signed else 0
    return min(max(value, least), least + t.mask)


def divisions(t):
    def signed(a, b):
        a, b = t.signed(a), t.signed(b)
        return None if b == 0 or truncating(a, b) != clamp(t, truncating(a, b), True) else truncating(a, b)

    return {
        "udiv": lambda a, b: a // b if b else None,
        "urem": lambda a, b: a % b if b else None,
        "sdiv": signed,
        "srem": lambda a, b: None if signed(a, b) is None else a - signed(a, b) * b,
    }


def binary(name, t, expect, **options):
    return Case(f"%r = {name} {{result}} {{0}}, {{1}}", [t, t], t, expect, **options)


def intrinsic(name, operands, result, expect, extra="", **options):
    arguments = ", ".join(f"{{type[{i}]}} {{{i}}}" for i in range(len(operands)))
    return Case(f"%r = call {{result}} @llvm.{name}({arguments}{extra})", operands, result, expect, **options)


def shifts(t):
    def draw(rng):
        return [t.sample(rng), rng.randrange(t.bits)]

    yield binary("shl", t, operator.lshift, draw=draw)
    yield binary("lshr", t, operator.rshift, draw=draw)
    yield binary("ashr", t, lambda a, b: t.signed(a) >> b, draw=draw)
    yield intrinsic("ushl.sat", [t, t], t, lambda a, b: clamp(t, a << b, False), draw=draw)
    yield intrinsic("sshl.sat", [t, t], t, lambda a, b: clamp(t, t.signed(a) << b, True), draw=draw)


def by_sign(t, prefix):
    signed = prefix == "s"
    read = t.signed if signed else int
    yield intrinsic(f"{prefix}min", [t, t], t, lambda a, b: min(read(a), read(b)))
    yield intrinsic(f"{prefix}max", [t, t], t, lambda a, b: max(read(a), read(b)))
    yield intrinsic(f"{prefix}cmp", [t, t], Type(40), lambda a, b: (read(a) > read(b)) - (read(a) < read(b)))
    for name in ("lt", "le", "gt", "ge"):
        test = getattr(operator, name)
        text = f"%r = icmp {prefix}{name} {{type[0]}} {{0}}, {{1}}"
        yield Case(text, [t, t], BOOL, lambda a, b, test=test: int(test(read(a), read(b))))
    for name in ("add", "sub", "mul"):

        def exact(a, b, name=name):
            return getattr(operator, name)(read(a), read(b))

        if name != "mul":
            yield intrinsic(f"{prefix}{name}.sat", [t, t], t, lambda a, b, exact=exact: clamp(t, exact(a, b), signed))
        both = "{{{type[0]}, {bool}}}"
        call = f"%s = call {both} @llvm.{prefix}{name}.with.overflow({{type[0]}} {{0}}, {{type[0]}} {{1}})\n"
        yield Case(f"{call}%r = extractvalue {both} %s, 0", [t, t], t, exact)
        yield Case(
            f"{call}%r = extractvalue {both} %s, 1",
            [t, t],
            BOOL,
            lambda a, b, exact=exact: int(exact(a, b) != clamp(t, exact(a, b), signed)),
        )


def bit_operations(t):
    def digits(a):
        return f"{a:0{t.bits}b}"

    yield intrinsic("abs", [t], t, lambda a: abs(t.signed(a)), ", i1 false")
    yield intrinsic("ctpop", [t], t, int.bit_count)
    yield intrinsic("bitreverse", [t], t, lambda a: int(digits(a)[::-1], 2))
    for name, strip in (("ctlz", str.lstrip), ("cttz", str.rstrip)):

        def count(a, strip=strip):
            return t.bits - len(strip(digits(a), "0"))

        yield intrinsic(name, [t], t, count, ", i1 false")
        yield intrinsic(name, [t], t, lambda a, count=count: count(a) if a else None, ", i1 true")
    if t.bits % 16 == 0:
        yield intrinsic("bswap", [t], t, lambda a: int.from_bytes(a.to_bytes(t.bits // 8, "little"), "big"))
    yield intrinsic("fshl", [t, t, t], t, lambda a, b, c: (a << t.bits | b) << c % t.bits >> t.bits)
    yield intrinsic("fshr", [t, t, t], t, lambda a, b, c: (a << t.bits | b) >> c % t.bits)


def casts(t):
    for other in map(Type, (1, 8, 16, 32, 50, 64, 128)):
        if other.bits < t.bits:
            yield Case("%r = trunc {type[0]} {0} to {result}", [t], other, int)
        if other.bits > t.bits:
            yield Case("%r = zext {type[0]} {0} to {result}", [t], other, int)
            yield Case("%r = sext {type[0]} {0} to {result}", [t], other, t.signed)


def narrowed_divisions(t, rng):
    """Known bits choose another method, so the operands are extended from narrower ones."""
    for name, expect in divisions(t).items():
        for bits in (b for b in (8, 16, 21, 22, 31, 32, 33, 64) if b < t.bits):
            for extension in ("zext", "sext"):
                part = Type(bits)
                widen = int if extension == "zext" else lambda a, part=part: part.signed(a) & t.mask
                text = "".join(f"%x{i} = {extension} {{type[0]}} {{{i}}} to {{result}}\n" for i in (0, 1))
                text += f"%r = {name} {{result}} %x0, %x1"
                case = Case(text, [part, part], t, lambda a, b, e=expect, w=widen: e(w(a), w(b)))
                yield case
                yield dataclasses.replace(case, constants={1: part.sample(rng) or 7})


def constant_divisions(t, rng):
    for divisor in {d & t.mask for d in (1, 2, 3, 7, 14, 16, 255, -1, -4, -7, 1 << t.bits - 1, t.sample(rng))} - {0}:
        for name, expect in divisions(t).items():
            yield binary(name, t, expect, constants={1: divisor})
            if name.endswith("div"):
                step = t.signed(divisor) if name == "sdiv" else divisor

                def multiple(rng, step=step, read=t.signed if name == "sdiv" else int):
                    return [truncating(read(t.sample(rng)), step) * step & t.mask, 0]

                yield binary(f"{name} exact", t, expect, constants={1: divisor}, draw=multiple)


def reductions(t):
    whole = Type(4 * t.bits)
    for name, combine in (("add", sum), ("umax", max), ("smin", lambda parts: min(map(t.signed, parts)))):
        text = f"%v = bitcast {whole.name} {{0}} to <4 x {t.name}>\n"
        text += f"%r = call {t.name} @llvm.vector.reduce.{name}(<4 x {t.name}> %v)"
        yield Case(text, [whole], t, lambda a, c=combine: c([a >> t.bits * i & t.mask for i in range(4)]))


def elementwise(t):
    for name in ("add", "sub", "mul", "and_", "or_", "xor"):
        yield binary(name.rstrip("_"), t, getattr(operator, name))
    yield binary("or disjoint", t, lambda a, b: None if a & b else a | b)
    for name, expect in divisions(t).items():
        yield binary(name, t, expect)
    for name in ("eq", "ne"):
        yield Case(f"%r = icmp {name} {{type[0]}} {{0}}, {{1}}", [t, t], BOOL, getattr(operator, name))
    yield Case("%r = select {type[0]} {0}, {result} {1}, {result} {2}", [BOOL, t, t], t, lambda c, a, b: a if c else b)
    for family in (shifts(t), by_sign(t, "u"), by_sign(t, "s"), bit_operations(t), casts(t)):
        yield from family


def with_constant(case, rng):
    last = len(case.operands) - 1
    return dataclasses.replace(case, constants={last: case.sample(rng)[0][last]})


def cases(bits, lanes, rng):
    t = Type(bits)
    variable = [dataclasses.replace(case, lanes=lanes) for case in elementwise(t)]
    yield from variable
    yield from (with_constant(case, rng) for case in variable if len(case.operands) > 1 and "disjoint" not in case.text)
    if lanes == 1:
        yield from reductions(t)
        yield from narrowed_divisions(t, rng)
        if bits > 1:
            yield from constant_divisions(t, rng)
