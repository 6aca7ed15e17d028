"""Holds what Swell tells the runtime against llc's, and its assembly against its own object, on every processor.

usage: launch.py INPUT PREFIX
"""

import difflib
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import processors

sys.path.append(str(Path(__file__).parents[2] / "object" / "Inputs"))
import summarize  # noqa: E402

SETTINGS = [
    ("gfx801", "+xnack"),
    ("gfx906", "-xnack,+sramecc"),
    ("gfx90a", "+xnack,-sramecc,+tgsplit"),
    ("gfx942", "-xnack"),
    ("gfx1010", "-xnack,+cumode,+wavefrontsize64"),
    ("gfx1201", "+cumode,+wavefrontsize64"),
    ("tahiti", ""),
    ("polaris10", ""),
]


def launch(elf: summarize.Elf) -> Iterator[str]:
    """The input's attributes disclaim exactly the inputs that it does not read, so those must agree too."""
    yield elf.identity
    yield from summarize.interface(elf)
    for symbol in sorted(s for s in elf.symbols if s.name.endswith(".kd")):
        rsrc3, rsrc2, properties, preload = struct.unpack("<44xI4xIHH4x", elf.value_of(symbol))
        yield f"{symbol.name} {rsrc3 >> 12:#x} {rsrc2:#x} {properties:#x} {preload}"
    text = elf.bytes_of(next(section for section in elf.sections if section.name == ".text"))
    end = max(s.value + s.size for s in elf.symbols if s.info & 15 == summarize.STT_FUNC)
    line = 128 if b"--gfx11" in elf.data or b"--gfx12" in elf.data else 64
    yield f"padded with {(len(text) - end) // line} lines of {text[end:][-4:].hex()}"


def compare(what: str, ours: Iterator[str], theirs: Iterator[str]) -> bool:
    differences = list(difflib.unified_diff(list(theirs), list(ours), what, "swell", lineterm="", n=1))
    print(*differences, sep="\n", end="\n" * bool(differences))
    return not differences


def check(source: str, prefix: str, processor: str, attributes: str) -> bool:
    target = [f"-mcpu={processor}", f"-mattr={attributes}"]
    ours, listing, assembled, theirs = (f"{prefix}.{suffix}" for suffix in ("o", "s", "mc.o", "llc.o"))
    for command in (
        ["swell", "--check", *target, source, "-filetype=obj", "-o", ours],
        ["swell", *target, source, "-o", listing],
        ["llvm-mc", "-triple=amdgcn-amd-amdhsa", *target, listing, "-filetype=obj", "-o", assembled],
        ["llc", *target, source, "-filetype=obj", "-o", theirs],
    ):
        subprocess.run(command, check=True)
    elf, name = summarize.Elf(ours), f"{processor} {attributes}"
    as_llc = compare(f"llc {name}", launch(elf), launch(summarize.Elf(theirs)))
    return compare(f"llvm-mc {name}", summarize.contents(elf), summarize.contents(summarize.Elf(assembled))) and as_llc


results = [check(*sys.argv[1:], *target) for target in [(name, "") for name in processors.supported()] + SETTINGS]
sys.exit(not all(results))
