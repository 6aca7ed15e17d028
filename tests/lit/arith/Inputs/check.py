"""Runs all operations of some types through swell and swell-run, and reports those that differ from Python's.

The target's own intrinsics are compared with llc's code instead.
"""

import argparse
import itertools
import random
import sys

import floats
import harness
import integers
import intrinsics
import processors
import rarities
import specialties

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("prefix", help="of the files that it writes")
parser.add_argument("types", nargs="+", help="i24, 3xi16, half, flushed (float without denormals), alu, cross-lane...")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--wave64", action="store_true")
parser.add_argument("--processors")
options = parser.parse_args()

wave_wide = {"cross-lane": intrinsics.cross_lane, "wmma": intrinsics.matrices, **specialties.GROUPS}
messages = []
for processor, name in itertools.product(processors.chosen(options.processors), options.types):
    prefix, rng = f"{options.prefix}.{processor}.{name}", random.Random(f"{options.seed} {name}")
    wave = 64 if options.wave64 else processors.wave_sizes(processor)[0]
    flags = [f"-mcpu={processor}", f"-mattr=+wavefrontsize{wave}"]
    if name == "alu":
        messages += harness.check(list(intrinsics.alu()), prefix, rng, flags, against_llc=True)
    elif name in rarities.GROUPS:
        messages += harness.check(list(rarities.GROUPS[name]()), prefix, rng, flags, "strictfp")
    elif name in wave_wide:
        cases = wave_wide[name](wave)
        messages += harness.check(list(cases), prefix, rng, flags, against_llc=True, kernels=["divergent"])
    else:
        count, _, element = name.rpartition("x")
        kind, lanes = floats.FORMATS.get(element), int(count or 1)
        cases = floats.cases(kind, lanes) if kind else integers.cases(int(element[1:]), lanes, rng)
        attributes = '"denormal-fp-math-f32"="preserve-sign"' if element == "flushed" else ""
        messages += harness.check(list(cases), prefix, rng, flags, attributes)
sys.exit("\n".join(messages) or None)
