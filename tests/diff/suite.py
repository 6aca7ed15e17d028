#!/usr/bin/env python3
"""Runs every function of a suite of compiler tests, such as LLVM's, in llc's code and in Swell's, and compares them."""

import argparse
import csv
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import harness
import rewrite
from corpus import PROGRAMS
from signatures import SHADERS, signatures_of

TRIPLES = {False: "amdgcn-amd-amdhsa", True: "amdgcn-mesa-mesa3d"}  # by whether the part has the shaders
# A file of many functions has small variations of one, so they share its trials.
TRIALS_PER_FILE, MIN_TRIALS, MAX_TRIALS = 1000, 6, 40
FAILURES = ("differ", "crash")


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    lines: list[tuple[str, str, str]] = field(default_factory=list)  # a verdict, a function and the details

    def add(self, verdict: str, function: str, details: str, count: int = 1) -> None:
        self.counts[verdict] += count
        self.lines.append((verdict, function, details))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def execute(command: list[str], text: str | None = None) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, input=text, capture_output=True, encoding="latin-1", timeout=300)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -1, "", "error: timed out")


def gist(done: subprocess.CompletedProcess[str]) -> str:
    return next((line for line in done.stderr.splitlines() if "error" in line.lower()), f"status {done.returncode}")


class Suite:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.scripts = digest(*(path.read_text() for path in sorted(Path(__file__).parent.glob("*.py"))))
        self.differ = hashlib.sha256(Path(shutil.which(options.differ) or options.differ).read_bytes()).hexdigest()
        rows = options.explained.read_text().splitlines() if options.explained else []
        self.explanations = [row.split("\t")[:2] for row in rows if row]

    def cached(self, key: str, make: Callable[[], str]) -> str:
        path: Path = self.options.cache / key
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", encoding="latin-1", dir=path.parent, delete=False) as partial:
                partial.write(make())
            Path(partial.name).replace(path)
        return path.read_text("latin-1")

    def prepare(self, text: str, wave: int, places: int) -> str:
        """For the kernels and functions, and then the shaders: Swell's IR, llc's, and the signatures."""
        ir = self.cached(digest(text), lambda: execute(["opt-22", "-S", f"-mtriple={TRIPLES[False]}"], text).stdout)
        ir = rewrite.without_freedom(harness.runnable(ir, places))
        parts = []
        for shaders in TRIPLES:
            part = harness.only(ir, shaders)
            signatures = [each for each in signatures_of(part, wave)
                          if (each["convention"] in ("gfx", *SHADERS)) == shaders]
            if signatures:
                parts.append((TRIPLES[shaders], part, rewrite.with_undefined_exposed(part), signatures))
        return json.dumps(parts)

    def reference(self, flags: list[str], selector: list[str], ir: str) -> tuple[Path, str]:
        """llc's object, and its error if there is none."""
        key = digest(flags, selector, ir)
        path = self.options.cache / f"{key}.o"

        def compile_it() -> str:
            done = execute(["llc-22", *flags, *selector, "-o", str(path)], ir)
            return gist(done) if done.returncode else ""
        return path, self.cached(key, compile_it)

    def run_differ(self, theirs: Path, ours: Path, signatures: Path, trials: int) -> str:
        arguments = ["--strict", "--edges", "--trials", str(trials), "--seed", self.options.seed]

        def run_it() -> str:
            done = execute([self.options.differ, str(theirs), str(ours), "--signatures", str(signatures), *arguments])
            return done.stdout + (f"unloaded -: {gist(done)}\n" if done.returncode and done.stderr else "")
        return self.cached(digest(self.differ, theirs, ours.read_bytes(), signatures.read_text(), arguments), run_it)

    def needs_global_isel(self, row: dict[str, str]) -> bool:
        return self.options.target in row["gisel_targets"].split(",")

    def is_explained(self, file: str, function: str) -> bool:
        return any(re.fullmatch(files, file) and re.fullmatch(names, function) for files, names in self.explanations)

    def compare_part(self, row: dict[str, str], part: tuple[str, str, str, list[object]], outcome: Outcome) -> None:
        triple, ir, exposed, signatures = part
        stem = self.options.output / f"{row['file'].replace('/', '-')}.{triple.split('-')[-1]}"
        source, ours, described = (Path(f"{stem}.{suffix}") for suffix in ("ll", "o", "json"))
        source.write_text(ir, "latin-1")
        described.write_text(json.dumps(signatures))
        flags = ["-O2", f"-mtriple={triple}", f"-mcpu={self.options.target}", "-filetype=obj"]
        flags += [f"-mattr={row['mattr']}"] if row["mattr"] != "-" else []
        done = execute([self.options.compiler, "--check", *flags, str(source), "-o", str(ours)])
        if done.returncode:
            is_refusal = done.returncode == 1 and "internal" not in done.stderr
            return outcome.add("refused" if is_refusal else "crash", "-", gist(done), len(signatures))
        selector = ["-global-isel"] if self.needs_global_isel(row) else []
        # llc would add the lanes' floats to one another first, which rounds differently.
        selector += ["-amdgpu-atomic-optimizer-strategy=None"] if re.search("atomicrmw (volatile )?f", ir) else []
        theirs, error = self.reference(flags, selector, exposed)
        if error:
            outcome.add("unexposed", "-", error, 0)
            theirs, error = self.reference(flags, selector, ir)
        if error:
            return outcome.add("no reference", "-", error, len(signatures))
        shutil.copyfile(theirs, f"{stem}.llc.o")
        trials = max(MIN_TRIALS, min(TRIALS_PER_FILE // len(signatures), MAX_TRIALS)) * self.options.effort
        report = self.run_differ(theirs, ours, described, trials)
        for verdict, function, details in re.findall(r"^([a-z]+) (.*?): (.*(?:\n .*)*)", report, re.MULTILINE):
            is_known = verdict == "differ" and self.is_explained(row["file"], function)
            outcome.add("explained" if is_known else verdict, function, details)

    def compare(self, row: dict[str, str]) -> Outcome:
        text = (self.options.folder / row["file"]).read_text("latin-1")
        wave = 64 if "+wavefrontsize64" in row["mattr"] else 32
        outcome = Outcome()
        places = harness.LOW_PLACES if self.needs_global_isel(row) else harness.PLACES
        parts = self.cached(digest(self.scripts, text, wave, places), lambda: self.prepare(text, wave, places))
        for part in json.loads(parts):
            self.compare_part(row, part, outcome)
        return outcome


def parse_options(scratch: Path) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path, help="a table with the columns file, mattr, targets and gisel_targets")
    parser.add_argument("folder", type=Path, help="of the files that it lists")
    parser.add_argument("--target", required=True)
    parser.add_argument("--filter", default="", help="a regular expression that file names must contain")
    parser.add_argument("--compiler", default=str(PROGRAMS / "swell"))
    parser.add_argument("--differ", default=str(PROGRAMS / "swell-diff"))
    parser.add_argument("--cache", type=Path, default=scratch, help="a folder that keeps llc's objects, and verdicts")
    parser.add_argument("--output", type=Path, default=scratch, help="a folder for the IR, objects and signatures")
    parser.add_argument("--explained", type=Path, help="known differences: patterns for the file and the function")
    parser.add_argument("--report", type=Path, help="write every verdict to this table")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--effort", type=int, default=1, help="multiplies the number of trials")
    parser.add_argument("--jobs", type=int, default=1)
    return parser.parse_args()


def main(options: argparse.Namespace) -> int:
    for folder in (options.cache, options.output):
        folder.mkdir(parents=True, exist_ok=True)
    with options.manifest.open() as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if re.search(options.filter, row["file"])
                and options.target in f"{row['targets']},{row['gisel_targets']}".split(",")]
    totals: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool, open(options.report or "/dev/null", "w") as report:
        for row, outcome in zip(rows, pool.map(Suite(options).compare, rows)):
            totals += outcome.counts
            for verdict, function, details in outcome.lines:
                print(row["file"], function, verdict, details.replace("\n", " |"), sep="\t", file=report, flush=True)
                if verdict in FAILURES:
                    print(f"{row['file']}: {verdict} {function}: {details}", flush=True)
    print(f"{len(rows)} files: " + ", ".join(f"{count} {verdict}" for verdict, count in totals.most_common()))
    return 1 if any(totals[verdict] for verdict in FAILURES) or not totals["same"] else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(parse_options(Path(temporary))))
