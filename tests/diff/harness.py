"""Makes IR that was written only to be compiled fit to be run. Both compilers get the result.

Such IR stores through `poison`, branches on it, takes values from empty assembly and calls functions that do not exist.
Each of these gets a place of its own in made-up memory.
"""

import re

from signatures import SHADERS
from syntax import DEFINITION, NAME, NUMERIC, UNDEFINED, Header, bits_of, rewrite_bodies, split_list, split_type

PLACES = 0x5D00_0000_0000
LOW_PLACES = 0x1000_0000  # for GlobalISel, which cuts a constant address to 32 bits
LANE_BYTES, PLACE_BYTES = 256, 1 << 14
NOWHERE = rf"ptr(?: addrspace\((\d+)\))? (?:{UNDEFINED}|null\b)"
EMPTY_ASSEMBLY = r'  (?:(%\S+) = )?(?:tail )?call (.*) asm (?:sideeffect )?"(?: ?(?:;|//)[^"\\]*)?", "([^"]*)"\((.*)'
EXTERNAL_VARIABLE = rf"(?m)^(@{NAME}) = external ([\w ]*(?:addrspace\([014]\) \w* ?)?(?:global|constant) )(.*)"

# What made-up inputs would break, and what ties a function to one processor or one set of hidden inputs.
PROMISES = [
    (r" (?:nsw|nuw|nusw|exact|disjoint|nneg|samesign|noundef)(?= )", ""),
    (r" range\([^)]*\)|, !(?:range|noundef) !\d+", ""),
    (r"(?m)^ +(?:tail )?call void @llvm\.assume\(.*\n", ""),
    (r'"(?:target-cpu|InitialPSInputAddr)"="[^"]*"|"amdgpu-no-[\w-]+"(?:="[^"]*")?', ""),
    (r"(?m)^(attributes #\d+ = \{)", r'\1 "harness"'),
    (r"(?m)^(?:target triple|source_filename|;).*\n", ""),
    (r"(?m)^(define [\w ]*amdgpu_ps .*\)(?: \w*unnamed_addr)?(?: #\d+)?)( .*\{| \{)$",
     r'\1 "InitialPSInputAddr"="65535"\2'),
]


class Places:
    """Rewrites the body of one function."""

    def __init__(self, base: int, first: int = 0) -> None:
        self.base = base
        self.count = first
        self.prologue: list[str] = []

    def uniform(self) -> str:
        self.count += 1
        return f"ptr addrspace(4) inttoptr (i64 {self.base + self.count * PLACE_BYTES} to ptr addrspace(4))"

    def of_lane(self, lines: list[str]) -> str:
        self.count += 1
        self.prologue = ["  %place.low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)",
                         "  %place.lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %place.low)"]
        start = f"ptr addrspace(1) inttoptr (i64 {self.base + self.count * PLACE_BYTES} to ptr addrspace(1))"
        lines.append(f"  %place.{self.count} = getelementptr [{LANE_BYTES} x i8], {start}, i32 %place.lane")
        return f"ptr addrspace(1) %place.{self.count}"

    def load(self, kind: str, is_uniform: bool, lines: list[str]) -> str:
        place = self.uniform() if is_uniform else self.of_lane(lines)
        lines.append(f"  %place.{self.count}.value = load {kind}, {place}")
        return f"{kind} %place.{self.count}.value"

    def store(self, operand: str, lines: list[str]) -> None:
        kind, rest = split_type(operand)
        value = re.sub(r"^(?:(?:inreg|zeroext|signext) )*", "", rest)
        if re.fullmatch(NUMERIC, kind) and re.fullmatch(rf"%{NAME}", value) and not re.search(r"\([235]\)", kind):
            place = self.of_lane(lines)
            lines.append(f"  store volatile {kind} {value}, {place}")

    def feed_assembly(self, line: str, call: re.Match[str], lines: list[str]) -> str:
        """What empty assembly reads is stored, and what it defines is tied to an input."""
        name, kind, constraints, (operands, rest) = call[1], call[2], call[3], split_list(call[4])
        if not name:
            for operand in operands:
                self.store(operand, lines)
        elif re.fullmatch(NUMERIC, kind) and not operands and re.fullmatch(r"=[^,&]*", constraints):
            operand = self.load(kind, re.match(r"=\{?[sr]|=\{(vcc|m0|exec)", constraints) is not None, lines)
            return f'{line[:call.end(3)]},0"({operand}){rest}'
        return line

    def rewrite(self, body: list[str]) -> tuple[list[str], list[str]]:
        lines: list[str] = []
        for line in body:
            if call := re.match(EMPTY_ASSEMBLY, line):
                line = self.feed_assembly(line, call, lines)
            elif access := re.match(rf"  (?:store .*|%\S+ = load .*), ({NOWHERE})", line):
                place = self.uniform() if access[2] == "4" and "= load" in line else self.of_lane(lines)
                line = line[:access.start(1)] + place + line[access.end(1):]
            elif branch := re.match(rf"  (?:br|switch) ((i\d+) {UNDEFINED})", line):
                self.load("i32", True, lines)
                name = f"%place.{self.count}"
                cast = "bitcast" if branch[2] == "i32" else "trunc" if bits_of(branch[2]) < 32 else "zext"
                lines.append(f"  {name}.choice = {cast} i32 {name}.value to {branch[2]}")
                line = line.replace(branch[1], f"{branch[2]} {name}.choice")
            lines.append(line)
        return self.prologue, lines


def define_function(declaration: re.Match[str], base: int) -> str:
    """A function that stores its arguments and returns made-up data. It is weak, so that callers assume nothing."""
    header = Header.parse(declaration[0])
    if header.name.startswith(("llvm.", '"llvm.')) or header.convention not in ("c", "gfx"):
        return declaration[0]
    places, lines = Places(base, first=1 << 12), list[str]()
    parameters = [text if text == "..." else f"{text} %a{index}" for index, text in enumerate(header.parameters)]
    for parameter in parameters:
        if parameter != "...":
            places.store(parameter, lines)
    result = "void" if header.result == "void" else places.load(header.result, False, lines)
    keywords = [word for word in header.keywords if word != "extern_weak"]
    return "\n".join([f"define weak {' '.join([*keywords, header.result])} @{header.name}({', '.join(parameters)}) {{",
                      *places.prologue, *lines, f"  ret {result}", "}"])


def define_variable(declaration: re.Match[str]) -> str:
    kind, rest = split_type(declaration[3])
    return f"{declaration[1]} = weak {declaration[2]}{kind} zeroinitializer{rest}"


def runnable(ir: str, base: int) -> str:
    for pattern, replacement in PROMISES:
        ir = re.sub(pattern, replacement, ir)
    ir = rewrite_bodies(ir, lambda body: Places(base).rewrite(body))
    ir = re.sub(r"(?m)^declare .*", lambda declaration: define_function(declaration, base), ir)
    ir = re.sub(rf"(?m)^(@{NAME}) = (?:available_externally|common) ", r"\1 = weak ", ir)
    return re.sub(EXTERNAL_VARIABLE, define_variable, ir)


def only(ir: str, shaders: bool) -> str:
    """The module without its kernels, or without its shaders, as no kind of object that swell-diff runs holds both."""
    def is_kept(line: str) -> bool:
        convention = Header.parse(line).convention
        return convention != "kernel" if shaders else convention not in SHADERS
    ir = DEFINITION.sub(lambda function: function[0] if is_kept(function[1]) else "", ir)
    return ir if shaders else ir.replace(" amdgpu_gfx ", " ")  # which HSA does not have
