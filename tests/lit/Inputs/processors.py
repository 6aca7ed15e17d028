"""The processors that tests run on."""

import os
import re
import subprocess


def supported() -> list[str]:
    """All that llc lists, but for gfx1250 and gfx1251."""
    listing = subprocess.run(["llc", "-mtriple=amdgcn", "-mcpu=help"], input="", capture_output=True, text=True).stderr
    return [name for name in re.findall(r"^ +(gfx\S+) +- Select", listing, re.M) if not name.startswith("gfx125")]


def chosen(names: str | None = None) -> list[str]:
    """`names` is a list with commas, "all", or "imaging" for all with an image unit.

    By default it is lit's `--param processors=...`, or else gfx1100.
    """
    names = names or os.environ.get("PROCESSORS", "gfx1100")
    if names == "imaging":
        return [name for name in supported() if name not in ("gfx942", "gfx950", "gfx9-4-generic")]
    return supported() if names == "all" else names.split(",")


def wave_sizes(processor: str) -> tuple[int, ...]:
    return (32, 64) if processor.startswith("gfx1") else (64,)
