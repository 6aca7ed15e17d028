"""Times seeded random straight-line programs in swell-run and in llvm-mca. usage: against_mca.py INCLUDES PREFIX"""

import json
import random
import re
import subprocess
import sys

TOLERANCE = 0.02
# llvm-mca's unit of time in cycles, and the programs that it models: from gfx11 it ignores waits, and on gfx12 it makes
# a quick instruction finish after a slow one before it.
KINDS = ["chain", "vector", "mixed", "loads"]
PROCESSORS = {"gfx900": (4, KINDS), "gfx942": (4, KINDS), "gfx1030": (1, KINDS), "gfx1100": (1, KINDS[:3]),
              "gfx1201": (1, KINDS[:2])}
VECTOR = ["v_add_f32 v{0}, v{1}, v{2}", "v_fma_f32 v{0}, v{1}, v{2}, v{2}", "v_xor_b32 v{0}, v{1}, v{2}"]
SCALAR = ["s_add_u32 s1{0}, s1{1}, s1{2}", "s_lshl_b32 s1{0}, s1{1}, s1{2}"]


def program(rng, kind):
    lines = []
    for index in range(240):
        registers = [1, 1, 1] if kind == "chain" else [rng.randrange(1, 9) for _ in range(3)]
        if kind == "loads" and index % 40 in (5, 25):
            lines.append("global_load_dword v9, v10, s[2:3]" if index % 40 == 5 else "s_waitcnt vmcnt(0)")
        else:
            lines.append(rng.choice(VECTOR if kind in ("chain", "vector") else VECTOR + SCALAR).format(*registers))
    return lines


def emulated(processor, lines, includes, prefix):
    wave = 32 if PROCESSORS[processor][0] == 1 else 64
    source = "\n".join(['.include "kernel.inc"', "kernel test", "v_mov_b32 v10, 0", "load_pointer", *lines, "s_endpgm"])
    subprocess.run(["llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-filetype=obj", "-I", includes,
                    "--defsym", f"WAVE={wave}", "-o", prefix + ".o"], input=source, text=True, check=True)
    subprocess.run(["ld.lld", "-shared", prefix + ".o", "-o", prefix + ".hsaco"], check=True)
    subprocess.run(["swell-run", prefix + ".hsaco", "--kernel", "test", "--groups", "1", "--group-size", "1",
                    "--arg", f"out:{prefix}.out:4", "--stats", prefix + ".json"], check=True)
    with open(prefix + ".json") as statistics:
        return json.load(statistics)["lone_cycles"]


def analysed(processor, lines):
    report = subprocess.run(["llvm-mca", "-mtriple=amdgcn", f"-mcpu={processor}", "--iterations=1"],
                            input="\n".join(lines), text=True, capture_output=True, check=True).stdout
    return int(re.search(r"Total Cycles: +(\d+)", report)[1]) * PROCESSORS[processor][0]


def main():
    rng, failed = random.Random(1), False
    for processor, (_, kinds) in PROCESSORS.items():
        start_up = emulated(processor, [], *sys.argv[1:])
        for kind in kinds:
            lines = program(rng, kind)
            ours, theirs = emulated(processor, lines, *sys.argv[1:]) - start_up, analysed(processor, lines)
            print(processor, kind, ours, theirs)
            failed |= abs(ours / theirs - 1) > TOLERANCE
    return failed


sys.exit(main())
