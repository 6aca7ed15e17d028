#!/usr/bin/env python3
"""Times each way in and out of the compiler on a sample of the corpora, against bitcode in and an object out.

A figure is a ratio of CPU times, each less start-up: the geometric mean over files, and that of the worst file.
"""

import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

from timing import Command, Timer, corpus_files, empty_module, parser_for

# The input and the kind of output. The first is what the others are compared with.
PATHS = {"Bitcode to an object": ("plain.bc", "obj"), "Text in": ("plain.ll", "obj"),
         "Assembly out": ("plain.bc", "asm"), "A code object out": ("plain.bc", "hsaco"),
         "A line for each instruction": ("lines.bc", "obj")}


def prepare(source: Path, folder: Path) -> None:
    plain = folder / "plain.bc"
    subprocess.run(["opt-22", "-strip-debug", source, "-o", plain], check=True)
    subprocess.run(["llvm-dis-22", plain], check=True)
    subprocess.run(["opt-22", "-passes=debugify", "-debugify-level=locations", plain, "-o", folder / "lines.bc"],
                   check=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--sample", type=int, default=24, help="how many files of the compute corpus")
    options = parser.parse_args()
    timer = Timer(options.rounds)
    ratios: dict[str, list[float]] = {path: [] for path in PATHS}

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for source in corpus_files("compute", count=options.sample) + corpus_files("triton", count=options.sample // 3):
            prepare(source, folder)
            swell: Command = [options.compiler, "-j1", f"-mcpu={source.parent.name}", "-o", folder / "out"]
            idle, *costs = timer.best([*swell, "-filetype=obj", empty_module(folder)],
                                      *([*swell, f"-filetype={kind}", folder / file] for file, kind in PATHS.values()))
            for path, cost in zip(PATHS, costs):
                ratios[path].append((cost.cpu - idle.cpu) / (costs[0].cpu - idle.cpu))

    print("| Path | Time | Worst file |\n| --- | --- | --- |")
    for path, values in list(ratios.items())[1:]:
        print(f"| {path} | {geometric_mean(values):.2f} | {max(values):.2f} |")


if __name__ == "__main__":
    main()
