"""Writes kernels that use images, compiles them at each wave size, runs them, and checks every lane's results.

usage: TEST.py SCRATCH_FOLDER PROCESSOR[,...] COMPILER[,...]

An operand is a type and a value, such as "i32 %t1". Inputs and expectations are lists with an item for each lane.
"""

import math
import random
import struct
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from texels import Image, Sampler

LANES = range(72)  # a whole wave, and part of another
UNWRITTEN = b"\xde\xc0\xad\x0b"
COMPILERS = {"swell": ["swell", "--check"], "llc": ["llc"]}
CODES = {"i32": "<I", "i16": "<H2x", "float": "<f", "half": "<e2x"}
TOLERANCES = {"float": 1e-6, "half": 1e-3}
TFE, LWE = 1, 2


def vector(element: str, count: int) -> str:
    return element if count == 1 else f"<{count} x {element}>"


def type_of(operand: str) -> str:
    return operand.rpartition(" ")[0]


def name_of(operand: str) -> str:
    return operand.rpartition(" ")[2]


def pack(kind: str, value: Any) -> bytes:
    return struct.pack(CODES[kind], value % 2 ** int(kind[1:]) if kind[0] == "i" else value)


def agrees(kind: str, actual: bytes, wanted: Any) -> bool:
    if wanted is None or actual == UNWRITTEN:
        return wanted is None and actual == UNWRITTEN
    if kind not in TOLERANCES:
        return actual == pack(kind, wanted)
    return math.isclose(struct.unpack("<f", actual)[0], wanted, rel_tol=TOLERANCES[kind], abs_tol=1e-7)


