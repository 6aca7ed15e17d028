"""Rewrites of textual IR that leave two correct compilers no room to disagree."""

import re

from syntax import (NAME, NUMERIC, SCALAR, UNDEFINED, bits_of, element_of, rewrite_bodies, splat, split_list,
                    split_type, with_element)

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

AGGREGATE = r"(?:<\{[^{}]*\}>|\{(?:[^{}]|\{[^{}]*\})*\}|\[\d+ x (?:[^][]|\[[^][]*\])*\]|%[\w.]+)"
TYPE = rf"(?:{NUMERIC}|{AGGREGATE})"
ACCESS = rf"  (?:store|%{NAME} = load) (?:atomic )?(?:volatile )?(.*), (ptr addrspace\([1345]\)) (%{NAME})"
SHIFT = r"(?:(?:shl|[al]shr) (?:nuw |nsw |exact )*|.*@llvm\.[su]shl\.sat\.\w+\()"
VARIABLE = rf"(?m)^(@{NAME}) = [\w ]*addrspace\([134]\) (?:global|constant) (?!\[0 x)(.*)"
BINARY = r"f?(?:add|sub|mul|div|rem)|[su](?:div|rem)|and|x?or|shl|[al]shr|[if]cmp \w+"

# llc 22 makes a truncated product a v_fma_mixlo_f16 that adds +0, and so turns -0 into +0. It also makes 0 - x a
# negation where the user is a minimum or a maximum, which may return either zero, and -0 - x a negation anywhere,
# which changes the sign of a NaN.
ZERO = r"-?0\.0+e\+00|0xH[08]000|splat \(\w+ (?:-0\.0+e\+00|0xH8000)\)"
SIGN_CHANGING_FOLDS = (r"(.* = fptrunc )(float|<\d+ x float>) (%[\w.]+)( to .*half.*)"
                       rf"|(.* = fsub )({NUMERIC}) ({ZERO})(, .*)")


def without_freedom(ir: str) -> str:
    for pattern, replacement in FREEDOMS:
        ir = re.sub(pattern, replacement, ir)
    declarations = re.findall(r"^declare .*(@llvm\.fma\.\w+)\(", ir, re.MULTILINE)
    for name in {name for name in declarations if declarations.count(name) > 1}:
        ir = re.sub(rf"^declare .*{re.escape(name)}\(.*\n", "", ir, count=1, flags=re.MULTILINE)
    return ir


