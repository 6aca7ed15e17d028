#!/usr/bin/env python3
"""Compiles folders of IR with llc and with Swell, and compares the two objects of each file with swell-diff."""

import argparse
import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import rewrite
from references import CARES

PROGRAMS = Path(__file__).resolve().parents[2] / "build" / "bin"
VERDICTS = ("same", "differ", "inconclusive")


@dataclass
class Result:
    source: Path
    failure: str = ""
    report: str = ""
    counts: Counter[str] = field(default_factory=Counter)


def run(command: list[str], data: bytes | None = None) -> str:
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()


def stage_options(ir: str) -> list[str]:
    """What a graphics driver knows about a shader, and its object does not record."""
    if "-amdhsa" in ir:
        return []
    options = []
    if wave := re.search(r"\+wavefrontsize(32|64)", ir):
        options += ["--wave-size", wave[1]]
    if group := re.search(r'"amdgpu-flat-work-group-size"="\d+,(\d+)"', ir):
        options += ["--group-size", group[1]]
    return options


def compile_with(compiler: str, target: str, ir: Path, output: Path) -> None:
    run([*shlex.split(compiler), "-O2", f"-mcpu={target}", "-filetype=obj", str(ir), "-o", str(output)])


def reference(options: argparse.Namespace, source: Path, care: Callable[[str], str]) -> tuple[Path, Path]:
    """The IR that llc is given, and its object. Both are cached by content."""
    text = source.read_text() if source.suffix == ".ll" else run(["llvm-dis-22"], source.read_bytes())
    text = text if options.tolerance else rewrite.without_freedom(text)
    text = care(text)
    stem = f"{source.stem}-{hashlib.sha256(f'{options.llc} {options.target} {text}'.encode()).hexdigest()[:16]}"
    ir, obj, partial = (options.cache / (stem + suffix) for suffix in (".ll", ".o", ".partial"))
    if not obj.exists():
        ir.write_text(text)
        compile_with(options.llc, options.target, ir, partial)
        partial.replace(obj)
    return ir, obj


def run_differ(options: argparse.Namespace, source: Path, ir: Path, theirs: Path, ours: Path) -> Result:
    statistics = ours.with_suffix(".json")
    command = [*shlex.split(options.differ), str(theirs), str(ours), *stage_options(ir.read_text())]
    command += ["--tolerance", options.tolerance] if options.tolerance else []
    command += ["--mutants", options.mutants] if options.mutants else []
    statistics.unlink(missing_ok=True)
    done = subprocess.run([*command, "--stats", str(statistics)], capture_output=True, text=True)
    if not statistics.exists():
        return Result(source, failure=f"{shlex.join(command)}: {done.stderr.strip() or done.returncode}")

    figures = json.loads(statistics.read_text())
    counts = Counter({key: figures[key] for key in (*VERDICTS, "mutants", "caught")})
    counts.update({f"{side} {key}": figures[side][key] for side in "ab" for key in ("reached", "code")})
    remarks = [line for line in done.stdout.splitlines()[:-1] if options.verbose or not line.startswith("same")]
    return Result(source, report="\n".join([shlex.join(command), *remarks]) if remarks else "", counts=counts)


def compare(options: argparse.Namespace, source: Path) -> Result:
    """A difference may be in a value that the IR leaves undefined, so llc gets more tries with those exposed."""
    ours = options.output / (source.stem + ".o")
    try:
        ir, theirs = reference(options, source, CARES[0])
        compile_with(options.compiler, options.target, ir, ours)
        result = run_differ(options, source, ir, theirs, ours)
        for care in CARES[1:]:
            if result.counts["differ"]:
                result = run_differ(options, source, *reference(options, source, care), ours)
        return result
    except subprocess.CalledProcessError as error:
        return Result(source, failure=error.stderr.decode().strip() or str(error))


def share(counts: Counter[str], part: str, whole: str) -> str:
    return f"{100 * counts[part] / max(counts[whole], 1):.1f}%"


def summary(counts: Counter[str]) -> str:
    text = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS)
    text += f"; reached {share(counts, 'b reached', 'b code')} of Swell's {counts['b code']} instructions"
    text += f" and {share(counts, 'a reached', 'a code')} of llc's"
    if counts["mutants"]:
        text += f"; caught {share(counts, 'caught', 'mutants')} of {counts['mutants']} mutants"
    return text


def parse_options(scratch: Path) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="of .bc and .ll files")
    parser.add_argument("--target", required=True)
    parser.add_argument("--filter", default="", help="a regular expression that file names must contain")
    parser.add_argument("--compiler", default=str(PROGRAMS / "swell"))
    parser.add_argument("--differ", default=f"{PROGRAMS / 'swell-diff'} --strict --discipline")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--cache", type=Path, default=scratch, help="a folder that keeps llc's objects between runs")
    parser.add_argument("--output", type=Path, default=scratch, help="a folder for Swell's objects and the statistics")
    parser.add_argument("--tolerance", help="compile the IR as it is, and allow this relative error")
    parser.add_argument("--mutants", help="damage each entry point this many times, and count how often it shows")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="report on every file and entry point")
    return parser.parse_args()


def main(options: argparse.Namespace) -> int:
    for folder in (options.cache, options.output):
        folder.mkdir(parents=True, exist_ok=True)
    sources = sorted(path for folder in options.folders for path in folder.iterdir()
                     if path.suffix in (".bc", ".ll") and re.search(options.filter, path.name))
    totals: Counter[str] = Counter()
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for result in pool.map(lambda source: compare(options, source), sources):
            totals += result.counts
            failures += bool(result.failure)
            if result.failure or result.report:
                print(f"{result.source.name}: {result.failure or summary(result.counts)}\n{result.report}", flush=True)
    print(f"{len(sources)} files, of which {failures} could not be compared\n{summary(totals)}")
    return 1 if failures or totals["differ"] or not totals["same"] else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(parse_options(Path(temporary))))
