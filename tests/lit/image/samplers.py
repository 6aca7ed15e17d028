# Addressing modes, borders, filters, comparisons and limits on the level of detail.
# RUN: %run-image-kernels

import itertools

from kernels import LANES, Kernel, run
from texels import COMPARISONS, Image, Sample, Sampler

MODES = ["wrap", "mirror", "clamp", "mirror-once", "half-border", "mirror-half-border", "border", "mirror-border"]


def sampled(name, image, samplers, unorm=False, compares=False):
    k = Kernel(name, [image], samplers)
    for index, sampler in enumerate(samplers):
        scale = 8 if unorm or sampler.coordinates == "texels" else 1
        samples = [Sample(image, sampler, [k.random.randint(-160, 224) / 64 * scale for _ in "xy"], unorm=unorm,
                          lod=k.random.randint(0, 32) / 8) for _ in LANES]
        reference = []
        if compares:
            for sample in samples:
                sample.reference = k.random.choice([sample.filtered()[0], -1.0, 1.0])
            reference = [k.input("float", [sample.reference for sample in samples])]
        result = k.call("<4 x i32>" if image.is_integer else "<4 x float>", f"image.sample{'.c' * compares}.l.2d",
                        "i32 15", *reference, *k.inputs_of("float", [[*s.point, s.lod] for s in samples]), k.image(),
                        k.sampler(f"i32 {index}"), f"i1 {int(unorm)}", "i32 0", "i32 0")
        k.expect_elements(result, [sample.filtered() for sample in samples], str(sampler))
    return k


def constant_levels():
    """Zero, and a level below it, let the compiler use a shorter instruction."""
    image, sampler = Image("32_float", (8, 8), levels=4), Sampler(filter="linear", mip="linear")
    k = Kernel("constant_levels", [image], [sampler])
    points = [[k.random.randrange(64) / 64 for _ in "xy"] for _ in LANES]
    for lod in (0.0, -0.0, -1.0, 1.0, 1.5):
        result = k.call("float", "image.sample.l.2d", "i32 1", *k.inputs_of("float", points), f"float {lod}", k.image(),
                        k.sampler(), "i1 false", "i32 0", "i32 0")
        k.expect_elements(result, [Sample(image, sampler, point, lod).filtered() for point in points], f"level {lod}")
    return k


def kernels(generation):
    odd, levels = Image("8_8_8_8_unorm", (5, 3)), Image("32_32_32_32_float", (16, 8), levels=5)
    borders = itertools.cycle(["transparent", "black", "white"])
    for kind in ("nearest", "linear"):
        samplers = [Sampler(f"{x}/{y}", kind, border=next(borders)) for x, y in zip(MODES, MODES[3:] + MODES)]
        yield sampled(f"modes_{kind}", odd, samplers)
    yield sampled("integers", Image("16_16_16_16_sint", (5, 3)), [Sampler("border", border="white"), Sampler("wrap")])
    yield sampled("texels", odd, [Sampler("border", "linear", coordinates="texels")])
    yield sampled("unorm", odd, [Sampler("clamp", "linear")], unorm=True)
    yield sampled("levels", levels, [
        Sampler("wrap", "nearest/linear", "nearest"), Sampler("wrap", "linear/nearest", "linear", bias=-1.5),
        Sampler("wrap", "linear", "linear", min_lod=0.75, max_lod=2.5), Sampler("wrap", "linear", "none"),
        Sampler("wrap", "linear", "linear", reduce="min"), Sampler("wrap", "linear", "nearest", reduce="max")])
    yield sampled("view", Image("16_16_float", (16, 8), levels=4, first_level=1), [Sampler("wrap", "linear", "linear")])
    yield sampled("comparisons", levels, [Sampler("wrap", compare=name) for name in COMPARISONS], compares=True)
    yield constant_levels()


run(kernels)
