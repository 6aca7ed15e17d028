"""A program that can both print itself as LLVM IR and run, one lane at a time, on the host.

Every value is a bit pattern, held as an unsigned integer. Variables are allocas, so any statement may be deleted and
any edge moved without making the program invalid.
"""

import re
import struct
from dataclasses import dataclass, field
from typing import Callable

INPUT_BYTES = 4096
LANE_BYTES = 64  # of each lane's own memory, in each address space
SPACES = {"global": 1, "lds": 3, "scratch": 5}


def width(type_):
    if vector := re.fullmatch(r"<(\d+) x (\w+)>", type_):
        return int(vector[1]) * width(vector[2])
    return {"half": 16, "float": 32, "double": 64}.get(type_) or int(type_[1:])


def signed(bits, size):
    return bits - (bits >> (size - 1) << size)


@dataclass
class Lane:
    """What one lane can see."""

    inputs: bytes
    index: int
    memory: dict = field(default_factory=lambda: {space: bytearray(LANE_BYTES) for space in SPACES})
    variables: dict = field(default_factory=dict)


class Writer:
    def __init__(self):
        self.lines = []
        self.count = 0

    def emit(self, text, operands=()):
        """Writes instructions in which $0, $1 ... are the operands and $a, $b ... new values; $r is returned."""
        self.count += 1
        text = re.sub(r"\$(\d)", lambda match: operands[int(match[1])], text)
        self.lines += ["  " + line.strip() for line in re.sub(r"\$([a-z])", rf"%\g<1>.{self.count}", text).split(";")]
        return f"%r.{self.count}"


@dataclass
class Expression:
    type: str
    text: str  # for Writer.emit, or a constant
    operands: list
    function: Callable  # of the lane and the operands' values

    def write(self, writer):
        if "$" not in self.text:
            return self.text
        return writer.emit(self.text, [operand.write(writer) for operand in self.operands])

    def evaluate(self, lane):
        return self.function(lane, *(operand.evaluate(lane) for operand in self.operands)) % (1 << width(self.type))


def constant(type_, bits):
    bits %= 1 << width(type_)
    text = str(signed(bits, width(type_))) if width(type_) > 1 else ["false", "true"][bits]
    return Expression(type_, text, [], lambda lane: bits)


@dataclass(eq=False)
class Variable:
    name: str
    type: str
    uniform: bool  # as far as the generator can tell

    def read(self):
        return Expression(
            self.type,
            f"$r = load {self.type}, ptr addrspace(5) %{self.name}",
            [],
            lambda lane: lane.variables.get(self, 0),
        )

    def assign(self, value):
        return Statement(
            f"store {self.type} $0, ptr addrspace(5) %{self.name}",
            [value],
            lambda lane, bits: lane.variables.__setitem__(self, bits),
        )


@dataclass
class Statement:
    text: str
    operands: list
    function: Callable
    essential: bool = False  # the program might not end without it


@dataclass(eq=False)
class Block:
    statements: list = field(default_factory=list)
    selector: Expression | None = (
        None  # an i1 takes targets[0] if true; an i32 is an index, and the last is the default
    )
    targets: list = field(default_factory=list)  # none: return


