#!/usr/bin/env python3
"""Compiles Csmith's C programs with clang and Swell, runs them in the emulator, and compares checksums with the host's.

A seed decides the program, the processor, clang's optimization level and the register budget. swell and swell-run come
from the PATH.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

PROCESSORS = "gfx700,gfx803,gfx900,gfx90a,gfx942,gfx1010,gfx1030,gfx1100,gfx1201"
HERE = Path(__file__).resolve().parent
CLANG = ["clang-22", "-w", "-ffreestanding", f"-I{HERE}", "-idirafter/usr/include", "program.c"]


def checksums(seed, processors, folder):
    """The host's and the GPU's, or None if the program runs too long."""

    def run(*command):
        return subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=300).stdout

    random = Random(seed)
    run("csmith", "--seed", str(seed), "--no-argc", "--max-funcs", "5", "--concise", "-o", "program.c")
    run(*CLANG, "-fsanitize-coverage=trace-pc", "-fno-sanitize-link-runtime", "-fuse-ld=lld", "-o", "host")
    if not (expected := run("./host")):
        return None
    processor = random.choice(processors)
    wave = ["-mwavefrontsize64"] if random.random() < 0.4 else []
    budget = [f"--max-vgprs={random.randint(32, 64)}", f"--max-sgprs={random.randint(32, 64)}"]
    run(*CLANG, "--target=amdgcn-amd-amdhsa", f"-mcpu={processor}", *wave, "-nogpulib", "-fvisibility=hidden",
        random.choice(["-O0", "-O1", "-O2", "-O2", "-Os"]), "-emit-llvm", "-c", "-o", "program.bc")
    run("swell", "--check", *(budget if random.random() < 0.3 else []), "program.bc", "-o", "program.hsaco")
    run("swell-run", "--strict", "program.hsaco", "--kernel", "checksum", "--groups", "1", "--group-size", "1",
        "--dynamic-stack", "65536", "--arg", "out:checksum:8")
    return expected, Path(folder, "checksum").read_bytes()


def verdict(options, seed):
    with tempfile.TemporaryDirectory() as folder:
        try:
            if not (pair := checksums(seed, options.processors.split(","), folder)):
                return "skipped"
            if pair[0] == pair[1]:
                return "passed"
            fault = "wrong checksum"
        except subprocess.SubprocessError as error:
            fault = f"{error} {(error.stderr or b'').decode(errors='replace')[:400]}"
        shutil.copytree(folder, options.keep / f"csmith-{seed}", dirs_exist_ok=True)
        print(f"FAIL {options.keep}/csmith-{seed}: {fault}", flush=True)
        return "failed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processors", default=PROCESSORS)
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"), help="the folder for failing programs")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        counts = Counter(pool.map(partial(verdict, options), range(options.seed, options.seed + options.count)))
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped as too long")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
