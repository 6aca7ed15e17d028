#!/usr/bin/env python3
"""Compares the wall-clock time of -j2 with that of -j1. It needs two idle cores."""

import subprocess
import tempfile
from pathlib import Path

from scaling import SHARED_GENERATOR, write_shape
from timing import Command, Timer, corpus_files, parser_for


def as_bitcode(text: Path) -> Path:
    subprocess.run(["llvm-as-22", text], check=True)
    return text.with_suffix(".bc")


def main() -> None:
    options = parser_for(__doc__).parse_args()
    timer = Timer(options.rounds)
    print("| Input | ms with -j1 | ms with -j2 | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs = {"300 kernels of 400 instructions": [as_bitcode(write_shape("many_kernels", 300, folder / "a.ll"))]}
        if SHARED_GENERATOR.exists():
            tiny = write_shape("kernels", 5000, folder / "b.ll")
            compute = corpus_files("compute", "gfx1100")
            inputs |= {"5,000 kernels of 17 instructions": [as_bitcode(tiny)], "The same as text": [tiny],
                       "The largest module of hashcat": [max(compute, key=lambda path: path.stat().st_size)],
                       "All gfx1100 shaders, in one command": corpus_files("graphics", "gfx1100")}
        for title, sources in inputs.items():
            swell: Command = [options.compiler, "-mcpu=gfx1100", "-filetype=obj", *sources, "-o", f"{folder}/"]
            one, two = timer.best([*swell, "-j1"], [*swell, "-j2"])
            print(f"| {title} | {one.wall * 1e3:.0f} | {two.wall * 1e3:.0f} | {two.wall / one.wall:.2f} |", flush=True)


if __name__ == "__main__":
    main()
