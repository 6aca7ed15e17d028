"""Rewrites of textual IR that leave two correct compilers no room to disagree."""

import re

# Everything by which IR lets a compiler choose a floating-point result.
FREEDOMS = [
    (r" (?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc)(?= )", ""),
    (r", !fpmath !\d+", ""),
    (r" nofpclass\([^)]*\)", ""),
    (r' "(?:unsafe|approx-func|no-nans|no-infs|no-signed-zeros)-fp-math"="true"', ""),
    (r"@llvm\.fmuladd\.", "@llvm.fma."),
]

# Addresses with a meaning in src/emu/diff/World.h.
UNDEFINED_WORDS = 0x5F00_0000_0000
UNDEFINED_HALVES = UNDEFINED_WORDS + 4096
FAULTING_ADDRESS = 0x7FFF_0000_0000

SCALAR = r"(?:float|half|double|i8|i16|i1|i32|i64)"
TYPE = rf"(?:<\d+ x {SCALAR}>|\b{SCALAR})"
UNDEFINED = r"(?:undef|poison)\b"

# llc 22 makes a truncated product a v_fma_mixlo_f16 that adds +0, and so turns -0 into +0. It also makes 0 - x a
# negation where the user is a minimum or a maximum, which may return either zero.
SIGN_CHANGING_FOLDS = (r"(.* = fptrunc )(float|<\d+ x float>) (%[\w.]+)( to .*half.*)"
                       r"|(.* = fsub )(float) (0\.0+e\+00)(, .*)")


def without_freedom(ir: str) -> str:
    for pattern, replacement in FREEDOMS:
        ir = re.sub(pattern, replacement, ir)
    declarations = re.findall(r"^declare .*(@llvm\.fma\.\w+)\(", ir, re.MULTILINE)
    for name in {name for name in declarations if declarations.count(name) > 1}:
        ir = re.sub(rf"^declare .*{re.escape(name)}\(.*\n", "", ir, count=1, flags=re.MULTILINE)
    return ir


class Exposure:
    """Rewrites the body of one function."""

    def __init__(self) -> None:
        self.definitions: dict[str, str] = {}
        self.guards = 0

    def define(self, expression: str) -> str:
        return self.definitions.setdefault(expression, f"%undefined.{len(self.definitions)}")

    def garbage(self, kind: str) -> str:
        address = UNDEFINED_HALVES if re.search("half|i16", kind) else UNDEFINED_WORDS
        return self.define(f"load {kind}, ptr addrspace(4) inttoptr (i64 {address} to ptr addrspace(4))")

    def fill_gaps(self, constant: re.Match[str]) -> str:
        """A vector that has garbage where a constant has undefined elements."""
        elements = constant[0].split(", ")
        size, kind = len(elements), f"<{len(elements)} x {constant[1]}>"
        mask = ", ".join(f"i32 {index + size * bool(re.search(UNDEFINED, element))}"
                         for index, element in enumerate(elements))
        return self.define(f"shufflevector {kind} {constant[0]}, {kind} {self.garbage(kind)}, <{size} x i32> <{mask}>")

    def replace_undefined(self, line: str) -> str:
        mask = ""
        if shuffle := re.fullmatch(r"(.* = shufflevector <(\d+) x .*)(, <\d+ x i32> [^%]*)", line):
            line, mask = shuffle[1], shuffle[3].replace("i32 poison", f"i32 {shuffle[2]}")
        line = re.sub(rf"<({SCALAR}) [^<>]*{UNDEFINED}[^<>]*>", self.fill_gaps, line)
        if phi := re.search(rf" = phi ({TYPE}) ", line):
            kind = phi[1]
            return re.sub(rf"\[ {UNDEFINED}", lambda _: f"[ {self.garbage(kind)}", line)
        return re.sub(rf"({TYPE}) {UNDEFINED}", lambda use: f"{use[1]} {self.garbage(use[1])}", line) + mask

    def guard(self, line: str) -> list[str]:
        """Instructions that fault if the line's result would be poison, or it should not be reached."""
        if line == "  unreachable":
            return ["  call void @llvm.trap()"]
        if access := re.search(r" = (?:extract|insert)element <(\d+) x .*, (i\d+ %[\w.]+)(?:, !.*)?$", line):
            value, limit = access[2], access[1]
        elif narrowing := re.search(r" = trunc nuw (i\d+ %[\w.]+) to i1$", line):
            value, limit = narrowing[1], "2"
        else:
            return []
        self.guards += 1
        name = f"%guard.{self.guards}"
        return [f"  {name}.valid = icmp ult {value}, {limit}",
                f"  {name}.address = select i1 {name}.valid, i64 {UNDEFINED_WORDS}, i64 {FAULTING_ADDRESS}",
                f"  {name}.pointer = inttoptr i64 {name}.address to ptr addrspace(1)",
                f"  {name} = load volatile i32, ptr addrspace(1) {name}.pointer"]

    def hide_operand(self, line: str) -> str:
        """Keeps llc from folds that change the sign of a zero."""
        if not (match := re.fullmatch(SIGN_CHANGING_FOLDS, line)):
            return line
        self.guards += 1
        name = f"%guard.{self.guards}"
        before, kind, operand, after = (group for group in match.groups() if group is not None)
        return f'  {name} = call {kind} asm "", "=v,0"({kind} {operand})\n{before}{kind} {name}{after}'

    def rewrite(self, body: str) -> str:
        lines = []
        for line in body.splitlines():
            lines += [*self.guard(line), self.hide_operand(self.replace_undefined(line))]
        first = 0 if lines[0].startswith(" ") else 1
        definitions = [f"  {name} = {expression}" for expression, name in self.definitions.items()]
        return "\n".join([*lines[:first], *definitions, *lines[first:], ""])


def with_undefined_exposed(ir: str) -> str:
    """For the reference: `undef` and `poison` become garbage, and some undefined behaviour faults."""
    # Mesa calls divergent addresses uniform too, and a range would let llc fold a guard away.
    # Made-up sizes can lay arrays of two types over one another, and llc would then reorder their stores.
    ir = re.sub(r", !(?:amdgpu\.uniform|range|tbaa) !\d+", "", ir)
    return re.sub(r"^(define [^\n]*\n)(.*?)^}", lambda function: function[1] + Exposure().rewrite(function[2]) + "}",
                  ir, flags=re.MULTILINE | re.DOTALL)
