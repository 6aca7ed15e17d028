#!/usr/bin/env python3
"""Compile histogram.cl for gfx1100, count the bytes of the licence with it in swell-run, and check the counts."""

import argparse
import shlex
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path

BYTE_VALUES = 256
COUNTS = struct.Struct(f"<{BYTE_VALUES}I")


def run(*words: object) -> None:
    command = [str(word) for word in words]
    print("$", shlex.join(command), flush=True)
    if subprocess.run(command).returncode != 0:
        sys.exit(1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds swell and swell-run")
    parser.add_argument("output", type=Path, help="a folder for the files that this makes")
    options = parser.parse_args()

    examples = Path(sys.argv[0]).parent
    text = examples / ".." / "LICENSE"
    bitcode, code, zeros, totals = (options.output / name
                                    for name in ("histogram.bc", "histogram.hsaco", "zeros.bin", "totals.bin"))
    options.output.mkdir(parents=True, exist_ok=True)
    zeros.write_bytes(bytes(COUNTS.size))

    run("clang-22", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-nogpulib", "-O2", "-emit-llvm", "-c",
        examples / "histogram.cl", "-o", bitcode)
    run(options.programs / "swell", bitcode, "-o", code)
    run(options.programs / "swell-run", code, "--kernel", "histogram", "--groups", 4, "--group-size", BYTE_VALUES,
        "--arg", f"in:{text}", "--arg", f"u32:{text.stat().st_size}", "--arg", f"inout:{zeros}:{totals}")

    counted = Counter(dict(enumerate(COUNTS.unpack(totals.read_bytes()))))
    print("\nThe commonest bytes of LICENSE:")
    for byte, count in counted.most_common(8):
        print(f"  {chr(byte)!r:5}{count:6}")
    if counted != Counter(text.read_bytes()):
        print("The kernel's counts differ from Python's.", file=sys.stderr)
        return 1
    print(f"All {BYTE_VALUES} counts agree with Python's.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
