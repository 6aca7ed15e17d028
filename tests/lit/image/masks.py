# Each dmask, with and without d16 and a status word, and with only part of the result used.
# RUN: %run-image-kernels

import itertools

from kernels import LANES, LWE, TFE, Kernel, run, vector
from texels import Image, Sample, Sampler

PLACES = [[lane % 9, lane // 9] for lane in LANES]
MISSING = 1  # the status, at level 0


def channels_of(dmask):
    return [channel for channel in range(4) if dmask >> channel & 1]


def read(k, verb, kind, dmask, flags):
    """The data, and the status if there is one."""
    if verb == "load":
        operands = [*k.inputs_of("i32", PLACES), k.image()]
    else:
        operands = [*k.inputs_of("float", [[x + 0.5, y + 0.5] for x, y in PLACES]), k.image(), k.sampler(), "i1 true"]
    arguments = kind, f"image.{verb}.2d", f"i32 {dmask}", *operands, f"i32 {flags}", "i32 0"
    return k.call_with_status(*arguments) if flags else (k.call(*arguments), None)


def expect_read(k, data, status, dmask, used=()):
    image = k.images[0]
    missing = [image.key(at) in image.missing for at in PLACES]
    rows = [[0 if absent else image.load(at)[c] for c in channels_of(dmask)] for at, absent in zip(PLACES, missing)]
    k.expect_elements(data, rows, f"dmask {dmask}", used)
    if status:
        k.expect(status, [MISSING * absent for absent in missing], f"status of dmask {dmask}")


def picture(flags):
    return Image("16_16_16_16_float", (9, 8), resident=50 if flags & TFE else 0)


def each_mask(verb, element, flags):
    k = Kernel(f"masks_{verb}_{element}_{flags}", [picture(flags)])
    for dmask in range(1, 16):
        expect_read(k, *read(k, verb, vector(element, len(channels_of(dmask))), dmask, flags), dmask)
    return k


def each_use(verb, element, flags):
    """The compiler is to shrink the mask."""
    k = Kernel(f"uses_{verb}_{element}_{flags}", [picture(flags)])
    for dmask, uses in [(15, uses) for uses in range(1, 16)] + [(13, 2), (13, 5), (14, 6), (10, 2)]:
        kind = vector(element, len(channels_of(dmask)))
        expect_read(k, *read(k, verb, kind, dmask, flags), dmask, channels_of(uses))
    if flags:
        _, status = read(k, verb, vector(element, 4), 15, flags)
        k.expect(status, [MISSING * (k.images[0].key(at) in k.images[0].missing) for at in PLACES], "status alone")
    return k


def neighbours(element):
    """Loads that differ only in tfe are neither merged nor given each other's width."""
    k = Kernel(f"neighbours_{element}", [picture(0)])
    operands = [*k.inputs_of("i32", PLACES), k.image()]
    results = []
    for dmask, flags in itertools.product((15, 5), (0, TFE, 0)):
        arguments = vector(element, len(channels_of(dmask))), "image.load.2d", f"i32 {dmask}", *operands
        results.append((*(k.call_with_status(*arguments, "i32 1", "i32 0") if flags
                          else (k.call(*arguments, "i32 0", "i32 0"), None)), dmask))
    for result in results:
        expect_read(k, *result)
    return k


def stores(element, generation):
    k = Kernel(f"stores_{element}", [Image("16_16_16_16_float", (9, 8), seed=seed) for seed in range(16)])
    source = k.images[0]
    for dmask, target in enumerate(k.images[1:], 1):
        channels = channels_of(dmask)
        data, _ = read(k, "load", vector(element, len(channels)), dmask, 0)
        expect_read(k, data, None, dmask)
        k.call("void", "image.store.2d", data, f"i32 {dmask}", *k.inputs_of("i32", PLACES), k.image(f"i32 {dmask}"),
               "i32 0", "i32 0")
        for at in PLACES:
            fields = source.fields[source.key(at)]
            filler = fields[channels[0]] if generation >= 12 else 0
            target.store(at, [fields[c] if c in channels else filler for c in range(4)])
    return k


def gathers(element, flags):
    """A gather has four results, whatever is used."""
    k = Kernel(f"gathers_{element}_{flags}", [picture(0)], llc=(element, flags) != ("half", TFE))  # llc 22 crashes
    samples = [Sample(k.images[0], Sampler(), [x + 0.5, y + 0.5], unorm=True) for x, y in PLACES]
    for channel, used in enumerate([(0, 1, 2, 3), (3,), (1, 2), (0,)]):
        data, status = read(k, "gather4.lz", vector(element, 4), 1 << channel, flags)
        k.expect_elements(data, [sample.gathered(channel) for sample in samples], used=used)
        if status:
            k.expect(status, [0] * len(LANES))
    return k


def warnings():
    image, sampler = Image("32_float", (8, 8), levels=4, warn_lod=1.5), Sampler(mip="nearest")
    k = Kernel("warnings", [image], [sampler])
    levels = [lane % 4 for lane in LANES]
    data, status = k.call_with_status("float", "image.sample.l.2d", "i32 1", "float 0.25", "float 0.75",
                                      k.input("float", levels), k.image(), k.sampler(), "i1 false", f"i32 {LWE}",
                                      "i32 0")
    k.expect_elements(data, [Sample(image, sampler, (0.25, 0.75), level).filtered() for level in levels])
    k.expect(status, [2 * (level < 1.5) for level in levels])
    return k


def kernels(generation):
    for element in ["float"] + ["half"] * (generation >= 8):
        for verb, flags in itertools.product(("load", "sample.lz"), (0, TFE)):
            yield each_mask(verb, element, flags)
            yield each_use(verb, element, flags)
        yield from (gathers(element, 0), gathers(element, TFE), neighbours(element), stores(element, generation))
    yield warnings()


run(kernels)
