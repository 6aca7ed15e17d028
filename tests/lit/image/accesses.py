# Loads, stores, atomics and queries in every dimension. A load sees the stores before it, and none after it.
# RUN: %run-image-kernels

import operator

from kernels import LANES, Kernel, run, vector
from texels import Image

SIZES = {"1d": (600,), "2d": (41, 27), "3d": (21, 14, 9), "cube": (12, 12, 12), "1darray": (100, 7),
         "2darray": (22, 13, 5), "2dmsaa": (7, 5), "2darraymsaa": (7, 5, 3)}


def signed(value, bits):
    return value - (value >> bits - 1 << bits)


ATOMICS = {"swap": lambda old, x, bits: x, "add": lambda old, x, bits: old + x, "sub": lambda old, x, bits: old - x,
           "smin": lambda old, x, bits: min(signed(old, bits), signed(x, bits)), "umin": lambda old, x, _: min(old, x),
           "smax": lambda old, x, bits: max(signed(old, bits), signed(x, bits)), "umax": lambda old, x, _: max(old, x),
           "and": lambda old, x, bits: old & x, "or": lambda old, x, bits: old | x, "xor": lambda old, x, _: old ^ x,
           "inc": lambda old, x, bits: 0 if old >= x else old + 1,
           "dec": lambda old, x, bits: x if old == 0 or old > x else old - 1}


def image_of(shape, format="32_32_uint", **settings):
    levels, samples = (1, 8) if "msaa" in shape else (4, 1)
    return Image(format, SIZES[shape], shape, levels, samples, **settings)


def distinct_places(k, image, level=None):
    """Coordinates and a level for each lane."""
    keys = [key for key in image.fields if level in (None, key[0])]
    places = []
    for found, x, y, z, sample in k.random.sample(keys, len(LANES)):
        coordinates = [x, z] if image.type == "1darray" else [x, y, z][:len(image.size)]
        places.append((coordinates + [sample] * (image.samples > 1), found))
    return places


def store_then_load(shape, integer, mip):
    """`mip` is None for the plain instructions, "any" for a level in each lane, or a constant."""
    image = image_of(shape)
    k = Kernel(f"store_{shape}_{integer}_{mip}", [image])
    places = distinct_places(k, image, None if mip == "any" else mip or 0)
    places[5][0][0] = 1000
    address = k.inputs_of(integer, [coordinates for coordinates, _ in places])
    if mip is not None:
        address.append(k.input(integer, [level for _, level in places]) if mip == "any" else f"{integer} {mip}")
    name, rest = "mip." * (mip is not None) + shape, [*address, k.image(), "i32 0", "i32 0"]

    loads = []
    for _ in range(2):
        loads.append((k.call("<2 x i32>", f"image.load.{name}", "i32 3", *rest), [image.load(*at) for at in places]))
        data = [[k.random.getrandbits(32) for _ in "xy"] for _ in LANES]
        k.call("void", f"image.store.{name}", k.bitcast(k.join(k.inputs_of("i32", data)), "float"), "i32 3", *rest)
        for (coordinates, level), fields in zip(places, data):
            image.store(coordinates, fields, level)
    for result, wanted in loads:
        k.expect_elements(result, wanted)
    return k


def queries(shape):
    image = image_of(shape, "8_unorm", first_level=1, first_layer=int("array" in shape))
    k = Kernel(f"queries_{shape}", [image])
    levels = [lane % 3 for lane in LANES]
    level = k.input("i32", levels)
    result = k.call("<4 x float>", f"image.getresinfo.{shape}", "i32 15", level, k.image(), "i32 0", "i32 0")
    sizes = [operator.itemgetter(0, 2 if shape == "1darray" else 1, 2)(image.extent(level)) for level in levels]
    k.expect_elements(k.bitcast(result, "i32"), [(*size, 3) for size in sizes], used=[*range(len(image.size)), 3])
    places = [[k.random.randrange(3) for _ in image.size] for _ in LANES]
    result = k.call("float", f"image.load.mip.{shape}", "i32 1", *k.inputs_of("i32", places), level, k.image(), "i32 0",
                    "i32 0")
    k.expect_elements(result, [image.load(*at) for at in zip(places, levels)], "a view")
    return k


def atomics(shape, bits):
    image = image_of(shape, "32_" * (bits // 32) + "uint")
    k = Kernel(f"atomics_{shape}_{bits}", [image])

    def dwords(value):
        return [value >> shift & 0xffffffff for shift in range(0, bits, 32)]

    def operand(values):
        return k.let(f"i{bits}", f"bitcast {k.join(k.inputs_of('i32', list(map(dwords, values))))} to i{bits}")

    places = [coordinates for coordinates, _ in distinct_places(k, image, 0)]
    for verb in [*ATOMICS, "cmpswap"]:
        old = [sum(dword << 32 * i for i, dword in enumerate(image.components(image.key(at)))) for at in places]
        data = [k.random.getrandbits(bits) for _ in LANES]
        compared = [operand([value ^ lane % 2 for lane, value in enumerate(old)])] if verb == "cmpswap" else []
        result = k.call(f"i{bits}", f"image.atomic.{verb}.{shape}", operand(data), *compared,
                        *k.inputs_of("i32", places), k.image(), "i32 0", "i32 0")
        if k.random.random() < 0.7:
            kind = vector("i32", bits // 32)
            k.expect_elements(k.let(kind, f"bitcast {result} to {kind}"), list(map(dwords, old)), verb)
        for lane in LANES:
            new = [data, old][lane % 2][lane] if compared else ATOMICS[verb](old[lane], data[lane], bits)
            image.store(places[lane], dwords(new))
    return k


def four_samples(shape):
    image = image_of(shape, "16_16_16_16_float")
    k = Kernel(f"samples_{shape}", [image])
    places = [coordinates[:-1] + [coordinates[-1] & 4] for coordinates, _ in distinct_places(k, image)]
    for channel in range(4):
        result = k.call("<4 x float>", f"image.msaa.load.{shape}", f"i32 {1 << channel}", *k.inputs_of("i32", places),
                        k.image(), "i32 0", "i32 0")
        k.expect_elements(result, [[image.load([*at[:-1], at[-1] + i])[channel] for i in range(4)] for at in places])
    return k


def short_descriptor():
    image = image_of("2d")
    k = Kernel("short_descriptor", [image], llc=False)  # llc 22 crashes
    places = [coordinates for coordinates, _ in distinct_places(k, image, 0)]
    result = k.call("<2 x i32>", "image.load.2d", "i32 3", *k.inputs_of("i32", places), k.image(dwords=4), "i32 0",
                    "i32 0")
    k.expect_elements(result, [image.load(at) for at in places])
    return k


def kernels(generation):
    for index, shape in enumerate(SIZES):
        for integer in ["i32"] + ["i16"] * (generation >= 9):
            for mip in [None] if "msaa" in shape else [None, "any", int(integer == "i32")]:
                yield store_then_load(shape, integer, mip)
        yield atomics(shape, 64 if index % 2 else 32)
        if "msaa" not in shape:
            yield queries(shape)
        elif generation >= 11:
            yield four_samples(shape)
    if generation != 9:
        yield short_descriptor()


run(kernels)
