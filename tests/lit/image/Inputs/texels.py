"""A model of images and samplers, which shares nothing with the emulator's. Values are Python's numbers."""

import itertools
import math
import operator
import random
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

Texel = list[Any]
AXES = {"1d": 1, "2d": 2, "3d": 3, "cube": 2, "1darray": 1, "2darray": 2, "2dmsaa": 2, "2darraymsaa": 2, "buffer": 1}
COMPARISONS = {"never": lambda a, b: False, "always": lambda a, b: True,
               **{name: getattr(operator, name) for name in ("lt", "eq", "le", "gt", "ne", "ge")}}


def decode(bits: int, width: int, kind: str) -> Any:
    signed = bits - (bits >> width - 1 << width)
    if kind == "float" and width >= 16:
        return struct.unpack("<e" if width == 16 else "<f", bits.to_bytes(width // 8, "little"))[0]
    if kind == "float":
        exponent, mantissa = divmod(bits, 1 << width - 5)
        return (mantissa / (1 << width - 5) + (exponent > 0)) * 2.0 ** (max(exponent, 1) - 15)
    unit = bits / (2**width - 1)
    if kind == "srgb":
        return unit / 12.92 if unit <= 0.04045 else ((unit + 0.055) / 1.055) ** 2.4
    if kind == "snorm":
        return max(signed / (2 ** (width - 1) - 1), -1.0)
    return {"unorm": unit, "uint": bits, "sint": signed, "uscaled": float(bits), "sscaled": float(signed)}[kind]


@dataclass
class Image:
    """Random texels. Every value has one encoding, so that storing a texel's value gives back its bits."""

    format: str
    size: tuple[int, ...]
    type: str = "2d"
    levels: int = 1
    samples: int = 1
    swizzle: str = ""
    resident: int = 0  # texels; 0 for all
    first_level: int = 0
    first_layer: int = 0
    warn_lod: float = 0
    seed: int = 0
    fields: dict[tuple[int, ...], list[int]] = field(init=False)  # by level, x, y, slice and sample, in memory's order

    def __post_init__(self) -> None:
        *widths, self.kind = self.format.split("_")
        self.widths = [int(width) for width in widths]
        self.swizzle = self.swizzle or "xyzw"[:len(widths)] + "0001"[len(widths):]
        self.is_integer = self.kind in ("uint", "sint")
        self.axes = AXES[self.type]
        generator = random.Random(self.seed)
        self.fields = {key: [self.random_field(generator, width) for width in self.widths] for key in self.keys()}
        self.missing = set(list(self.fields)[self.resident:] if self.resident else [])
        self.initial, self.is_written = self.bytes(), False

    def random_field(self, generator: random.Random, width: int) -> int:
        if self.kind == "float" and width >= 16:
            return int.from_bytes(struct.pack("<e" if width == 16 else "<f", generator.uniform(-2, 2)), "little")
        bits = generator.randrange(31 << width - 5 if self.kind == "float" else 1 << width)
        return bits + (self.kind == "snorm" and bits == 1 << width - 1)

    def stored_extent(self, level: int) -> list[int]:
        along = [max(size >> level, 1) for size in self.size[:self.axes]]
        return (along + [1, 1])[:3] if len(self.size) == self.axes else (along + [1])[:2] + [self.size[-1]]

    def extent(self, level: int) -> list[int]:
        width, height, slices = self.stored_extent(self.first_level + level)
        return [width, height, slices - self.first_layer]

    def keys(self) -> Iterator[tuple[int, ...]]:
        for level in range(self.levels):
            for z, y, x, sample in itertools.product(*map(range, [*self.stored_extent(level)[::-1], self.samples])):
                yield level, x, y, z, sample

    def key(self, coordinates: Sequence[int], level: int = 0) -> tuple[int, ...]:
        """Of the texel at an instruction's coordinates."""
        rest = list(coordinates)
        sample = rest.pop() if "msaa" in self.type else 0
        x, y, z = [rest[0], 0, rest[1]] if self.type == "1darray" else (rest + [0, 0])[:3]
        return self.first_level + level, x, y, self.first_layer + z, sample

    def bytes(self) -> bytes:
        shifts = [0, *itertools.accumulate(self.widths)]
        return b"".join(sum(map(operator.lshift, fields, shifts)).to_bytes(shifts[-1] // 8, "little")
                        for fields in self.fields.values())

    def components(self, key: tuple[int, ...]) -> Texel:
        kinds = ["unorm" if self.kind == "srgb" and i == 3 else self.kind for i in range(4)]
        return list(map(decode, self.fields.get(key, [0] * 4), self.widths, kinds))

    def load(self, coordinates: Sequence[int], level: int = 0) -> Texel:
        sources = {"0": 0, "1": 1, **dict(zip("xyzw", self.components(self.key(coordinates, level)) + [0] * 3))}
        return [sources[name] for name in self.swizzle]

    def store(self, coordinates: Sequence[int], fields: Sequence[int], level: int = 0) -> None:
        if (key := self.key(coordinates, level)) in self.fields:
            self.fields[key], self.is_written = list(fields), True

    def spec(self) -> str:
        settings = {"format": self.format, "type": self.type, "size": "x".join(map(str, self.size)),
                    "levels": self.levels, "swizzle": self.swizzle, "first-level": self.first_level,
                    "first-layer": self.first_layer, "warn-lod": self.warn_lod,
                    "samples": self.samples if "msaa" in self.type else None,
                    "resident": self.resident * sum(self.widths) // 8 or None}
        return "image:" + ",".join(f"{key}={value}" for key, value in settings.items() if value is not None)


def wrap(index: int, size: int, mode: str) -> int | None:
    if mode == "wrap":
        return index % size
    if mode == "mirror":
        return index % size if index // size % 2 == 0 else size - 1 - index % size
    if mode.startswith("mirror") and index < 0:
        index = ~index
    if "border" in mode:
        return index if 0 <= index < size else None
    return min(max(index, 0), size - 1)


@dataclass
class Sampler:
    address: str = "clamp"
    filter: str = "nearest"
    mip: str = "none"
    coordinates: str = "normalized"
    border: str = "transparent"
    compare: str = "never"
    reduce: str = "blend"
    min_lod: float = 0
    max_lod: float = 15
    bias: float = 0

    def spec(self) -> str:
        return "sampler:" + ",".join(f"{key.replace('_', '-')}={value}" for key, value in vars(self).items())


@dataclass
class Sample:
    image: Image
    sampler: Sampler
    point: Sequence[float]
    lod: float = 0
    gradients: Sequence[Sequence[float]] = ()
    bias: float = 0
    clamp: float = 0
    offsets: Sequence[int] = (0, 0, 0)
    reference: float | None = None
    unorm: bool = False

    def raw_lod(self) -> float:
        lod = self.lod
        if self.gradients:
            longest = max(math.hypot(*map(operator.mul, step, self.image.extent(0))) for step in self.gradients)
            lod = math.log2(longest) if longest else -1000
        return round((lod + self.bias + self.sampler.bias) * 256) / 256

    def clamped_lod(self) -> float:
        return max(min(self.raw_lod(), self.sampler.max_lod), self.sampler.min_lod, self.clamp)

    def level(self) -> float:
        level = min(self.clamped_lod(), self.image.levels - self.image.first_level - 1)
        return {"none": 0, "nearest": int(level + 0.5), "linear": level}[self.sampler.mip]

    def taps(self, axis: int, level: int, linear: bool) -> list[tuple[int | None, float]]:
        size = self.image.extent(level)[axis]
        modes = self.sampler.address.split("/")
        mode, origin = ("clamp", 1) if self.image.type == "cube" else ((modes + modes[-1:] * 2)[axis], 0)
        scale = 1 if self.unorm or self.sampler.coordinates == "texels" else size
        position = (self.point[axis] - origin) * scale + self.offsets[axis]
        if "half" in mode:
            position = min(max(position, -size if "mirror" in mode else 0), size - (not linear))
        if not linear:
            return [(wrap(math.floor(position), size, mode), 1)]
        first, fraction = divmod(position - 0.5, 1)
        return [(wrap(int(first), size, mode), 1 - fraction), (wrap(int(first) + 1, size, mode), fraction)]

    def texel(self, indices: Sequence[Any], level: int) -> Texel:
        layers = [round(layer) for layer in self.point[self.image.axes:]]
        if self.image.type == "cube":
            layers = [layers[0] // 8 * 6 + layers[0] % 8]
        layers = [min(max(layer, 0), self.image.extent(0)[2] - 1) for layer in layers]
        border = {"transparent": [0, 0, 0, 0], "black": [0, 0, 0, 1], "white": [1, 1, 1, 1]}[self.sampler.border]
        texel: Texel = border if None in indices else self.image.load([*indices, *layers], level)
        if self.reference is not None:
            texel[0] = float(COMPARISONS[self.sampler.compare](self.reference, texel[0]))
        return texel

    def filtered(self) -> Texel:
        linear = self.sampler.filter.split("/")[-1 if self.clamped_lod() > 0 else 0] == "linear"
        lower, fraction = divmod(self.level(), 1)
        weighted = []
        for level, share in ((int(lower), 1 - fraction), (int(lower) + 1, fraction)):
            for corner in itertools.product(*(self.taps(axis, level, linear) for axis in range(self.image.axes))):
                indices, weights = zip(*corner)
                if weight := share * math.prod(weights):
                    weighted.append((weight, self.texel(indices, level)))
        if self.sampler.reduce == "blend":
            return [sum(weight * texel[channel] for weight, texel in weighted) for channel in range(4)]
        choose = min if self.sampler.reduce == "min" else max
        return [choose(texel[channel] for _, texel in weighted) for channel in range(4)]

    def gathered(self, channel: int) -> Texel:
        level = int(self.level() + 0.5)
        (left, _), (right, _) = self.taps(0, level, linear=True)
        (top, _), (bottom, _) = self.taps(1, level, linear=True)
        return [self.texel(at, level)[channel] for at in ((left, bottom), (right, bottom), (right, top), (left, top))]


def quad_gradients(points: Sequence[Sequence[float]], lane: int, axes: int) -> list[list[float]]:
    first = lane - lane % 4
    return [[points[first + step][axis] - points[first][axis] for axis in range(axes)] for step in (1, 2)]
