"""Compiles operations into kernels, runs them on chosen operands, and compares the results with Python's."""

import itertools
import random
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

SAMPLES = 64


@dataclass(frozen=True)
class Type:
    """An integer type. Every value, of whatever type, is held as its bits."""

    bits: int

    @property
    def name(self):
        return f"i{self.bits}"

    @property
    def mask(self):
        return (1 << self.bits) - 1

    def signed(self, bits):
        return bits - (bits >> (self.bits - 1) << self.bits)

    def literal(self, bits):
        return str(self.signed(bits))

    def sample(self, rng):
        length = rng.randint(0, self.bits)
        near_power = (1 << length) + rng.randint(-2, 2)
        value = rng.choice([near_power, rng.getrandbits(length), rng.getrandbits(self.bits), rng.randint(0, 3)])
        return (value if rng.random() < 0.7 else -value) & self.mask

    def agrees(self, got, expected, _ulps):
        return got == expected & self.mask


@dataclass
class Case:
    """`text` computes %r from {0}, {1}, ...; in it, {type[i]} is an operand's type and {result} the result's.

    `expect` takes the operands' bits, and gives the result's, or None if the operation is not defined for them.
    """

    text: str
    operands: Sequence[Type]
    result: Type
    expect: Callable[..., int | None]
    ulps: float = 0
    lanes: int = 1
    constants: dict[int, int] = field(default_factory=dict)
    draw: Callable[[random.Random], Sequence[int]] | None = None

    def spell(self, scalar):
        return scalar if self.lanes == 1 else f"<{self.lanes} x {scalar}>"

    def dwords(self, kind):
        return (kind.bits * self.lanes + 31) // 32

    def sample(self, rng):
        for _ in range(1000):
            drawn = self.draw(rng) if self.draw else [kind.sample(rng) for kind in self.operands]
            values = [self.constants.get(i, value) for i, value in enumerate(drawn)]
            if (expected := self.expect(*values)) is not None:
                return values, expected
        raise ValueError(f"no valid operands for {self.text} with {self.constants}")


def emit_case(case, name, offsets):
    """Operands are cut from whole dwords, so that those narrower have noise above them."""
    lines, operands = [], []
    for i, kind in enumerate(case.operands):
        if i in case.constants:
            literal = kind.literal(case.constants[i])
            operands.append(literal if case.lanes == 1 else f"splat ({kind.name} {literal})")
            continue
        value, padded, exact = f"%{name}.{i}", 32 * case.dwords(kind), kind.bits * case.lanes
        lines += [
            f"{value}.p = getelementptr i32, ptr addrspace(1) %in.row, i32 {offsets[i]}",
            f"{value}.w = load i{padded}, ptr addrspace(1) {value}.p, align 4",
            f"{value}.n = {'trunc' if exact < padded else 'bitcast'} i{padded} {value}.w to i{exact}",
            f"{value} = bitcast i{exact} {value}.n to {case.spell(kind.name)}",
        ]
        operands.append(value)
    types = [case.spell(kind.name) for kind in case.operands]
    text = case.text.replace("%", f"%{name}.")
    lines.append(text.format(*operands, type=types, result=case.spell(case.result.name), bool=case.spell("i1")))
    padded, exact = 32 * case.dwords(case.result), case.result.bits * case.lanes
    return lines + [
        f"%{name}.n = bitcast {case.spell(case.result.name)} %{name}.r to i{exact}",
        f"%{name}.w = {'zext' if exact < padded else 'bitcast'} i{exact} %{name}.n to i{padded}",
        f"%{name}.p = getelementptr i32, ptr addrspace(1) %out.row, i32 {offsets[-1]}",
        f"store i{padded} %{name}.w, ptr addrspace(1) %{name}.p, align 4",
    ]


