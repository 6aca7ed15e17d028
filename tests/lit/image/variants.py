# Every variant of sample and gather finds each of its operands, in every dimension, with 32 and with 16 bits.
# RUN: %run-image-kernels

import itertools

from kernels import LANES, Kernel, run
from texels import Image, Sample, Sampler, quad_gradients

SIZES = {"1d": (16,), "2d": (16, 8), "3d": (16, 8, 4), "cube": (8, 8, 12), "1darray": (16, 3), "2darray": (16, 8, 3)}
LEVELS = ["", "cl", "b", "b.cl", "l", "lz"]
GATHERS_WITH_OFFSETS = [("", ""), ("", "lz"), ("c", "lz")]  # all that gfx11 keeps
SAMPLER = Sampler(address="wrap/mirror/clamp", filter="linear", mip="linear", compare="lt")


def points_in(k, image):
    """The lanes of a quad are near each other. All values fit in 16 bits."""
    points = []
    for _ in LANES[::4]:
        centre, spread = [k.random.randrange(32, 96) for _ in range(image.axes)], k.random.choice([4, 16, 32])
        for _ in range(4):
            point = [(x + k.random.randint(-spread, spread)) / 128 + (image.type == "cube") for x in centre]
            layer = k.random.randrange(6) + k.random.choice([0, 8]) if image.type == "cube" else k.random.randint(-1, 3)
            points.append(point + [float(layer)] * (len(image.size) - image.axes))
    return points


def add_call(k, verb, variant, address, gradient):
    image, parts = k.images[0], variant.split(".")
    points = points_in(k, image)
    samples = [Sample(image, SAMPLER, point) for point in points]
    operands = []

    def vary(attribute, make):
        for sample in samples:
            setattr(sample, attribute, make())
        return [getattr(sample, attribute) for sample in samples]

    def sixteenths(least, greatest):
        return lambda: k.random.randint(16 * least, 16 * greatest) / 16

    if "o" in parts:
        offsets = vary("offsets", lambda: [k.random.randint(-32, 31) for _ in range(3)])
        operands.append(k.input("i32", [x % 64 | y % 64 << 8 | z % 64 << 16 for x, y, z in offsets]))
    if "b" in parts:
        operands.append(k.input(address, vary("bias", sixteenths(-2, 2))))
    if "c" in parts:
        operands.append(k.input("float", vary("reference", sixteenths(-1, 1))))
    if "d" in parts:
        steps = vary("gradients", lambda: [[sixteenths(-1, 1)() / 4 for _ in range(image.axes)] for _ in "hv"])
        operands += k.inputs_of(gradient, [across + down for across, down in steps])
    elif "l" not in parts and "lz" not in parts:
        for lane, sample in enumerate(samples):
            sample.gradients = quad_gradients(points, lane, image.axes)
    operands += k.inputs_of(address, points)
    if "l" in parts or "cl" in parts:
        operands.append(k.input(address, vary("lod" if "l" in parts else "clamp", sixteenths(0, 3))))

    channel = 0 if "c" in parts else k.random.randrange(4)
    name = ".".join(filter(None, ["image", verb, *parts, image.type]))
    result = k.call("<4 x float>", name, f"i32 {15 if verb == 'sample' else 1 << channel}", *operands, k.image(),
                    k.sampler(), "i1 false", "i32 0", "i32 0")
    k.expect_elements(result, [s.filtered() if verb == "sample" else s.gathered(channel) for s in samples], name)


def level_of_detail(image):
    k = Kernel(f"lod_{image.type}", [image], [SAMPLER])
    points = points_in(k, image)
    samples = [Sample(image, SAMPLER, points[lane], gradients=quad_gradients(points, lane, image.axes))
               for lane in LANES]
    result = k.call("<2 x float>", f"image.getlod.{image.type}", "i32 3", *k.inputs_of("float", points), k.image(),
                    k.sampler(), "i1 false", "i32 0", "i32 0")
    k.expect_elements(result, [(s.level(), s.raw_lod() if s.raw_lod() > -1000 else -2.0**30) for s in samples])
    return k


def kernels(generation):
    widths = [("float", "float")] + [("half", "half")] * (generation >= 9) + [("float", "half")] * (generation >= 10)
    images = [Image("32_32_32_32_float", size, kind, levels=4) for kind, size in SIZES.items()]
    yield from map(level_of_detail, images)
    for verb, levels in (("sample", LEVELS + ["d", "d.cl"]), ("gather4", LEVELS)):
        # Dimensions take turns, so that each meets every kind of operand.
        shapes = itertools.cycle([image for image in images if verb == "sample" or image.axes == 2])
        for compare, level, offset in itertools.product(["", "c"], levels, ["", "o"]):
            if verb == "gather4" and offset and generation >= 11 and (compare, level) not in GATHERS_WITH_OFFSETS:
                continue
            for (address, gradient), _ in itertools.product(widths, range(2)):
                if address == gradient or "d" in level:
                    image = next(shapes)
                    variant = ".".join(filter(None, [compare, level, offset]))
                    k = Kernel(f"{verb}.{variant}.{image.type}.{address}.{gradient}", [image], [SAMPLER])
                    add_call(k, verb, variant, address, gradient)
                    yield k
            next(shapes)


run(kernels)
