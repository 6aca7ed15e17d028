#!/usr/bin/env python3
"""Compile histogram.cl for gfx1100, count the bytes of the licence with it in swell-run, and check the counts."""

import struct
import sys
from collections import Counter

from steps import EXAMPLES, compile_kernel, parse_options, run

BYTE_VALUES = 256
COUNTS = struct.Struct(f"<{BYTE_VALUES}I")


def main() -> int:
    options = parse_options(__doc__)
    text, zeros, totals = EXAMPLES / ".." / "LICENSE", options.output / "zeros.bin", options.output / "totals.bin"
    zeros.write_bytes(bytes(COUNTS.size))

    code = compile_kernel("histogram", options.programs, options.output)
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
