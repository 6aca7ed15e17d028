"""What the benchmarks share: where things are, and the cost of a command."""

import argparse
import os
import subprocess
import time
from dataclasses import dataclass
from multiprocessing.pool import Pool
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
Command = list[str | Path]


@dataclass
class Cost:
    cpu: float  # seconds, of all threads
    wall: float
    peak: float  # MiB


def run_once(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)


class Timer:
    """Make it early: a child's peak size starts from its parent's, so a copy that stays small runs the commands."""

    def __init__(self, rounds: int) -> None:
        self.rounds, self.launcher = rounds, Pool(1)

    def best(self, *commands: Command) -> list[Cost]:
        """The commands take turns, as the machine's speed drifts."""
        rounds = [self.launcher.map(run_once, commands) for _ in range(self.rounds)]
        return [Cost(min(c.cpu for c in costs), min(c.wall for c in costs), min(c.peak for c in costs))
                for costs in zip(*rounds)]


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--compiler", type=Path, default=ROOT / "build/bin/swell")
    parser.add_argument("--rounds", type=int, default=5, help="each time is the best of so many")
    return parser


def empty_module(folder: Path) -> Path:
    path = folder / "empty.ll"
    path.write_text('target triple = "amdgcn-amd-amdhsa"\n')
    return path


def corpus_files(corpus: str, target: str = "gfx*", count: int | None = None) -> list[Path]:
    """An even sample."""
    files = sorted(path for path in (SHARED / "corpus" / corpus).glob(f"{target}/*") if path.suffix in (".ll", ".bc"))
    if not files:
        raise SystemExit(f"this benchmark needs the corpus {SHARED / 'corpus' / corpus}")
    count = min(count or len(files), len(files))
    return [files[i * len(files) // count] for i in range(count)]