class Exposure:
    """Rewrites the body of one function."""

    def __init__(self, variables: dict[str, str]) -> None:
        self.objects = dict(variables)  # the type of each alloca and variable
        self.bases: dict[str, str] = {}  # the object into which each indexed pointer points
        self.definitions: dict[str, str] = {}
        self.guards = 0

    def define(self, expression: str) -> str:
        return self.definitions.setdefault(expression, f"%undefined.{len(self.definitions)}")

    def garbage(self, kind: str) -> str:
        address = UNDEFINED_HALVES if re.search("half|bfloat|i16", kind) else UNDEFINED_WORDS
        return self.define(f"load {kind}, ptr addrspace(4) inttoptr (i64 {address} to ptr addrspace(4))")

    def temporary(self, lines: list[str], expression: str) -> str:
        self.guards += 1
        lines.append(f"  %guard.{self.guards} = {expression}")
        return f"%guard.{self.guards}"

    def with_gaps(self, kind: str, vector: str, elements: list[str]) -> str:
        """A shuffle that has garbage where a list has undefined elements."""
        size = len(elements)
        mask = ", ".join(f"i32 {index + size * bool(re.search(UNDEFINED, element))}"
                         for index, element in enumerate(elements))
        return f"shufflevector {kind} {vector}, {kind} {self.garbage(kind)}, <{size} x i32> <{mask}>"

    def fill_gaps(self, constant: re.Match[str]) -> str:
        elements = constant[0].split(", ")
        return self.define(self.with_gaps(f"<{len(elements)} x {constant[1]}>", constant[0], elements))

    def replace_undefined(self, line: str) -> str:
        if not re.search(UNDEFINED, line):
            return line
        mask = ""
        if shuffle := re.fullmatch(r"(.* = shufflevector .*)(, <\d+ x i32> [^%]*)", line):
            line, mask = shuffle.groups()
        line = re.sub(rf"<({SCALAR}) [^<>]*{UNDEFINED}[^<>]*>", self.fill_gaps, line)
        if shared := re.search(rf" = (?:phi|{BINARY}) ({TYPE}) ", line):
            kind = shared[1]
            return re.sub(rf"(?<= ){UNDEFINED}", lambda _: self.garbage(kind), line)
        return re.sub(rf"({TYPE})((?: inreg| zeroext| signext)*) {UNDEFINED}",
                      lambda use: f"{use[1]}{use[2]} {self.garbage(use[1])}", line) + mask

    def test(self, lines: list[str], predicate: str, kind: str, value: str, constant: object) -> str:
        return self.temporary(lines, f"{predicate} {kind} {value}, {splat(kind, constant)}")

    def join(self, lines: list[str], operation: str, kind: str, first: str, second: str) -> str:
        return self.temporary(lines, f"{operation} {with_element(kind, 'i1')} {first}, {second}")

    def poison_condition(self, expression: str, lines: list[str]) -> tuple[str, str] | None:
        """The type of an instruction that some operands make poison, and a value that says whether they do."""
        if shift := re.match(rf"{SHIFT}({NUMERIC}) (.*)", expression):
            kind, amount = shift[1], split_list(shift[2])[0][1].removeprefix(f"{shift[1]} ")
            if "%" in amount or not all(0 <= int(n) < bits_of(kind) for n in re.findall(r"(?<!\w)-?\d+", amount)):
                return kind, self.test(lines, "icmp uge", kind, amount, bits_of(kind))
        if cast := re.match(rf"fpto([su])i ({NUMERIC}) (.*) to ({NUMERIC})", expression):
            wide, limit = with_element(cast[2], "double"), 1 << bits_of(cast[4]) - (cast[1] == "s")
            value = cast[3] if wide == cast[2] else self.temporary(lines, f"fpext {cast[2]} {cast[3]} to {wide}")
            floor = -1 if cast[1] == "u" else -limit - max(1, limit >> 52)
            below = self.test(lines, "fcmp ule", wide, value, f"{floor}.0")
            return cast[4], self.join(lines, "or", wide, below, self.test(lines, "fcmp uge", wide, value, f"{limit}.0"))
        if call := re.search(rf"@llvm\.(ct[lt]z|abs)\.\w+\(({NUMERIC}) [^%]*(%{NAME}), i1 true\)", expression):
            excluded = -(1 << bits_of(call[2]) - 1) if call[1] == "abs" else 0
            return call[2], self.test(lines, "icmp eq", call[2], call[3], excluded)
        return None

    def expose_result(self, line: str) -> list[str]:
        """The instruction, with garbage where its result is poison."""
        if "\n" in line or not (match := re.match(rf"  (%{NAME}) = (.*)", line)):
            return [line]
        name, expression, lines = match[1], match[2], list[str]()
        if shuffle := re.fullmatch(r"shufflevector <\d+ x ([^>]*)>.*, <(\d+) x i32> ([^%]*poison[^%]*)", expression):
            elements = split_list(shuffle[3][1:])[0] if shuffle[3][0] == "<" else ["poison"] * int(shuffle[2])
            expression = self.with_gaps(f"<{shuffle[2]} x {shuffle[1]}>", self.temporary(lines, expression), elements)
        elif poison := self.poison_condition(expression, lines):
            kind, condition = poison
            expression = (f"select {with_element(kind, 'i1')} {condition}, {kind} {self.garbage(kind)}, "
                          f"{kind} {self.temporary(lines, expression)}")
        return [*lines, f"  {name} = {expression}"]

    def division_fails(self, lines: list[str], is_signed: bool, kind: str, dividend: str, divisor: str) -> str:
        fails = self.test(lines, "icmp eq", kind, divisor, 0)
        if is_signed:
            is_lowest = self.test(lines, "icmp eq", kind, dividend, -(1 << bits_of(kind) - 1))
            overflows = self.join(lines, "and", kind, is_lowest, self.test(lines, "icmp eq", kind, divisor, -1))
            fails = self.join(lines, "or", kind, fails, overflows)
        if kind == element_of(kind):
            return fails
        return self.temporary(lines, f"call i1 @llvm.vector.reduce.or({with_element(kind, 'i1')} {fails})")

    def follow_pointer(self, line: str) -> None:
        if variable := re.match(rf"  (%{NAME}) = alloca (.*)", line):
            kind, count, *_ = split_list(variable[2])[0]
            if "%" not in count:
                self.objects[variable[1]] = f"[{count.split()[1]} x {kind}]" if count[0] == "i" else kind
        elif step := re.match(rf"  (%{NAME}) = getelementptr .*?, ptr addrspace\([1345]\) ([%@]{NAME})(, .*)", line):
            if step[2] in self.bases or (step[2] in self.objects and "%" in step[3]):
                self.bases[step[1]] = self.bases.get(step[2], step[2])

    def leaves_object(self, lines: list[str], kind: str, space: str, pointer: str) -> str:
        def address(of: str, past: str = "{}") -> str:
            return self.temporary(lines, f"ptrtoint {space} "
                                  + self.temporary(lines, f"getelementptr {past}, {space} {of}, i32 1") + " to i32")
        base = self.bases[pointer]
        start = address(base)
        offset, end, size = (self.temporary(lines, f"sub i32 {place}, {start}")
                             for place in (address(pointer), address(pointer, kind), address(base, self.objects[base])))
        furthest = self.temporary(lines, f"call i32 @llvm.umax.i32(i32 {offset}, i32 {end})")
        return self.test(lines, "icmp ugt", "i32", furthest, size)

    def fault_if(self, lines: list[str], condition: str) -> None:
        address = self.temporary(lines, f"select i1 {condition}, i64 {FAULTING_ADDRESS}, i64 {UNDEFINED_WORDS}")
        pointer = self.temporary(lines, f"inttoptr i64 {address} to ptr addrspace(1)")
        self.temporary(lines, f"load volatile i32, ptr addrspace(1) {pointer}")

    def guard(self, line: str, lines: list[str]) -> str:
        """Adds instructions that fault if the line's behaviour would be undefined, and returns it with safe operands.

        llc would otherwise conclude from the line that the guard cannot fail, or run the line first.
        """
        if line == "  unreachable":
            lines.append("  call void @llvm.trap()")
        elif access := re.fullmatch(rf"(.* = (?:extract|insert)element <(\d+) x .*, (i\d+)) (%{NAME})(?:, !.*)?", line):
            fails = self.test(lines, "icmp ugt", access[3], access[4], int(access[2]) - 1)
            self.fault_if(lines, fails)
            return f"{access[1]} {self.temporary(lines, f'select i1 {fails}, {access[3]} 0, {access[3]} {access[4]}')}"
        elif narrowing := re.search(rf" = trunc nuw (i\d+) (%{NAME}) to i1$", line):
            self.fault_if(lines, self.test(lines, "icmp ugt", narrowing[1], narrowing[2], 1))
        elif division := re.match(rf"(.* = ([su])(?:div|rem) (?:exact )?({NUMERIC})) (.*)", line):
            kind, (dividend, divisor, *_) = division[3], split_list(division[4])[0]
            if re.search(r"%|@|-1\b|\b0\b|zeroinitializer", divisor):
                fails = self.division_fails(lines, division[2] == "s", kind, dividend, divisor)
                self.fault_if(lines, fails)
                divisor = self.temporary(lines, f"select i1 {fails}, {kind} {splat(kind, 1)}, {kind} {divisor}")
            return f"{division[1]} {dividend}, {divisor}"
        elif (use := re.match(ACCESS, line)) and use[3] in self.bases:
            self.fault_if(lines, self.leaves_object(lines, split_type(use[1])[0], use[2], use[3]))
        elif load := re.match(r"(.* = )(load (?:volatile )?)(i\d+|<(\d+) x i\d+>)(,.*)", line):
            # llc takes the spare bits of the last byte to be 0.
            if (bits := int(load[4] or 1) * bits_of(load[3])) % 8:
                whole = f"i{bits + -bits % 8}"
                value = self.temporary(lines, load[2] + whole + load[5])
                value = self.temporary(lines, f"trunc {whole} {value} to i{bits}")
                return f"{load[1]}bitcast i{bits} {value} to {load[3]}"
        return line

    def hide_operand(self, line: str) -> str:
        """Keeps llc from folds that change the sign of a zero."""
        if not (match := re.fullmatch(SIGN_CHANGING_FOLDS, line)):
            return line
        self.guards += 1
        name = f"%guard.{self.guards}"
        before, kind, operand, after = (group for group in match.groups() if group is not None)
        return f'  {name} = call {kind} asm "", "=v,0"({kind} {operand})\n{before}{kind} {name}{after}'

    def rewrite(self, body: list[str]) -> tuple[list[str], list[str]]:
        lines: list[str] = []
        for line in body:
            line = self.replace_undefined(line)
            self.follow_pointer(line)
            line = self.guard(line, lines)
            lines += self.expose_result(self.hide_operand(line))
        return [f"  {name} = {expression}" for expression, name in self.definitions.items()], lines


def with_undefined_exposed(ir: str, exposure: type[Exposure] = Exposure) -> str:
    """For the reference: `undef` and `poison` become garbage, and some undefined behaviour faults."""
    # Mesa calls divergent addresses uniform too, and a range would let llc fold a guard away.
    # Made-up sizes can lay arrays of two types over one another, and llc would then reorder their stores.
    ir = re.sub(r", !(?:amdgpu\.uniform|range|tbaa) !\d+", "", ir)
    variables = {name: split_type(rest)[0] for name, rest in re.findall(VARIABLE, ir)}
    return rewrite_bodies(ir, lambda body: exposure(variables).rewrite(body))
