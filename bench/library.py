#!/usr/bin/env python3
"""Times the C API beside llc-22 and ld.lld-22, and the Python package beside the C API, and watches memory.

All times are CPU times.
"""

import ctypes
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from timing import ROOT, Timer, corpus_files, parser_for

PROCESSOR = "gfx1100"
TimeCompiles = Callable[[bytes, int], float]


def build_loop(library: Path, folder: Path) -> TimeCompiles:
    subprocess.run(["clang-22", "-O2", "-shared", "-fPIC", f"-I{ROOT}/include", ROOT / "bench/time_compiles.c", library,
                    f"-Wl,-rpath,{library.parent}", "-o", folder / "loop.so"], check=True)
    loop = ctypes.CDLL(str(folder / "loop.so")).time_compiles
    loop.restype = ctypes.c_double

    def time_compiles(ir: bytes, count: int) -> float:
        seconds: float = loop(ir, ctypes.c_size_t(len(ir)), PROCESSOR.encode(), count)
        if seconds < 0:
            raise SystemExit("swell_compile failed")
        return seconds

    return time_compiles


def small_kernel(folder: Path) -> tuple[Path, Path]:
    """As text and as bitcode, with all of clang's attributes and metadata."""
    text = folder / "small.ll"
    subprocess.run(["clang-22", "--target=amdgcn-amd-amdhsa", f"-mcpu={PROCESSOR}", "-nogpulib", "-O2", "-mllvm",
                    "-amdgpu-internalize-symbols", "-emit-llvm", "-S", ROOT / "bench/small_kernel.cl", "-o", text],
                   check=True)
    subprocess.run(["llvm-as-22", text], check=True)
    return text, text.with_suffix(".bc")


def compare_with_llc(forms: tuple[Path, Path], time_compiles: TimeCompiles, timer: Timer) -> None:
    instructions = len(re.findall(r"^  \S", forms[0].read_text(), re.MULTILINE))
    print(f"| A kernel of {instructions} instructions | llc-22 and ld.lld-22, ms | swell_compile, ms | Ratio |")
    print("| --- | --- | --- | --- |")
    for title, source in zip(("Text", "Bitcode"), forms):
        linkable, linked = source.with_suffix(".o"), source.with_suffix(".hsaco")
        theirs = sum(cost.cpu for cost in timer.best(
            ["llc-22", "-O2", f"-mcpu={PROCESSOR}", "-fp-contract=fast", "-filetype=obj", source, "-o", linkable],
            ["ld.lld-22", "-shared", linkable, "-o", linked]))
        ours = min(time_compiles(source.read_bytes(), 50) for _ in range(4 * timer.rounds))
        print(f"| {title} | {theirs * 1e3:.1f} | {ours * 1e3:.3f} | {theirs / ours:.0f} |")


def compare_with_python(time_compiles: TimeCompiles, rounds: int) -> None:
    import swell

    def time_python(ir: bytes) -> float:
        start = time.thread_time()
        swell.compile(ir, PROCESSOR, fuse_multiply_add=True).code_object
        return time.thread_time() - start

    files = sorted(corpus_files("triton", PROCESSOR), key=lambda path: path.stat().st_size)
    print("\n| Triton kernel | C, ms | Python over C |\n| --- | --- | --- |")
    for title, file in ("The smallest", files[0]), ("The median", files[len(files) // 2]):
        ir = file.read_bytes()
        # The calls take turns, so that each ratio is of two at the same speed of the machine.
        pairs = [(time_compiles(ir, 1), time_python(ir)) for _ in range(40 * rounds)]
        ratio = statistics.median(python / c for c, python in pairs)
        print(f"| {title}, {file.stem} | {min(c for c, _ in pairs) * 1e3:.2f} | {ratio:.3f} |")


def watch_memory(ir: bytes, time_compiles: TimeCompiles, compiles: int) -> None:
    def resident_after(count: int) -> int:
        time_compiles(ir, count)
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()

    before = resident_after(1000)
    print(f"\nOver {compiles:,} compiles, resident memory grew by {resident_after(compiles) - before:,} bytes.")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--compiles", type=int, default=100_000, help="over which to watch memory")
    options = parser.parse_args()
    timer = Timer(options.rounds)
    library = options.compiler.resolve().parent.parent / "lib/libswell.so"
    os.environ["SWELL_LIBRARY"] = str(library)
    sys.path.insert(0, str(ROOT / "python"))
    with tempfile.TemporaryDirectory() as name:
        time_compiles = build_loop(library, Path(name))
        forms = small_kernel(Path(name))
        compare_with_llc(forms, time_compiles, timer)
        compare_with_python(time_compiles, options.rounds)
        watch_memory(forms[1].read_bytes(), time_compiles, options.compiles)


if __name__ == "__main__":
    main()
