"""Runs all operations of some types through swell and swell-run, and reports those that differ from Python's.

The target's own intrinsics are compared with llc's code instead.
"""

import argparse
import random
import sys

import floats
import harness
import integers
import intrinsics

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("prefix", help="of the files that it writes")
parser.add_argument("types", nargs="+", help="i24, 3xi16, half, flushed (float without denormals), alu, cross-lane...")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--wave64", action="store_true")
options = parser.parse_args()

flags = ["-mcpu=gfx1100"] + ["-mattr=+wavefrontsize64"] * options.wave64
messages = []
for name in options.types:
    prefix, rng = f"{options.prefix}.{name}", random.Random(f"{options.seed} {name}")
    wave = 64 if options.wave64 else 32
    if name == "alu":
        messages += harness.check(list(intrinsics.alu()), prefix, rng, flags, against_llc=True)
    elif name == "cross-lane":
        cases = intrinsics.cross_lane(wave)
        messages += harness.check(list(cases), prefix, rng, flags, against_llc=True, kernels=["divergent"])
    else:
        count, _, element = name.rpartition("x")
        kind, lanes = floats.FORMATS.get(element), int(count or 1)
        cases = floats.cases(kind, lanes) if kind else integers.cases(int(element[1:]), lanes, rng)
        attributes = '"denormal-fp-math-f32"="preserve-sign"' if element == "flushed" else ""
        messages += harness.check(list(cases), prefix, rng, flags, attributes)
sys.exit("\n".join(messages) or None)
