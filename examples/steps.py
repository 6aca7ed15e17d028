"""What the examples share."""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(sys.argv[0]).parent


def run(*words: object) -> None:
    command = [str(word) for word in words]
    print("$", shlex.join(command), flush=True)
    if subprocess.run(command).returncode != 0:
        sys.exit(1)


def parse_options(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("programs", type=Path, help="the folder that holds swell and swell-run")
    parser.add_argument("output", type=Path, help="a folder for the files that this makes")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    return options


def compile_kernel(name: str, programs: Path, output: Path) -> Path:
    """Turns NAME.cl into a code object for gfx1100."""
    bitcode, code = output / f"{name}.bc", output / f"{name}.hsaco"
    run("clang-22", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-nogpulib", "-O2", "-emit-llvm", "-c",
        EXAMPLES / f"{name}.cl", "-o", bitcode)
    run(programs / "swell", bitcode, "-o", code)
    return code
