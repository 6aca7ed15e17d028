# Descriptors that differ between lanes.
# RUN: %run-image-kernels

import itertools

from kernels import LANES, Kernel, name_of, run, type_of
from texels import Image, Sample, Sampler, quad_gradients

COUNT = 64
CHOICES = {"one": [5] * len(LANES), "two": [9 if lane % 3 else 2 for lane in LANES],
           "all": [lane * 37 % COUNT for lane in LANES]}
SAMPLERS = [Sampler(f"{x}/{y}", kind, mip) for x, y, kind, mip in itertools.product(
    *[["wrap", "mirror", "clamp", "border"]] * 2, *[["nearest", "linear"]] * 2)]
IMAGES = [Image("32_32_32_32_float", (8, 8), levels=4, seed=seed) for seed in range(COUNT)]
SPARSE = [Image("16_16_16_16_float", (8, 8), resident=1 + seed, seed=seed) for seed in range(COUNT)]
PLACES = [[lane % 8, lane * 5 // 8 % 8] for lane in LANES]
ACTIVE = [lane % 5 in (1, 2, 4) for lane in LANES]


def through_vgprs(k, descriptor):
    """The same descriptor, no longer plainly a load."""
    zeros = k.join([k.input("i32", [0] * len(LANES))] * int(descriptor[1]))
    return k.let(type_of(descriptor), f"xor {descriptor}, {name_of(zeros)}")


def descriptors(k, index, source, which="image"):
    descriptor = k.image(index) if which == "image" else k.sampler(index)
    return descriptor if source == "loaded" else through_vgprs(k, descriptor)


def load(k, address, image, kind="<4 x float>", dmask=15):
    return k.call(kind, "image.load.2d", f"i32 {dmask}", *address, image, "i32 0", "i32 0")


def loads(name, choice, source):
    """Neighbours may share a loop, even when one has its address from another."""
    k = Kernel(name, IMAGES)
    image = descriptors(k, k.input("i32", choice), source)
    x, y = k.inputs_of("i32", PLACES)
    first, second = load(k, [x, y], image), load(k, [y, x], image, "i32", 2)
    third = load(k, [k.let("i32", f"and {second}, 7"), y], image)
    bits = [IMAGES[i].fields[IMAGES[i].key(at[::-1])][1] for i, at in zip(choice, PLACES)]
    k.expect_elements(first, [IMAGES[i].load(at) for i, at in zip(choice, PLACES)])
    k.expect(second, bits)
    k.expect_elements(third, [IMAGES[i].load([x & 7, y]) for i, x, (_, y) in zip(choice, bits, PLACES)])
    return k


def partial_exec(name, choice, source):
    """The lanes that are off keep their values, and are on again afterwards."""
    k = Kernel(name, IMAGES)
    address, index, before = k.inputs_of("i32", PLACES), k.input("i32", choice), k.input("float", LANES)
    texels = [IMAGES[i].load(at) for i, at in zip(choice, PLACES)]
    for active in (ACTIVE, [lane == 63 for lane in LANES], [False] * len(LANES)):
        start = k.block
        with k.only(active):
            inside, block = load(k, address, descriptors(k, index, source), "float", 4), k.block
            k.expect(inside, [texel[2] if on else None for texel, on in zip(texels, active)])
        merged = k.let("float", f"phi float [{name_of(inside)}, {block}], [{name_of(before)}, {start}]")
        k.expect(merged, [texels[lane][2] if active[lane] else lane for lane in LANES])
    return k


def divergent_loop(name, choice, source):
    """Lanes leave at different times, and each keeps the texel of its last round."""
    k = Kernel(name, IMAGES)
    rounds = [1 + lane * 7 % 5 for lane in LANES]
    x, first, count = k.input("i32", [x for x, _ in PLACES]), k.input("i32", choice), k.input("i32", rounds)
    k.lines.append("br label %loop")
    k.label("loop")
    k.lines += ["%round = phi i32 [0, %entry], [%next, %loop]", "%sum = phi i32 [0, %entry], [%total, %loop]"]
    image = descriptors(k, k.let("i32", f"xor {first}, %round"), source)
    texel, bits = load(k, [x, "i32 %round"], image), load(k, ["i32 %round", x], image, "i32", 1)
    k.lines += [f"%total = add {bits}, %sum", "%next = add i32 %round, 1", f"%done = icmp eq {count}, %next",
                "br i1 %done, label %exit, label %loop"]
    k.label("exit")
    lanes = list(zip(choice, PLACES, rounds))
    k.expect_elements(texel, [IMAGES[i ^ n - 1].load([x, n - 1]) for i, (x, _), n in lanes])
    k.expect("i32 %total", [sum(IMAGES[i ^ r].fields[0, r, x, 0, 0][0] for r in range(n)) for i, (x, _), n in lanes])
    return k


def with_status(name, choice, source, element):
    """A later round does not clear the results of an earlier one."""
    k = Kernel(name, SPARSE)
    data, status = k.call_with_status(f"<3 x {element}>", "image.load.2d", "i32 11", *k.inputs_of("i32", PLACES),
                                      descriptors(k, k.input("i32", choice), source), "i32 1", "i32 0")
    missing = [SPARSE[i].key(at) in SPARSE[i].missing for i, at in zip(choice, PLACES)]
    k.expect_elements(data, [[0 if absent else SPARSE[i].load(at)[c] for c in (0, 1, 3)]
                             for i, at, absent in zip(choice, PLACES, missing)])
    k.expect(status, missing)
    return k


def stores_and_atomics(name, choice, source):
    """Each lane's store and addition happen once."""
    images = [Image("32_uint", (len(LANES), 1), seed=seed) for seed in range(COUNT)]
    k = Kernel(name, images)
    rest = ["i32 %lane", "i32 0", descriptors(k, k.input("i32", choice), source), "i32 0", "i32 0"]
    old = k.call("i32", "image.load.2d", "i32 1", *rest)
    k.call("void", "image.store.2d", k.bitcast(k.let("i32", f"xor {old}, %lane"), "float"), "i32 1", *rest)
    stored = k.call("i32", "image.atomic.add.2d", "i32 1000", *rest)
    last = k.call("i32", "image.load.2d", "i32 1", *rest)
    values = [images[i].load([lane, 0])[0] ^ lane for lane, i in enumerate(choice)]
    k.expect(stored, values)
    k.expect(last, [value + 1000 for value in values])
    for lane, i in enumerate(choice):
        images[i].store([lane, 0], [(values[lane] + 1000) % 2**32])
    return k


def samples(name, choice, source, varying, implicit):
    """With implicit derivatives, a lane needs the coordinates of lanes that are served in other rounds."""
    k = Kernel(name, IMAGES, SAMPLERS)
    indices = {which: choice[::step] if which in varying else [3] * len(LANES)
               for which, step in (("image", 1), ("sampler", -1))}
    operands = [descriptors(k, k.input("i32", indices[which]), source, which) if which in varying
                else getattr(k, which)("i32 3") for which in indices]
    points = [[(lane // 4 * 8 + k.random.randint(-12, 12)) / 64 for _ in "xy"] for lane in LANES]
    lods = [lane % 7 / 2 for lane in LANES]
    # The coordinates are computed, and have no other use.
    address = [k.let("float", f"fmul {x}, 0.5") for x in k.inputs_of("float", [[2 * x, 2 * y] for x, y in points])]
    result = k.call("<4 x float>", "image.sample.2d" if implicit else "image.sample.l.2d", "i32 15", *address,
                    *[] if implicit else [k.input("float", lods)], *operands, "i1 false", "i32 0", "i32 0")
    k.expect_elements(result, [Sample(IMAGES[indices["image"][lane]], SAMPLERS[indices["sampler"][lane]], points[lane],
                                      lods[lane], quad_gradients(points, lane, 2) if implicit else ()).filtered()
                               for lane in LANES])
    return k


def selected():
    """A choice between two uniform descriptors."""
    k = Kernel("selected", IMAGES[:2])
    condition = k.let("i1", f"icmp ne {k.input('i32', ACTIVE)}, 0")
    image = k.let("<8 x i32>", f"select {condition}, {k.image('i32 1')}, {k.image('i32 0')}")
    k.expect_elements(load(k, k.inputs_of("i32", PLACES), image), [IMAGES[i].load(at) for i, at in zip(ACTIVE, PLACES)])
    return k


def kernels(generation):
    for (count, choice), source in itertools.product(CHOICES.items(), ("loaded", "computed")):
        for make in (loads, partial_exec, divergent_loop, stores_and_atomics):
            yield make(f"{make.__name__}_{count}_{source}", choice, source)
        for element in ["float"] + ["half"] * (generation >= 8):
            yield with_status(f"status_{count}_{source}_{element}", choice, source, element)
        for varying, implicit in itertools.product(("image", "sampler", "image_and_sampler"), (False, True)):
            yield samples(f"samples_{count}_{source}_{varying}_{implicit}", choice, source, varying, implicit)
    yield selected()


run(kernels)
