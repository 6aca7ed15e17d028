#!/usr/bin/env python3
"""Counts the copies of matrix accumulators inside loops.

A copy is a move from register to register that reads or writes one in which a matrix instruction of the same loop
accumulates. Where a loop spills, other values pass through those registers too, so the count is an upper bound.
Exit status: 0 if there is none, 1 otherwise.
"""

import argparse
import re
import shlex
import subprocess
import sys
from pathlib import Path

MATRIX = re.compile(r"v_(?:wmma|swmmac|mfma|smfmac)\w+ ([va])\[(\d+):(\d+)\]")
MOVE = re.compile(r"v_(?:dual_mov_b32|mov_b(?:32|64)(?:_e\d\d)?|swap_b32|pk_mov_b32|accvgpr_\w+) "
                  r"([va])\[?(\d+)[:\d\]]*, ([va])\[?(\d+)")


def loops(listing: str) -> list[str]:
    """From each label to the last branch back to it."""
    labels = {match[1]: match.start() for match in re.finditer(r"^(\.L\w+):", listing, re.M)}
    ends = {match[1]: match.end() for match in re.finditer(r"s_c?branch\w* (\.L\w+)", listing)}
    return [listing[labels[label] : end] for label, end in ends.items() if labels[label] < end]


def count_copies(loop: str) -> int:
    accumulators = {(file, n) for file, low, high in MATRIX.findall(loop) for n in range(int(low), int(high) + 1)}
    return sum((a, int(i)) in accumulators or (b, int(j)) in accumulators for a, i, b, j in MOVE.findall(loop))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", type=shlex.split, required=True, help="with its flags")
    parser.add_argument("sources", type=Path, nargs="+")
    options = parser.parse_args()
    total = 0
    for source in options.sources:
        listing = subprocess.run([*options.compiler, source, "-o", "-"], check=True, stdout=subprocess.PIPE, text=True)
        copies = max(map(count_copies, loops(listing.stdout)), default=0)
        print(f"{copies:5} {source.name}")
        total += copies
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