class Kernel:
    def __init__(self, name: str, images: Sequence[Image], samplers: Sequence[Sampler] = (), llc: bool = True):
        self.name, self.images, self.samplers, self.suits_llc = name, images, samplers or [Sampler()], llc
        self.random = random.Random(name)
        self.lines = ["entry:", "%lane = call i32 @llvm.amdgcn.workitem.id.x()"]
        self.block = "%entry"
        self.inputs = b""
        self.columns: list[tuple[str, str, Sequence[Any]]] = []

    def let(self, kind: str, instruction: str) -> str:
        self.lines.append(f"%t{len(self.lines)} = {instruction}")
        return f"{kind} %t{len(self.lines) - 1}"

    def label(self, name: str) -> None:
        self.lines.append(f"{name}:")
        self.block = f"%{name}"

    def slot(self, buffer: str, column: int) -> str:
        pointer = f"getelementptr inbounds [{len(LANES)} x i32], ptr addrspace(1) {buffer}, i32 {column}, i32 %lane"
        return self.let("ptr addrspace(1)", pointer)

    def input(self, kind: str, values: Iterable[Any]) -> str:
        slot = self.slot("%in", len(self.inputs) // (4 * len(LANES)))
        self.inputs += b"".join(pack(kind, value) for value, _ in zip(values, LANES, strict=True))
        return self.let(kind, f"load {kind}, {slot}")

    def inputs_of(self, kind: str, rows: Sequence[Sequence[Any]]) -> list[str]:
        return [self.input(kind, column) for column in zip(*rows)]

    def join(self, elements: Sequence[str]) -> str:
        kind = vector(type_of(elements[0]), len(elements))
        if len(elements) == 1:
            return elements[0]
        result = f"{kind} poison"
        for index, element in enumerate(elements):
            result = self.let(kind, f"insertelement {result}, {element}, i32 {index}")
        return result

    def bitcast(self, operand: str, element: str) -> str:
        """Between i32 and float, or vectors of them. Stores and queries take only floats."""
        kind = type_of(operand).replace("float", element).replace("i32", element)
        return self.let(kind, f"bitcast {operand} to {kind}")

    def image(self, index: str = "i32 0", dwords: int = 8) -> str:
        return self.descriptor(f"[16 x i32], ptr addrspace(4) %images, {index}", dwords)

    def sampler(self, index: str = "i32 0") -> str:
        return self.descriptor(f"[4 x i32], ptr addrspace(4) %samplers, {index}", 4)

    def descriptor(self, place: str, dwords: int) -> str:
        pointer = self.let("ptr addrspace(4)", f"getelementptr inbounds {place}")
        return self.let(vector("i32", dwords), f"load {vector('i32', dwords)}, {pointer}, align 16")

    def call(self, kind: str, intrinsic: str, *operands: str) -> str:
        instruction = f"call {kind} @llvm.amdgcn.{intrinsic}({', '.join(operands)})"
        if kind != "void":
            return self.let(kind, instruction)
        self.lines.append(instruction)
        return ""

    def call_with_status(self, kind: str, intrinsic: str, *operands: str) -> tuple[str, str]:
        pair = self.call(f"{{{kind}, i32}}", intrinsic, *operands)
        return self.let(kind, f"extractvalue {pair}, 0"), self.let("i32", f"extractvalue {pair}, 1")

    def expect(self, operand: str, values: Sequence[Any], what: str = "") -> None:
        """None for a lane that must not get here."""
        kind = type_of(operand)
        stored = self.let("float", f"fpext {operand} to float") if kind == "half" else operand
        self.lines.append(f"store {stored}, {self.slot('%out', len(self.columns))}")
        self.columns.append((kind, f"{what} {operand}", values))

    def expect_elements(self, operand: str, rows: Sequence[Any], what: str = "", used: Iterable[int] = ()) -> None:
        if not operand.startswith("<"):
            return self.expect(operand, [row and row[0] for row in rows], what)
        count, _, element = type_of(operand)[1:-1].split()
        for index in used or range(int(count)):
            value = self.let(element, f"extractelement {operand}, i32 {index}")
            self.expect(value, [row and row[index] for row in rows], f"{what} element {index}")

    @contextmanager
    def only(self, active: Sequence[bool]) -> Iterator[None]:
        """What is written inside runs in some lanes."""
        condition = self.let("i1", f"icmp ne {self.input('i32', active)}, 0")
        number = len(self.lines)
        self.lines.append(f"br {condition}, label %then{number}, label %after{number}")
        self.label(f"then{number}")
        yield
        self.lines.append(f"br label %after{number}")
        self.label(f"after{number}")

    def text(self) -> str:
        return (f"define amdgpu_kernel void @{self.name}(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, "
                "ptr addrspace(4) %images, ptr addrspace(4) %samplers) {\n" + "\n".join(self.lines) + "\nret void\n}\n")

    def arguments(self, folder: Path) -> list[str]:
        folder.mkdir(exist_ok=True)
        (folder / "in").write_bytes(self.inputs)
        (folder / "unwritten").write_bytes(UNWRITTEN * len(LANES) * len(self.columns))
        words = ["--arg", f"inout:{folder}/unwritten:{folder}/out", "--arg", f"in:{folder}/in"]
        for index, image in enumerate(self.images):
            (folder / f"{index}.in").write_bytes(image.initial)
            saved = f",out={folder}/{index}.out" if image.is_written else ""
            words += ["--element" if index else "--arg", f"{image.spec()},in={folder}/{index}.in{saved}"]
        for index, sampler in enumerate(self.samplers):
            words += ["--element" if index else "--arg", sampler.spec()]
        return words

    def mistakes(self, folder: Path) -> Iterator[str]:
        out = (folder / "out").read_bytes()
        for column, (kind, what, values) in enumerate(self.columns):
            for lane, wanted in zip(LANES, values, strict=True):
                actual = out[4 * (column * len(LANES) + lane):][:4]
                if not agrees(kind, actual, wanted):
                    yield f"{what}, lane {lane}: {actual[::-1].hex()} {struct.unpack('<f', actual)} is not {wanted}"
                    break
        for index, image in enumerate(self.images):
            if image.is_written and image.bytes() != (folder / f"{index}.out").read_bytes():
                yield f"image {index} ends with the wrong texels"


def succeeds(*command: object) -> bool:
    return subprocess.run(list(map(str, command)), timeout=300).returncode == 0


def check(kernels: Sequence[Kernel], folder: Path, processor: str, compiler: str, wave: int) -> Iterator[str]:
    source, relocatable, code = (folder / f"{processor}-{compiler}-{wave}.{end}" for end in ("ll", "o", "hsaco"))
    source.write_text("".join(kernel.text() for kernel in kernels))
    target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={processor}", f"-mattr=+wavefrontsize{wave}"]
    if not (succeeds(*COMPILERS[compiler], *target, "-filetype=obj", source, "-o", relocatable)
            and succeeds("ld.lld", "-shared", "--no-undefined", relocatable, "-o", code)):
        yield f"{source} does not compile"
        return
    for kernel in kernels:
        launch = ["--kernel", kernel.name, "--groups", 1, "--group-size", len(LANES)]
        ran = succeeds("swell-run", code, *["--strict"] * (compiler == "swell"), *launch,
                       *kernel.arguments(folder / kernel.name))
        for mistake in kernel.mistakes(folder / kernel.name) if ran else ["faults"]:
            yield f"{code.name}: {kernel.name}: {mistake}"


def run(describe: Callable[[int], Iterable[Kernel]]) -> None:
    """`describe` gives the kernels for a generation, such as 11."""
    folder, processors, compilers = Path(sys.argv[1]), sys.argv[2].split(","), sys.argv[3].split(",")
    folder.mkdir(parents=True, exist_ok=True)
    mistakes: list[str] = []
    for processor in processors:
        generation = int(processor[3:-2])
        kernels = list(describe(generation))
        assert kernels and all(kernel.columns for kernel in kernels), "a kernel expects nothing"
        for compiler in compilers:
            chosen = [kernel for kernel in kernels if kernel.suits_llc or compiler != "llc"]
            for wave in (32, 64) if generation >= 10 else (64,):
                mistakes += check(chosen, folder, processor, compiler, wave)
    if mistakes:
        sys.exit("\n".join(mistakes[:40]))
