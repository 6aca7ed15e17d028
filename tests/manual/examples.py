"""Runs the examples on pages of the manual, each page in a new folder that holds a copy of examples/.

A fenced block says what becomes of it:

    ```LANGUAGE NAME    is written to the file NAME
    ```LANGUAGE src/X   must be part of that source file, white space aside
    ```sh               is run by bash
    ```python           is run by Python, after the page's earlier blocks of Python
    ```text             is what the block before must print; "..." stands for any text

Any other block, such as an indented one, is only shown.
"""

import doctest
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NEXT_BLOCK = "\f"


def output_of(command, folder, where):
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(f"{where}: the example failed\n{done.stdout}")
    return done.stdout


def run_page(page, folder):
    """Returns how many blocks ran."""
    text, script, printed, count = page.read_text(), folder / "manual.py", "", 0
    for block in BLOCK.finditer(text):
        language, name, body = block.groups()
        where = f"{page}:{text.count(chr(10), 0, block.start()) + 1}"
        if name.startswith("src/"):
            if "".join(body.split()) not in "".join((ROOT / name).read_text().split()):
                sys.exit(f"{where}: {name} no longer has this")
        elif name:
            (folder / name).write_text(body)
        elif language == "sh":
            printed = output_of(["bash", "-euo", "pipefail", "-c", body], folder, where)
            count += 1
        elif language == "python":
            with script.open("a") as file:
                file.write(f"print(end={NEXT_BLOCK!r})\n{body}")
            printed = output_of([sys.executable, script], folder, where).rpartition(NEXT_BLOCK)[2]
            count += 1
        elif language == "text" and not doctest.OutputChecker().check_output(body, printed, doctest.ELLIPSIS):
            sys.exit(f"{where}: the example prints this instead:\n{printed}")
    return count


def main():
    for page in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "examples", Path(folder, "examples"))
            if run_page(page, Path(folder)) == 0:
                sys.exit(f"{page}: there is no example")


if __name__ == "__main__":
    main()
