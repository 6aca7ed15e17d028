#!/usr/bin/env python3
"""Times Triton's last two stages beside Swell's in one process, and then all of an autotuner's compilations."""

import argparse
import importlib
import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.pool import Pool
from typing import Any

import triton
from triton.compiler.compiler import make_backend

import swell.triton
from timing import SHARED

sys.path.append(str(SHARED / "corpus/triton"))
corpus, generate = importlib.import_module("corpus"), importlib.import_module("generate")
STRESS_CASE = ("gfx1100", "matmul_fp8")  # takes LLVM longer than all the others together


def both_ways(work: Callable[[], object], rounds: int) -> tuple[float, float]:
    """The least CPU seconds with Triton's own back end, and with Swell."""
    def timed(switch: Callable[[], None]) -> float:
        switch()
        start = time.process_time()
        work()
        return time.process_time() - start

    times = [(timed(swell.triton.disable), timed(swell.triton.enable)) for _ in range(rounds)]
    return min(theirs for theirs, _ in times), min(ours for _, ours in times)


def last_stages(case: Any, processor: str) -> Callable[[], object]:
    swell.triton.enable()
    kernel = corpus.compile_case(case, processor)
    backend = make_backend(kernel.metadata.target)
    options = backend.parse_options(case.options)
    return lambda: backend.make_hsaco(backend.make_amdgcn(kernel.asm["llir"], {}, options), {}, options)


def compare_stages(processor: str, rounds: int) -> str:
    times = [both_ways(last_stages(case, processor), rounds) for case in generate.CASES
             if processor in case.targets and (processor, case.name) != STRESS_CASE]
    ratios = [theirs / ours for theirs, ours in times]
    theirs, ours = (1e3 * sum(column) for column in zip(*times))
    return f"{len(times)} | {theirs:.0f} | {ours:.0f} | {statistics.geometric_mean(ratios):.1f} | {min(ratios):.1f}"


def compare_sweeps(processor: str, rounds: int) -> str:
    sweep = [generate.matmul("sweep", [processor], "fp16", (m, n, k), False, warps)
             for m, n, k, warps in itertools.product((64, 128), (64, 128), (32, 64), (4, 8))]
    times = [both_ways(partial(corpus.compile_case, case, processor), rounds) for case in sweep]
    theirs, ours = map(sum, zip(*times))
    return f"{len(times)} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.2f}"


TABLES = {
    "amdgcn and hsaco | Kernels | Triton's, ms | Swell's, ms | Geometric mean of the ratios | Least": compare_stages,
    "A matmul sweep, from Python to code | Configurations | Triton alone, s | With Swell, s | Ratio": compare_sweeps}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("processors", nargs="*", default=["gfx942", "gfx1100"])
    parser.add_argument("--rounds", type=int, default=3, help="each time is the best of so many")
    options = parser.parse_args()
    triton.knobs.compilation.always_compile = True
    # Triton remembers some choices from the first processor that it compiles for, so each row has its own process.
    with tempfile.TemporaryDirectory() as triton.knobs.cache.dir, Pool(1, maxtasksperchild=1) as pool:
        for heading, compare in TABLES.items():
            print(f"\n| {heading} |\n|{' --- |' * (heading.count('|') + 1)}")
            for processor in options.processors:
                print(f"| {processor} | {pool.apply(compare, (processor, options.rounds))} |", flush=True)


if __name__ == "__main__":
    main()
