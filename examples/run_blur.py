#!/usr/bin/env python3
"""Compile blur.cl for gfx1100, blur a picture with it in swell-run, check the result and save both as PNG files."""

import itertools
import math
import struct
import sys
import zlib
from pathlib import Path

from steps import compile_kernel, parse_options, run

WIDTH, HEIGHT, CHANNELS = 96, 64, 4
GROUP = 8
BINOMIAL = {-2: 1, -1: 4, 0: 6, 1: 4, 2: 1}
PIXELS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]


def scene(x: int, y: int) -> tuple[int, int, int, int]:
    """A sun over striped waves."""
    depth = y - 40 - 4 * math.sin(x / 6)
    if depth >= 0:
        return (10, 60, 140, 255) if depth // 4 % 2 else (220, 245, 255, 255)
    return (255, 200, 40, 255) if math.hypot(x - 66, y - 18) < 11 else (90 + 2 * y, 150 + y, 235, 255)


def blurred(picture: bytes, x: int, y: int, channel: int) -> float:
    total = 0
    for (across, first), (down, second) in itertools.product(BINOMIAL.items(), repeat=2):
        column, row = min(max(x + across, 0), WIDTH - 1), min(max(y + down, 0), HEIGHT - 1)
        total += first * second * picture[(row * WIDTH + column) * CHANNELS + channel]
    return total / sum(BINOMIAL.values()) ** 2


def save_png(path: Path, picture: bytes) -> None:
    """Python's standard library has no writer of pictures."""
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    stride = WIDTH * CHANNELS
    rows = b"".join(b"\0" + picture[start:start + stride] for start in range(0, len(picture), stride))
    header = struct.pack(">2I5B", WIDTH, HEIGHT, 8, 6, 0, 0, 0)  # 8 bits in each channel of RGBA
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(rows))
                     + chunk(b"IEND"))


def main() -> int:
    options = parse_options(__doc__)
    source, target = options.output / "sharp.rgba", options.output / "blurred.rgba"
    sharp = bytes(channel for x, y in PIXELS for channel in scene(x, y))
    source.write_bytes(sharp)

    code = compile_kernel("blur", options.programs, options.output)
    image = f"image:format=8_8_8_8_unorm,size={WIDTH}x{HEIGHT}"
    run(options.programs / "swell-run", code, "--kernel", "blur", "--groups", f"{WIDTH // GROUP},{HEIGHT // GROUP}",
        "--group-size", f"{GROUP},{GROUP}", "--arg", f"{image},in={source}",
        "--arg", "sampler:coordinates=texels,filter=linear", "--arg", f"{image},out={target}")

    result = target.read_bytes()
    print()
    for path, picture in ((source, sharp), (target, result)):
        save_png(path.with_suffix(".png"), picture)
        print("Wrote", path.with_suffix(".png"))
    wanted = [blurred(sharp, x, y, channel) for x, y in PIXELS for channel in range(CHANNELS)]
    if any(abs(actual - exact) >= 1 for actual, exact in zip(result, wanted, strict=True)):
        print("The kernel's picture differs from Python's.", file=sys.stderr)
        return 1
    print(f"All {len(PIXELS)} pixels agree with Python's, to within rounding.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
