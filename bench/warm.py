#!/usr/bin/env python3
"""Compares Swell's own stages, from IR in memory to an object in a warm process, with llc, summed over the shaders.

That is what a driver that holds the compiler as a library pays. llc's time is that of its process, less start-up.
"""

import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from timing import Command, Timer, corpus_files, empty_module, parser_for


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--target", default="gfx1100")
    parser.add_argument("--sample", type=int, help="how many shaders (default: all)")
    parser.set_defaults(rounds=3)
    options = parser.parse_args()
    timer = Timer(options.rounds)
    stages: dict[str, float] = defaultdict(float)
    instructions, theirs = 0, 0.0

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags: Command = ["-O2", f"-mcpu={options.target}", "-filetype=obj", "-o", folder / "out.o"]
        for source in corpus_files("graphics", options.target, options.sample):
            idle, busy = timer.best(["llc-22", *flags, empty_module(folder)], ["llc-22", *flags, source])
            theirs += 1e3 * (busy.cpu - idle.cpu)
            table = subprocess.run([options.compiler, *flags, "-j1", "--time-stages", "--repeat=10", source],
                                   check=True, stderr=subprocess.PIPE, text=True).stderr
            instructions += int(re.findall(r"(\d+) IR instructions", table)[0])
            for stage, milliseconds in re.findall(r"^(?!read|check|total)(\w+) +([\d.]+)", table, re.M):
                stages[stage] += float(milliseconds)

    ours = sum(stages.values())
    print(", ".join(f"{stage} {spent / ours:.0%}" for stage, spent in stages.items()))
    print(f"llc {theirs:.0f} ms, Swell {ours:.1f} ms: 1/{theirs / ours:.1f}, "
          f"and {1e3 * ours / instructions:.2f} microseconds for each IR instruction")


if __name__ == "__main__":
    main()
