#!/usr/bin/env python3
"""Compiles each shape at two sizes, one ten times the other, and prints by how much time and memory grow.

Times are CPU times on one thread, less start-up. Exit status: 1 if a ratio is above the limit, or a shape is refused.
"""

import math
import subprocess
import sys
import tempfile
from pathlib import Path

import shapes
from timing import SHARED, Command, Timer, empty_module, parser_for

# The shapes of the generator that comes with the corpora.
SHARED_GENERATOR = SHARED / "stress/gen.py"
SHARED_SHAPES = {"straight": 6000, "live": 1000, "ifs": 300, "nest": 300, "switch": 300, "loops": 200,
                 "irreducible": 200, "images": 200, "memory": 1000, "phis": 1000, "kernels": 300}


def write_shape(shape: str, n: int, path: Path) -> Path:
    if shape in shapes.SHAPES:
        path.write_text(shapes.generate(shape, n))
    else:
        path.write_bytes(subprocess.check_output([sys.executable, SHARED_GENERATOR, shape, str(n)]))
    return path


def main() -> int:
    sizes = (SHARED_SHAPES if SHARED_GENERATOR.exists() else {}) | {name: n for name, (_, n) in shapes.SHAPES.items()}
    parser = parser_for(__doc__)
    parser.add_argument("--shape", action="append", choices=sizes, help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies both sizes")
    parser.add_argument("--target", default="gfx1100")
    parser.add_argument("--limit", type=float, default=14)
    options = parser.parse_args()
    timer, worst = Timer(options.rounds), 0.0

    print("| Shape | N | ms at N | ms at 10N | Time | MiB at 10N | Memory |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        swell: Command = [options.compiler, "-j1", f"-mcpu={options.target}", "-o", folder / "out.o"]
        for shape in options.shape or sizes:
            n = round(sizes[shape] * options.scale)
            sources = write_shape(shape, n, folder / "small.ll"), write_shape(shape, 10 * n, folder / "large.ll")
            try:
                idle, small, large = timer.best(*([*swell, source] for source in (empty_module(folder), *sources)))
            except subprocess.CalledProcessError:
                print(f"| {shape} | {n} | refused |")
                worst = math.inf
                continue
            before, after = small.cpu - idle.cpu, large.cpu - idle.cpu
            time, memory = after / before, large.peak / small.peak
            print(f"| {shape} | {n} | {before * 1e3:.1f} | {after * 1e3:.0f} | {time:.1f} | {large.peak:.0f} |"
                  f" {memory:.1f} |", flush=True)
            worst = max(worst, time, memory)
    return 1 if worst > options.limit else 0


if __name__ == "__main__":
    sys.exit(main())