@dataclass(eq=False)
class Function:
    name: str
    parameters: list = field(default_factory=list)
    variables: list = field(default_factory=list)
    blocks: list = field(default_factory=list)
    result: Variable | None = None  # only the kernel has none

    def call(self, lane, *arguments):
        outer, lane.variables = lane.variables, dict(zip(self.parameters, arguments))
        block = self.blocks[0]
        while True:
            for statement in block.statements:
                statement.function(lane, *(operand.evaluate(lane) for operand in statement.operands))
            if not block.targets:
                result, lane.variables = lane.variables.get(self.result, 0), outer
                return result
            choice = block.selector.evaluate(lane) if block.selector else 0
            choice = 1 - choice if block.selector and block.selector.type == "i1" else choice
            block = block.targets[min(choice, len(block.targets) - 1)]

    def write(self, writer):
        if self.result:
            parameters = "".join(f", {p.type} %{p.name}.in" for p in self.parameters)
            writer.lines.append(
                f"define internal {self.result.type} @{self.name}({CONTEXT}{parameters}) noinline #0 {{"
            )
        else:
            writer.lines.append(
                f"define amdgpu_kernel void @{self.name}(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {{"
            )
            writer.lines += KERNEL_PROLOGUE.splitlines()
        for variable in self.variables:
            first = f"%{variable.name}.in" if variable in self.parameters else "zeroinitializer"
            writer.lines += [
                f"  %{variable.name} = alloca {variable.type}, addrspace(5)",
                f"  store {variable.type} {first}, ptr addrspace(5) %{variable.name}",
            ]
        writer.lines.append("  br label %b0")
        labels = {block: f"b{index}" for index, block in enumerate(self.blocks)}
        for block in self.blocks:
            writer.lines.append(labels[block] + ":")
            for statement in block.statements:
                writer.emit(statement.text, [operand.write(writer) for operand in statement.operands])
            writer.emit(self.terminator(block, [f"label %{labels[target]}" for target in block.targets], writer))
        writer.lines.append("}")

    def terminator(self, block, targets, writer):
        if not targets:
            return f"ret {self.result.type} {self.result.read().write(writer)}" if self.result else "ret void"
        if not block.selector:
            return f"br {targets[0]}"
        selector = block.selector.write(writer)
        if block.selector.type == "i1":
            return f"br i1 {selector}, {', '.join(targets)}"
        cases = " ".join(f"i32 {index}, {target}" for index, target in enumerate(targets[:-1]))
        return f"switch i32 {selector}, {targets[-1]} [{cases}]"


# What every function can name. Callers pass it on.
CONTEXT = "ptr addrspace(1) %in, ptr addrspace(1) %global, ptr addrspace(3) %lds, ptr addrspace(5) %scratch"
KERNEL_PROLOGUE = f"""\
  %scratch = alloca [{LANE_BYTES} x i8], align 16, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %global = getelementptr inbounds [{LANE_BYTES} x i8], ptr addrspace(1) %out, i32 %lane
  %lds = getelementptr inbounds [{LANE_BYTES} x i8], ptr addrspace(3) @lds, i32 %lane
  store <{LANE_BYTES} x i8> zeroinitializer, ptr addrspace(3) %lds, align 16
  store <{LANE_BYTES} x i8> zeroinitializer, ptr addrspace(5) %scratch, align 16"""


@dataclass
class Program:
    functions: list  # the kernel is the last
    lanes: int
    inputs: bytes

    def text(self):
        writer = Writer()
        writer.lines += [
            'target triple = "amdgcn-amd-amdhsa"',
            f"@lds = internal addrspace(3) global [{self.lanes * LANE_BYTES} x i8] poison, align 16",
        ]
        for function in self.functions:
            function.write(writer)
        writer.lines.append(f'attributes #0 = {{ nounwind convergent "amdgpu-flat-work-group-size"="1,{self.lanes}" }}')
        return "\n".join(writer.lines) + "\n"

    def output(self):
        """What the kernel leaves in a buffer of zeros."""
        lanes = [Lane(self.inputs, index) for index in range(self.lanes)]
        for lane in lanes:
            self.functions[-1].call(lane)
        return b"".join(lane.memory["global"] for lane in lanes)


def to_float(bits, type_):
    return struct.unpack(FLOAT_FORMATS[type_], bits.to_bytes(width(type_) // 8, "little"))[0]


def from_float(number, type_):
    return int.from_bytes(struct.pack(FLOAT_FORMATS[type_], number), "little")


FLOAT_FORMATS = {"half": "<e", "float": "<f", "double": "<d"}
