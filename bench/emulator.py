#!/usr/bin/env python3
"""Measures how many wave instructions swell-run executes in a second, with every check on.

The folder holds launch.json, the files that it names, and a folder of IR for each target. The time is the processor
time of the whole process, start-up included, and for each launch the least of several runs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from timing import ROOT, SHARED, Command, parser_for, run_once


def argument(spec: str, inputs: Path, output: Path) -> str:
    """An --arg of swell-run that reads from `inputs` and saves to `output`."""
    kind, *fields = spec.split(":")
    if kind in ("in", "inout"):
        fields[0] = str(inputs / fields[0])
    if kind in ("out", "inout"):
        fields[kind == "inout"] = str(output)
    return ":".join([kind, *fields])


def measure(options: argparse.Namespace, target: str, name: str, launch: dict[str, Any]) -> tuple[int, float]:
    """The instructions of one launch, and the seconds that they take."""
    with tempfile.TemporaryDirectory() as temporary:
        code, statistics, output = (Path(temporary) / file for file in ("code", "statistics", "output"))
        source, shape = options.folder / target / f"{name}.ll", launch["targets"][target]
        subprocess.run([options.compiler, "-O3", "-fp-contract=fast", f"-mcpu={target}", "-filetype=hsaco", source,
                        "-o", code], check=True)
        command: Command = [options.runner, code, "--strict", "--kernel", launch["kernel"]]
        command += ["--groups", ",".join(map(str, launch["groups"])), "--group-size", str(shape["group_size"])]
        command += ["--dynamic-lds", str(shape["dynamic_lds_bytes"])]
        for each in launch["args"]:
            command += ["--arg", argument(each["spec"], options.folder, output)]
        subprocess.run([*command, "--stats", str(statistics)], check=True)
        instructions = json.loads(statistics.read_text())["instructions"]
        return instructions, min(run_once(command).cpu for _ in range(options.rounds))


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=SHARED / "corpus" / "triton")
    parser.add_argument("--targets", nargs="+", default=["gfx1100", "gfx1201", "gfx942", "gfx950"])
    parser.add_argument("--runner", type=Path, default=ROOT / "build/bin/swell-run")
    options = parser.parse_args()
    launches = json.loads((options.folder / "launch.json").read_text())
    rows = {target: [measure(options, target, name, launch) for name, launch in launches.items()
                     if target in launch["targets"]] for target in options.targets}
    rows["all"] = [result for results in rows.values() for result in results]
    print(f"{'target':8} {'launches':>8} {'instructions':>12} {'seconds':>8} {'million/s':>10}")
    for target, results in rows.items():
        instructions, seconds = (sum(column) for column in zip(*results))
        print(f"{target:8} {len(results):8} {instructions:12} {seconds:8.3f} {instructions / seconds / 1e6:10.1f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
