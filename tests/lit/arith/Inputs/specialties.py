"""Calls of the llvm.amdgcn intrinsics that gfx11 lacks, in groups that a processor has whole or not at all."""

from floats import FORMATS
from harness import Case
from intrinsics import DOUBLE, FLOAT, HALF, I16, I32, I64, call, vector

BFLOAT = FORMATS["bfloat"]
FP8S = ("fp8", "bf8")
FP8_PAIRS = [f"{a}.{b}" for a in FP8S for b in FP8S]
BOOLEANS = ("i1 false", "i1 true")
BYTES = [f"i32 {n}" for n in range(4)]


def mfma(factor, element, *forms):
    """A form is the name and the elements of a lane's result. Each is tried plain, and with its lanes rearranged."""
    for name, count in forms:
        sums = vector(count, element) if count > 1 else element
        yield call(f"mfma.{name}", sums, factor, factor, sums, "i32 0", "i32 0", "i32 0")
        if "x1f32" in name:
            yield call(f"mfma.{name}", sums, factor, factor, sums, "i32 1", "i32 1", "i32 3")


def smfmac(factor, element, suffix, depth):
    kind = "i32" if element is I32 else "f32"
    dense = vector(2 * factor.bits // factor.element.bits, factor.element)
    for shape, count in ((f"16x16x{2 * depth}", 4), (f"32x32x{depth}", 16)):
        sums = vector(count, element)
        yield call(f"smfmac.{kind}.{shape}.{suffix}", sums, factor, dense, sums, I32, "i32 0", "i32 1")


def keeping_operands(case):
    """For an instruction whose result llc lets overlap its sources, which the emulator refuses."""
    operands = ", ".join(f"{{type[{i}]}} {{{i}}}" for i in range(len(case.operands)))
    case.text += f'\ncall void asm sideeffect "", "v,v,v,v"({operands}, {{result}} %r)'
    return case


def third_byte(case):
    """For an intrinsic of which llc loses the old value, and with it the other bytes."""
    case.text = case.text.replace("%r =", "%all =") + "\n%r = and i32 %all, u0xff0000"
    return case


def dots(_wave):
    shorts = vector(2, I16)
    for clamp in BOOLEANS:
        yield from (call(name, I32, shorts, shorts, I32, clamp) for name in ("sdot2", "udot2"))
        yield from (call(name, I32, I32, I32, I32, clamp) for name in ("sdot4", "udot4", "sdot8", "udot8"))


def cdna(_wave):
    yield from mfma(FLOAT, FLOAT, ("f32.32x32x1f32", 32), ("f32.16x16x1f32", 16), ("f32.4x4x1f32", 4))
    yield from mfma(FLOAT, FLOAT, ("f32.32x32x2f32", 16), ("f32.16x16x4f32", 4))
    yield from mfma(vector(4, HALF), FLOAT, ("f32.32x32x4f16", 32), ("f32.16x16x4f16", 16), ("f32.4x4x4f16", 4))
    yield from mfma(vector(4, HALF), FLOAT, ("f32.32x32x8f16", 16), ("f32.16x16x16f16", 4))
    yield from mfma(I32, I32, ("i32.32x32x4i8", 32), ("i32.16x16x4i8", 16), ("i32.4x4x4i8", 4))
    for control in (0x130, 0x13C, 0x142, 0x143):
        yield call("update.dpp", I32, I32, I32, f"i32 {control}", "i32 10", "i32 15", "i1 false")


def cdna1(_wave):
    yield from mfma(I32, I32, ("i32.32x32x8i8", 16), ("i32.16x16x16i8", 4))
    yield from mfma(vector(2, I16), FLOAT, ("f32.32x32x2bf16", 32), ("f32.16x16x2bf16", 16), ("f32.4x4x2bf16", 4))
    yield from mfma(vector(2, I16), FLOAT, ("f32.32x32x4bf16", 16), ("f32.16x16x8bf16", 4))


def cdna2(_wave):
    for shape, count in (("32x32x4", 32), ("16x16x4", 16), ("4x4x4", 4), ("32x32x8", 16), ("16x16x16", 4)):
        yield from mfma(vector(4, I16), FLOAT, (f"f32.{shape}bf16.1k", count))
    yield from mfma(DOUBLE, DOUBLE, ("f64.16x16x4f64", 4), ("f64.4x4x4f64", 1))


def cdna3(_wave):
    yield from mfma(I64, I32, ("i32.16x16x32.i8", 4), ("i32.32x32x16.i8", 16))
    yield call("mfma.f64.4x4x4f64", DOUBLE, DOUBLE, DOUBLE, DOUBLE, "i32 0", "i32 0", "i32 5")
    yield from smfmac(vector(4, HALF), FLOAT, "f16", 16)
    yield from smfmac(vector(4, I16), FLOAT, "bf16", 16)
    yield from smfmac(vector(2, I32), I32, "i8", 32)
    for pair in FP8_PAIRS:
        yield from mfma(I64, FLOAT, (f"f32.16x16x32.{pair}", 4), (f"f32.32x32x16.{pair}", 16))
        yield from smfmac(vector(2, I32), FLOAT, pair, 32)


def xf32(_wave):
    yield from mfma(vector(2, FLOAT), FLOAT, ("f32.16x16x8.xf32", 4), ("f32.32x32x4.xf32", 16))


def cdna4(_wave):
    for factor, suffix in ((vector(8, HALF), "f16"), (vector(8, BFLOAT), "bf16")):
        yield from mfma(factor, FLOAT, (f"f32.16x16x32.{suffix}", 4), (f"f32.32x32x16.{suffix}", 16))
        yield from smfmac(factor, FLOAT, suffix, 32)
    yield from mfma(vector(4, I32), I32, ("i32.16x16x64.i8", 4), ("i32.32x32x32.i8", 16))
    yield from smfmac(vector(4, I32), I32, "i8", 64)
    yield from (case for pair in FP8_PAIRS for case in smfmac(vector(4, I32), FLOAT, pair, 64))
    for shape, sums in (("16x16x128", vector(4, FLOAT)), ("32x32x64", vector(16, FLOAT))):
        for a, b, formats in ((4, 6, (4, 2)), (6, 4, (3, 4)), (8, 8, (0, 1))):
            start = [vector(a, I32), vector(b, I32), sums, *(f"i32 {n}" for n in formats)]
            for scales in ((I32, I32), ("i32 32512", "i32 8323072"), ("i32 0", "i32 0")):
                yield call(f"mfma.scale.f32.{shape}.f8f6f4", sums, *start, "i32 1", scales[0], "i32 2", scales[1])
    for rows in (16, 32):
        swap = f"%s = call {{{{i32, i32}}}} @llvm.amdgcn.permlane{rows}.swap(i32 {{0}}, i32 {{1}}, i1 false, i1 false)"
        for member in (0, 1):
            yield Case(f"{swap}\n%r = extractvalue {{{{i32, i32}}}} %s, {member}", [I32, I32], I32, lambda *_: 0)
    yield call("bitop3", I32, I32, I32, I32, "i32 202")
    yield call("bitop3", I16, I16, I16, I16, "i32 150")
    yield call("prng.b32", I32, I32)
    yield from (call(f"ashr.pk.{sign}8.i32", I16, I32, I32, I32) for sign in "iu")


def fp8(_wave):
    for name in FP8S:
        for byte in BYTES:
            yield call(f"cvt.f32.{name}", FLOAT, I32, byte)
            yield call(f"cvt.sr.{name}.f32", I32, FLOAT, I32, I32, byte)
        for half in BOOLEANS:
            yield call(f"cvt.pk.f32.{name}", vector(2, FLOAT), I32, half)
            yield call(f"cvt.pk.{name}.f32", I32, FLOAT, FLOAT, I32, half)


def scaled(_wave):
    shorts, sixes = vector(2, I16), vector(6, I32)
    for wide, t in (("f32", FLOAT), ("f16", HALF), ("bf16", BFLOAT)):
        two, many = vector(2, t), vector(32, t)
        pair = [t, t] if t is FLOAT else [two]
        for name in FP8S:
            yield call(f"cvt.scalef32.pk.{wide}.{name}", two, I32, FLOAT, "i1 true")
            yield call(f"cvt.scalef32.pk.{name}.{wide}", shorts, shorts, *pair, FLOAT, "i1 true")
            yield call(f"cvt.scalef32.sr.{name}.{wide}", I32, I32, t, I32, FLOAT, "i32 1")
        yield call(f"cvt.scalef32.pk.{wide}.fp4", two, I32, FLOAT, "i32 2")
        yield call(f"cvt.scalef32.pk.fp4.{wide}", I32, I32, *pair, FLOAT, "i32 1")
        yield third_byte(call(f"cvt.scalef32.sr.pk.fp4.{wide}", I32, I32, two, I32, FLOAT, "i32 2"))
        for name in ("fp6", "bf6"):
            yield call(f"cvt.scalef32.pk32.{wide}.{name}", many, sixes, FLOAT)
            yield call(f"cvt.scalef32.sr.pk32.{name}.{wide}", sixes, many, I32, FLOAT)
            if t is FLOAT:
                yield keeping_operands(call(f"cvt.scalef32.2xpk16.{name}.f32", sixes, *[vector(16, t)] * 2, FLOAT))
            else:
                yield call(f"cvt.scalef32.pk32.{name}.{wide}", sixes, many, FLOAT)
        if t is not FLOAT:
            yield call(f"cvt.sr.{wide}.f32", two, two, FLOAT, I32, "i1 true")
    for name in FP8S:
        yield call(f"cvt.scalef32.f32.{name}", FLOAT, I32, FLOAT, "i32 1")
        yield call(f"cvt.scalef32.f16.{name}", vector(2, HALF), vector(2, HALF), I32, FLOAT, "i32 2", "i1 true")


def rdna4(wave):
    def dwords(count):
        return vector(count * 32 // wave, I32) if count * 32 > wave else I32

    floats, integers = vector(256 // wave, FLOAT), vector(256 // wave, I32)
    for name, t in (("f16", HALF), ("bf16", I16)):
        factor, dense = vector(256 // wave, t), vector(512 // wave, t)
        yield call(f"wmma.f32.16x16x16.{name}", floats, factor, factor, floats)
        yield call(f"wmma.{name}.16x16x16.{name}", factor, factor, factor, factor, "i1 false")
        yield call(f"swmmac.f32.16x16x32.{name}", floats, factor, dense, floats, I16)
        yield call(f"swmmac.{name}.16x16x32.{name}", factor, factor, dense, factor, I16)
    for pair in FP8_PAIRS:
        yield call(f"wmma.f32.16x16x16.{pair}", floats, dwords(2), dwords(2), floats)
        yield call(f"swmmac.f32.16x16x32.{pair}", floats, dwords(2), dwords(4), floats, I16)
        yield call(f"dot4.f32.{pair}", FLOAT, I32, I32, FLOAT)
    for name, size in (("16x16x16.iu8", 2), ("16x16x16.iu4", 1), ("16x16x32.iu4", 2)):
        yield call(f"wmma.i32.{name}", integers, "i1 true", dwords(size), "i1 false", dwords(size), integers, "i1 true")
    for name, size in (("16x16x32.iu8", 2), ("16x16x32.iu4", 1), ("16x16x64.iu4", 2)):
        factors = ["i1 false", dwords(size), "i1 true", dwords(2 * size)]
        yield call(f"swmmac.i32.{name}", integers, *factors, integers, I32, "i1 false")
    yield from (call(name, I32, I32, I32, I32, *BOOLEANS) for name in ("permlane16.var", "permlanex16.var"))
    yield call("ds.bpermute.fi.b32", I32, I32, I32)


GROUPS = {group.__name__: group for group in (dots, cdna, cdna1, cdna2, cdna3, xf32, cdna4, fp8, scaled, rdna4)}
