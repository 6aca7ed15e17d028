#!/usr/bin/env python3
"""Compiles random programs, runs them in the emulator, and compares each lane's output with what the host computes.

A seed decides the program, the processor, the wave size, the register budget and which LLVM passes run first. A failing
program is kept, after being made smaller if --reduce is given. The last line counts passes and failures.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from generate import generate
from program import constant

PASSES = [
    "",
    "mem2reg",
    "mem2reg",
    "sroa,simplifycfg",
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,gvn",
    "default<O2>",
]


def generation(processor):
    return int(processor[3:-2])


class Case:
    def __init__(self, seed, options):
        random = Random(seed)
        self.options = options
        processor = random.choice(options.processors)
        self.program = generate(seed, flat=generation(processor) > 6)
        self.passes = random.choice(PASSES)
        # The last dword of a descriptor for raw 32-bit data.
        self.buffer_flags = 0x31016000 if generation(processor) >= 10 else 0x27000
        # Before gfx8, a scalar offset defeats the range check, so it goes into the base.
        self.scalar_offset_mask = -1 if generation(processor) >= 8 else 0
        self.flags = [f"-mcpu={processor}"]
        if generation(processor) >= 10:
            self.flags.append(f"-mattr=+wavefrontsize{random.choice([32, 64])}")
        if random.random() < 0.4 and not options.no_budgets:
            self.flags += [f"--max-vgprs={random.randint(12, 64)}", f"--max-sgprs={random.randint(16, 64)}"]

    def text(self):
        text = self.program.text().replace("BUFFER_FLAGS", str(self.buffer_flags))
        text = text.replace("SCALAR_OFFSET_MASK", str(self.scalar_offset_mask))
        if not self.passes:
            return text
        return subprocess.run(
            ["opt-22", "-S", f"-passes={self.passes}"], input=text, text=True, capture_output=True, check=True
        ).stdout

    def fault(self):
        """What is wrong, if anything."""
        with tempfile.TemporaryDirectory() as name:
            source, code, inputs, output = (Path(name, file) for file in ("in.ll", "code.hsaco", "in.bin", "out.bin"))
            expected = self.program.output()
            source.write_text(self.text())
            inputs.write_bytes(self.program.inputs)
            output.write_bytes(bytes(len(expected)))
            for command in (
                [*self.options.compiler, *self.flags, "-filetype=hsaco", source, "-o", code],
                [
                    *self.options.runner,
                    code,
                    "--kernel",
                    "fuzz",
                    "--groups",
                    "1",
                    "--group-size",
                    str(self.program.lanes),
                    "--arg",
                    f"inout:{output}:{output}",
                    "--arg",
                    f"in:{inputs}",
                ],
            ):
                try:
                    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)
                except subprocess.TimeoutExpired:
                    return f"{Path(command[0]).name} did not finish"
                if done.returncode:
                    return f"{Path(command[0]).name} exited with {done.returncode}: {done.stderr.strip()[:400]}"
            wrong = [index for index, pair in enumerate(zip(output.read_bytes(), expected)) if pair[0] != pair[1]]
            per_lane = len(expected) // self.program.lanes
            return "wrong output: lane %d, byte %d" % divmod(wrong[0], per_lane) if wrong else None

    def reduce(self, fault):
        """Deletes statements and simplifies expressions for as long as a fault of the same kind remains."""

        def keeps_fault(items, index, replacement):
            old = items[index : index + 1]
            items[index : index + 1] = replacement
            if (self.fault() or "")[:12] == fault[:12]:
                return True
            items[index : index + len(replacement)] = old
            return False

        blocks = [block for function in reversed(self.program.functions) for block in reversed(function.blocks)]
        for block in blocks:
            for index in reversed(range(len(block.statements))):
                if not block.statements[index].essential:
                    keeps_fault(block.statements, index, [])
        # Zero is a safe value for anything but a divisor.
        work = [statement for block in blocks for statement in block.statements if not statement.essential]
        while work:
            user = work.pop()
            for index, operand in enumerate(user.operands):
                if operand.operands and not ("div" in user.text or "rem" in user.text):
                    if not keeps_fault(user.operands, index, [constant(operand.type, 0)]):
                        work.append(operand)


def run(options, seed):
    case = Case(seed, options)
    if not (fault := case.fault()):
        return None
    if options.reduce:
        case.reduce(fault)
    options.keep.mkdir(parents=True, exist_ok=True)
    path = options.keep / f"{seed}.ll"
    path.write_text(f"; {shlex.join(case.flags)}, {case.program.lanes} lanes\n{case.text()}")
    path.with_suffix(".in").write_bytes(case.program.inputs)
    path.with_suffix(".expected").write_bytes(case.program.output())
    return f"FAIL {path} {shlex.join(case.flags)}: {fault}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", type=shlex.split, default="swell --check")
    parser.add_argument("--runner", type=shlex.split, default="swell-run --strict")
    parser.add_argument("--processors", type=lambda text: text.split(","), default="gfx1100")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"), help="the folder for failing programs")
    parser.add_argument("--reduce", action="store_true")
    parser.add_argument("--no-budgets", action="store_true", help="for a compiler that lacks Swell's --max-vgprs")
    options = parser.parse_args()
    failed = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for report in filter(None, pool.map(partial(run, options), range(options.seed, options.seed + options.count))):
            failed += 1
            print(report, flush=True)
    print(f"{options.count - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
