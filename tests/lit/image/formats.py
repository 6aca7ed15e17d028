# Each format is read, and written back, through an image and through a buffer.
# RUN: %run-image-kernels

from kernels import LANES, Kernel, run, vector
from texels import Image

FIXED = ["unorm", "snorm", "uscaled", "sscaled", "uint", "sint"]
KINDS = {8: FIXED, 16: FIXED + ["float"], 32: ["uint", "sint", "float"]}
FORMATS = [f"{width}_" * count + kind for width, kinds in KINDS.items() for count in (1, 2, 4) for kind in kinds]
FORMATS += [f"10_10_10_2_{kind}" for kind in FIXED] + ["2_10_10_10_unorm", "11_11_10_float", "10_11_11_float"]
ONLY_IMAGES = ["8_srgb", "8_8_srgb", "8_8_8_8_srgb", "5_6_5_unorm", "5_5_5_1_unorm", "1_5_5_5_unorm", "4_4_4_4_unorm"]


def load(k, kind, index, x):
    if k.images[index].type == "buffer":
        return k.call(kind, "struct.buffer.load.format", k.image(f"i32 {index}", 4), x, "i32 0", "i32 0", "i32 0")
    return k.call(kind, "image.load.1d", "i32 15", x, k.image(f"i32 {index}"), "i32 0", "i32 0")


def store(k, data, index, x):
    data = k.bitcast(data, "float")
    if k.images[index].type == "buffer":
        k.call("void", "struct.buffer.store.format", data, k.image(f"i32 {index}", 4), x, "i32 0", "i32 0", "i32 0")
    else:
        k.call("void", "image.store.1d", data, "i32 15", x, k.image(f"i32 {index}"), "i32 0", "i32 0")


def copied(name, shape, formats, swizzle="", element="float"):
    """The last lanes are out of range, so they read zeros and write nothing."""
    k = Kernel(name, [Image(f, (70,), shape, swizzle=swizzle, seed=seed) for f in formats for seed in (1, 2)])
    for index in range(0, len(k.images), 2):
        source, target = k.images[index:index + 2]
        texel = load(k, vector("i32" if source.is_integer else element, 4), index, "i32 %lane")
        k.expect_elements(texel, [source.load([lane]) for lane in LANES], source.format)
        store(k, texel, index + 1, "i32 %lane")
        for (_, x, *_), fields in source.fields.items():
            target.store([x], fields)
    return k


def saturated():
    """A store rounds to the nearest value that the format has."""
    cases = {"8_unorm": lambda x: round(min(max(x, 0), 1) * 255),
             "16_snorm": lambda x: round(min(max(x, -1), 1) * 32767) % 65536}
    k = Kernel("saturated", [Image(name, (len(LANES),), "1d") for name in cases])
    values = [(lane - 36) / 16 for lane in LANES]
    for index, (image, encode) in enumerate(zip(k.images, cases.values())):
        store(k, k.join([k.input("float", values)] * 4), index, "i32 %lane")
        for lane in LANES:
            image.store([lane], [encode(values[lane])])
        k.expect_elements(load(k, "<4 x float>", index, "i32 %lane"), [image.load([lane]) for lane in LANES])
    return k


def kernels(generation):
    for shape, formats in (("1d", FORMATS + ONLY_IMAGES), ("buffer", FORMATS + ["32_32_32_float"])):
        for first in range(0, len(formats), 8):
            yield copied(f"formats_{shape}_{first}", shape, formats[first:first + 8])
        yield copied(f"swizzled_{shape}", shape, ["8_8_8_8_unorm", "16_16_16_16_sint"], swizzle="zwyx")
        yield copied(f"constants_{shape}", shape, ["16_16_unorm", "8_8_uint"], swizzle="1y0x")
        if generation >= 8:
            yield copied(f"halves_{shape}", shape, ["8_8_8_8_unorm", "16_16_16_16_float"], element="half")
    yield saturated()


run(kernels)
