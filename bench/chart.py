#!/usr/bin/env python3
"""Draws the speed of each file and each suite, from the report that `./dev bench` leaves."""

import argparse
import csv
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import geometric_mean

from timing import ROOT

SUITES = {"hashcat": "hashcat", "rocprim": "rocPRIM", "rocrand": "rocRAND", "clblast": "CLBlast", "opencv": "OpenCV",
          "darktable": "darktable"}
TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
WIDTH, LEFT, RIGHT, TOP, ROW = 720, 130, 650, 66, 30
INK, FAINT, ACCENT = "#1f2328", "#d8dee4", "#0969da"


def read_speeds(report: Path) -> dict[str, list[float]]:
    speeds = defaultdict(list)
    with report.open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            path = Path(row["file"])
            other = "Triton" if path.suffix == ".ll" else "Mesa's shaders"
            speeds[SUITES.get(path.name.split("-")[0], other)].append(float(row["speed"]))
    return speeds


def x_of(speed: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * min(max(math.log(speed, TICKS[-1]), 0), 1), 1)


def draw(speeds: dict[str, list[float]]) -> Iterator[str]:
    bottom, jitter = TOP + ROW * len(speeds), Random(1)
    yield (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 34}" width="{WIDTH}" '
           f'font-family="sans-serif" font-size="13" fill="{INK}">')
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield '<text x="16" y="26" font-size="16" font-weight="bold">How many times faster than llc -O2</text>'
    yield (f'<text x="16" y="46">CPU time, less start-up. A dot is one of {sum(map(len, speeds.values()))} files; '
           'a mark and its figure are the geometric mean.</text>')
    for tick in TICKS:
        yield f'<path d="M{x_of(tick)} {TOP}V{bottom}" stroke="{FAINT}"/>'
        yield f'<text x="{x_of(tick)}" y="{bottom + 18}" text-anchor="middle">{tick}×</text>'
    for row, (suite, values) in enumerate(sorted(speeds.items(), key=lambda item: -geometric_mean(item[1]))):
        y, mean = TOP + ROW * row + ROW // 2, geometric_mean(values)
        yield f'<text x="{LEFT - 12}" y="{y + 4}" text-anchor="end">{suite}</text>'
        dots = "".join(f"M{x_of(value)} {y + jitter.randint(-7, 7)}h0" for value in values)
        yield f'<path d="{dots}" stroke="{ACCENT}" stroke-width="4" stroke-linecap="round" opacity=".5"/>'
        yield f'<path d="M{x_of(mean)} {y - 12}v24" stroke="{INK}" stroke-width="3"/>'
        yield f'<text x="{WIDTH - 16}" y="{y + 4}" text-anchor="end" font-weight="bold">{mean:.0f}×</text>'
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", type=Path, default=ROOT / "build/report.tsv")
    parser.add_argument("--output", type=Path, default=ROOT / "docs/speed.svg")
    options = parser.parse_args()
    options.output.write_text("\n".join(draw(read_speeds(options.report))) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
