"""Checks the JSON of --explain against the assembly of the same module."""

import json
import re
import sys
from pathlib import Path

functions = json.loads(Path(sys.argv[1]).read_text())["functions"]
assembly = Path(sys.argv[2]).read_text()


def without_label(instruction):
    return re.sub(r"(\.LBB\d+_|bb)(?=\d+$)", "", instruction)


listed = [row["text"] for function in functions for row in function["listing"] if not row["text"].endswith(":")]
assert list(map(without_label, listed)) == list(map(without_label, re.findall(r"^\t([a-z].*)", assembly, re.M)))
occupancies = [function["occupancy"]["waves"] for function in functions if function["occupancy"]]
assert occupancies == list(map(int, re.findall(r"; Occupancy: (\d+)", assembly)))
assert functions[0]["name"] == "<script>\t"
spill = functions[2]["spills"][0]
assert spill["peak"] == max(row["pressure"]["vgprs"] for row in functions[2]["listing"])
assert functions[2]["listing"][spill["peak_row"]]["pressure"]["vgprs"] == spill["peak"]
