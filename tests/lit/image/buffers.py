# Formatted and typed buffer instructions, with one descriptor for the wave and with many.
# RUN: %run-image-kernels

import itertools

from kernels import LANES, Kernel, run, vector
from texels import Image, decode

CHOICES = {"uniform": None, "one": [5] * len(LANES), "two": [9 if lane % 3 else 2 for lane in LANES],
           "all": [lane * 37 % 64 for lane in LANES]}
ACTIVE = [lane % 5 in (1, 2, 4) for lane in LANES]


def snorm_format(generation):
    """The number of 8_8_8_8_SNORM."""
    return 43 if generation >= 11 else 57 if generation == 10 else 10 | 1 << 4


def start(name, choice):
    count = 64 if choice else 1
    k = Kernel(name, [Image("8_8_8_8_unorm", (len(LANES),), "buffer", seed=seed) for seed in range(count)])
    descriptor = k.image(k.input("i32", choice) if choice else "i32 0", dwords=4)
    return k, [descriptor, "i32 %lane", "i32 0", "i32 0"], [k.images[i] for i in choice or [0] * len(LANES)]


def loads(name, choice, element, generation):
    """A typed load takes its format from the instruction, and the other from the descriptor."""
    k, address, buffers = start(name, choice)
    plain = [buffer.load([lane]) for lane, buffer in enumerate(buffers)]
    typed = [[decode(round(value * 255), 8, "snorm") for value in texel] for texel in plain]
    for count in range(1, 5):
        kind = vector(element, count)
        k.expect_elements(k.call(kind, "struct.buffer.load.format", *address, "i32 0"), plain)
        k.expect_elements(k.call(kind, "struct.tbuffer.load", *address, f"i32 {snorm_format(generation)}", "i32 0"),
                          typed)
        if element == "float":
            data, status = k.call_with_status(kind, "struct.buffer.load.format", *address, "i32 0")
            k.expect_elements(data, plain, "with a status")
            k.expect(status, [0] * len(LANES))
    k.expect_elements(k.call(vector(element, 4), "struct.buffer.load.format", *address, "i32 0"), plain, used=[1, 2])
    return k


def stores(name, choice, element, generation):
    k, address, buffers = start(name, choice)
    for intrinsic, extra, scale in (("buffer.store.format", [], 255),
                                    ("tbuffer.store", [f"i32 {snorm_format(generation)}"], 127)):
        fields = [[k.random.randrange(128) for _ in range(4)] for _ in LANES]
        data = k.join(k.inputs_of(element, [[field / scale for field in row] for row in fields]))
        with k.only(ACTIVE):
            k.call("void", f"struct.{intrinsic}", data, *address, *extra, "i32 0")
        for lane in itertools.compress(LANES, ACTIVE):
            buffers[lane].store([lane], fields[lane])
        k.expect(k.call("i32", "struct.buffer.load", *address, "i32 0"),
                 [int.from_bytes(buffer.bytes()[4 * lane:][:4], "little") for lane, buffer in enumerate(buffers)])
    return k


def kernels(generation):
    for (count, choice), element in itertools.product(CHOICES.items(), ["float"] + ["half"] * (generation >= 8)):
        for make in (loads, stores):
            yield make(f"{make.__name__}_{count}_{element}", choice, element, generation)


run(kernels)
