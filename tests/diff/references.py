"""Ever more careful copies of a module for llc, each of which rules out more causes of a false difference."""

import re
from collections.abc import Callable

from rewrite import Exposure, with_undefined_exposed
from syntax import NAME, NUMERIC, bits_of, split_list, with_element


class OperandExposure(Exposure):
    """Leaves instructions that may give poison as they are, as both compilers mostly do what the hardware does."""

    def poison_condition(self, expression: str, lines: list[str]) -> tuple[str, str] | None:
        return None


class WrapExposure(Exposure):
    """Also exposes the results that flags such as `nuw` make poison, which makes the code several times as long."""

    def poison_condition(self, expression: str, lines: list[str]) -> tuple[str, str] | None:
        poison = super().poison_condition(expression, lines)
        match = re.match(rf"(add|sub|mul|shl|or|zext) ((?:nuw |nsw |disjoint |nneg )+)({NUMERIC}) (.*)", expression)
        if not match:
            return poison
        operation, flags, kind, operands = match[1], match[2], match[3], split_list(match[4])[0]
        if operation == "zext":
            value, result = operands[0].rsplit(" to ", 1)
            return result, self.test(lines, "icmp slt", kind, value, 0)
        left, right, *_ = operands
        if operation == "or":
            return kind, self.test(lines, "icmp ne", kind, self.temporary(lines, f"and {kind} {left}, {right}"), 0)
        wide, fails = with_element(kind, f"i{2 * bits_of(kind)}"), poison[1] if poison else "zeroinitializer"
        wrapped = self.temporary(lines, f"{operation} {kind} {left}, {right}")
        for extend in ["zext"] * ("nuw" in flags) + ["sext"] * ("nsw" in flags):
            x, y, got = (self.temporary(lines, f"{extend} {kind} {each} to {wide}") for each in (left, right, wrapped))
            exact = self.temporary(lines, f"{operation} {wide} {x}, {y}")
            fails = self.join(lines, "or", kind, fails, self.temporary(lines, f"icmp ne {wide} {exact}, {got}"))
        return kind, fails


def with_loads_kept(ir: str) -> str:
    """Each load through a pointer happens where the IR has it, even if a branch skips its use."""
    load = rf"(?m)^  (%{NAME}) = load ({NUMERIC}), ptr(?: addrspace\([14]\))? %.*"
    declaration = "" if "@llvm.fake.use" in ir else "declare void @llvm.fake.use(...)\n"
    return re.sub(load, r"\g<0>\n  call void (...) @llvm.fake.use(\2 \1)", ir) + declaration


CARES: list[Callable[[str], str]] = [
    lambda ir: ir,
    lambda ir: with_undefined_exposed(with_loads_kept(ir), OperandExposure),
    lambda ir: with_undefined_exposed(with_loads_kept(ir), WrapExposure),
]
