"""Compiles a test's IR at each wave size, runs its kernels in the emulator, and checks what they write.

usage: execute.py TEST SCRATCH_FOLDER [--processors=all|A,B] [--no-llc] [--wave32] [--max-vgprs=N] [--max-sgprs=N]

The test's comments say what to do, in order:

    ; LAUNCH: KERNEL DWORDS [swell-run options]
    ; LET: a Python statement
    ; EXPECT: ACTUAL == WANTED

A launch is one group of 40 lanes unless its options say otherwise. The kernel's first argument is `out`, so many
zeroed dwords, and `--arg data` passes the 4096 bytes `data`. Both sides of an expectation are Python; numbers are
compared modulo 2^32. Besides `out` and `data` they can use `lanes`, `wave`, `processor`,
`word(offset, size)`, `words(bytes)` and `saved(name)`, a file that the launch wrote.

Lines that start with `;---` divide a test into modules, which are linked together; what precedes the first belongs to
all. Every module is compiled by both Swell and llc, in every combination. That shows that the two can call each other,
and that the expectations are right.
"""

import ast
import itertools
import random
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import processors

DATA = random.Random(1).randbytes(4096)
LANES = 40
BUDGET = [argument for argument in sys.argv if argument.startswith("--max-")]
COMPILERS = {"swell": ["swell", "--check", *BUDGET], "llc": ["llc"]}


def word(offset: int, size: int = 4, signed: bool = False) -> int:
    return int.from_bytes(DATA[offset : offset + size], "little", signed=signed)


def words(raw: bytes) -> list[int]:
    return [int.from_bytes(raw[i : i + 4], "little") for i in range(0, len(raw), 4)]


def bits(number: float, code: str = "f") -> int:
    return int.from_bytes(struct.pack("<" + code, number), "little")


def wrapped(value: Any) -> Any:
    return value % 2**32 if isinstance(value, int) else [wrapped(item) for item in value]


def run(*command: str | Path, folder: Path | None = None) -> None:
    if (status := subprocess.run(command, timeout=120, cwd=folder).returncode) != 0:
        sys.exit(f"status {status} from " + " ".join(map(str, command)))


def compile_module(module: Path, compiler: str, processor: str, wave: int, output: Path) -> Path:
    target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={processor}", f"-mattr=+wavefrontsize{wave}"]
    run(*COMPILERS[compiler], *target, f"-filetype={output.suffix[1:]}", module, "-o", output)
    return output


def build(modules: list[Path], compilers: list[str], processor: str, wave: int) -> Iterator[Path]:
    """Gives a code object for each way of dividing the modules among the compilers."""
    folder, variant = modules[0].parent, f"{processor}-wave{wave}"
    if len(modules) == 1 and compilers == ["swell"]:
        yield compile_module(modules[0], "swell", processor, wave, folder / f"swell-{variant}.hsaco")
        return
    choices = [
        {name: compile_module(module, name, processor, wave, module.with_suffix(f".{name}.obj")) for name in compilers}
        for module in modules
    ]
    for combination in itertools.product(compilers, repeat=len(modules)):
        code = folder / f"{'-'.join(combination)}-{variant}.hsaco"
        objects = [choice[name] for choice, name in zip(choices, combination)]
        run("ld.lld", "-shared", "--no-undefined", *objects, "-o", code)
        yield code


def launch(code: Path, line: str) -> list[int]:
    kernel, dwords, *options = line.split()
    zeros, out, data = (code.with_name(name) for name in ("zeros", "out", "data"))
    zeros.write_bytes(bytes(4 * int(dwords)))
    data.write_bytes(DATA)
    for option, default in (("--groups", 1), ("--group-size", LANES)):
        if option not in options:
            options += [option, str(default)]
    strict = [] if "llc" in code.name else ["--strict"]
    options = [f"in:{data}" if option == "data" else option for option in options]
    run("swell-run", code, *strict, "--kernel", kernel, "--arg", f"inout:{zeros}:{out}", *options, folder=code.parent)
    return words(out.read_bytes())


def check(code: Path, processor: str, wave: int, directives: list[tuple[str, str]]) -> None:
    names = {"data": DATA, "lanes": range(LANES), "wave": wave, "word": word, "words": words, "bits": bits}
    names |= {"processor": processor, "saved": lambda name: code.with_name(name).read_bytes()}
    for kind, text in directives:
        if kind == "LAUNCH":
            names["out"] = launch(code, text)
        elif kind == "LET":
            exec(text, names)
        else:
            test = ast.parse(text, mode="eval").body
            assert isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq), text
            actual, wanted = (wrapped(eval(ast.unparse(side), names)) for side in (test.left, *test.comparators))
            if actual != wanted:
                sys.exit(f"{code.name}: {text}\n  actual {actual}\n  wanted {wanted}")


def main() -> None:
    text, folder = Path(sys.argv[1]).read_text(), Path(sys.argv[2]).resolve()
    compilers = ["swell"] if "--no-llc" in sys.argv else ["llc", "swell"]
    directives = re.findall(r"^; (LAUNCH|LET|EXPECT): +(.*)", text, re.M)
    assert any(kind == "EXPECT" for kind, _ in directives), "the test expects nothing"

    folder.mkdir(parents=True, exist_ok=True)
    common, *parts = re.split(r"^;---.*\n", text, flags=re.M)
    modules = [folder / f"module{i}.ll" for i in range(len(parts) or 1)]
    for module, part in zip(modules, parts or [""]):
        module.write_text(common + part)

    names = next((argument.partition("=")[2] for argument in sys.argv if argument.startswith("--processors=")), None)
    for processor in processors.chosen(names):
        for wave in processors.wave_sizes(processor)[: 1 if "--wave32" in sys.argv else 2]:
            for code in build(modules, compilers, processor, wave):
                check(code, processor, wave, directives)


if __name__ == "__main__":
    main()