class Batch:
    """Cases in one pair of kernels. Each sample has a row of the input and of the output, and a lane or a wave."""

    def __init__(self, cases, attributes):
        self.cases, self.attributes = cases, attributes
        self.offsets, self.in_dwords, self.out_dwords = [], 0, 0
        for case in cases:
            starts = list(itertools.accumulate(map(case.dwords, case.operands), initial=self.in_dwords))
            self.offsets.append(starts[:-1] + [self.out_dwords])
            self.in_dwords = starts[-1]
            self.out_dwords += case.dwords(case.result)

    def kernel(self, name, index):
        lines = [
            f"%index = call i32 @llvm.amdgcn.{index}.id.x()",
            f"%in.row = getelementptr [{self.in_dwords} x i32], ptr addrspace(1) %in, i32 %index",
            f"%out.row = getelementptr [{self.out_dwords} x i32], ptr addrspace(1) %out, i32 %index",
        ]
        for number, (case, offsets) in enumerate(zip(self.cases, self.offsets)):
            lines += emit_case(case, f"c{number}", offsets)
        parameters = "ptr addrspace(1) noalias readonly %in, ptr addrspace(1) noalias %out"
        header = f"define amdgpu_kernel void @{name}({parameters}) {self.attributes} {{"
        return "\n".join([header, *lines, "ret void", "}\n"])

    def draw_row(self, rng):
        """Gives the row's bytes, and for each case the operands and the result of each element."""
        row, drawn = b"", []
        for case in self.cases:
            elements = [case.sample(rng) for _ in range(case.lanes)]
            for i, kind in enumerate(case.operands):
                bits = rng.getrandbits(32)
                for values, _ in reversed(elements):
                    bits = bits << kind.bits | values[i]
                size = 4 * case.dwords(kind)
                row += (bits % 256**size).to_bytes(size, "little")
            drawn.append(elements)
        return row, drawn

    def results(self, output, number, sample):
        case = self.cases[number]
        start = 4 * (sample * self.out_dwords + self.offsets[number][-1])
        bits = int.from_bytes(output[start:start + 4 * case.dwords(case.result)], "little")
        return [bits >> case.result.bits * lane & case.result.mask for lane in range(case.lanes)]

    def first_mismatch(self, number, rows, output, reference):
        case = self.cases[number]
        for sample, (_, drawn) in enumerate(rows):
            wanted = self.results(reference, number, sample) if reference else [result for _, result in drawn[number]]
            for (values, _), got, expected in zip(drawn[number], self.results(output, number, sample), wanted):
                if not case.result.agrees(got, expected, case.ulps):
                    return (
                        f"c{number}: {case.text!r} on {case.spell(case.operands[0].name)} to {case.result.name}, "
                        f"constants {list(case.constants)}: {[hex(v) for v in values]} gave {got:#x}, not {expected:#x}"
                    )
        return None


def check(cases, prefix, rng, flags, attributes="", against_llc=False, kernels=("divergent", "uniform")):
    """Returns a message for each case that gives a wrong result, with divergent or with uniform operands."""
    batch = Batch(cases, attributes)
    source, data, results = (Path(f"{prefix}.{suffix}") for suffix in ("ll", "in", "out"))
    metadata = "!0 = !{float 2.5}\n"
    source.write_text(batch.kernel("divergent", "workitem") + batch.kernel("uniform", "workgroup") + metadata)
    command = ["-mtriple=amdgcn-amd-amdhsa", *flags, source, "-o"]
    subprocess.run(["swell", "--check", *command, f"{prefix}.hsaco"], check=True)
    if against_llc:
        subprocess.run(["llc", "-filetype=obj", *command, f"{prefix}.llc.o"], check=True)
        subprocess.run(["ld.lld", "-shared", f"{prefix}.llc.o", "-o", f"{prefix}.llc.hsaco"], check=True)
    rows = [batch.draw_row(rng) for _ in range(SAMPLES)]
    data.write_bytes(b"".join(row for row, _ in rows))

    def run(code, kernel, *options):
        launch = ["--kernel", kernel, "--groups", str(SAMPLES if kernel == "uniform" else 1)]
        launch += ["--group-size", str(SAMPLES if kernel == "divergent" else 1)]
        arguments = ["--arg", f"in:{data}", "--arg", f"out:{results}:{4 * SAMPLES * batch.out_dwords}"]
        subprocess.run(["swell-run", code, *options, *launch, *arguments], check=True)
        return results.read_bytes()

    messages = []
    for kernel in kernels:
        output = run(f"{prefix}.hsaco", kernel, "--strict")
        reference = against_llc and run(f"{prefix}.llc.hsaco", kernel)
        found = (batch.first_mismatch(number, rows, output, reference) for number in range(len(cases)))
        messages += [f"{source}: {kernel} {message}" for message in found if message]
    return messages
