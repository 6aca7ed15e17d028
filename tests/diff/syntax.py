"""Just enough of the syntax of IR as `opt -S` prints it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

SCALAR = r"(?:float|half|bfloat|double|i\d+|ptr(?: addrspace\(\d+\))?)"
NUMERIC = rf"(?:<\d+ x {SCALAR}>|\b{SCALAR})"
NAME = r'(?:[-\w.$]+|"[^"]*")'
UNDEFINED = r"(?:undef|poison)\b"
DEFINITION = re.compile(r"^(define [^\n]*\n)(.*?)^}\n?", re.MULTILINE | re.DOTALL)
BRACKETS = re.compile(r'"[^"]*"|[][(){}<>,]')


def split_list(text: str) -> tuple[list[str], str]:
    """The items of a list that ends at a bracket which it did not open, and what follows that bracket."""
    items, start, depth = [], 0, 0
    for token in BRACKETS.finditer(text + ")"):
        depth += (token[0] in "([{<") - (token[0] in ")]}>")
        if depth < 0 or (depth == 0 and token[0] == ","):
            items.append(text[start:token.start()].strip())
            start = token.end()
        if depth < 0:
            break
    return [item for item in items if item], text[start:]


def split_type(text: str) -> tuple[str, str]:
    """The type with which an operand or a parameter starts, and the rest."""
    if simple := re.match(rf"{SCALAR}|%{NAME}|\w+", text):
        rest = text[simple.end():]
    else:
        rest = split_list(text[1:])[1]
    return text[:len(text) - len(rest)], rest.strip()


def element_of(kind: str) -> str:
    return re.sub(r"<\d+ x (.*)>", r"\1", kind)


def bits_of(integers: str) -> int:
    return int(element_of(integers)[1:])


def with_element(kind: str, element: str) -> str:
    return kind.replace(element_of(kind), element)


def splat(kind: str, value: object) -> str:
    return f"splat ({element_of(kind)} {value})" if kind.startswith("<") else str(value)


@dataclass
class Header:
    """The first line of a definition, or a declaration."""

    keywords: list[str]
    result: str
    name: str
    parameters: list[str]
    attributes: str

    @staticmethod
    def parse(line: str) -> "Header":
        match = re.match(rf"\w+ (?:!\w+ !\d+ )*((?:(?!{SCALAR} |void )\w+(?:\([^)]*\))? )*)(.*?) @({NAME})\((.*)", line)
        assert match, line
        return Header(match[1].split(), match[2], match[3], *split_list(match[4]))

    @property
    def convention(self) -> str:
        """Without `amdgpu_`."""
        word = next((word for word in self.keywords if re.match(r"amdgpu_|spir_kernel|cc\d", word)), "c")
        return re.sub(r"^(amdgpu|spir)_", "", word)


def rewrite_bodies(ir: str, rewrite: Callable[[list[str]], tuple[list[str], list[str]]]) -> str:
    """`rewrite` turns the lines of each function into some that go first in its entry block, and the others."""
    def replace(function: re.Match[str]) -> str:
        prologue, lines = rewrite(function[2].splitlines())
        first = 0 if lines[0].startswith(" ") else 1
        return function[1] + "\n".join([*lines[:first], *prologue, *lines[first:], "}\n"])
    return DEFINITION.sub(replace, ir)
