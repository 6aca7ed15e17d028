"""The processors that tests run on."""

import os
import re
import subprocess


def supported() -> list[str]:
    """All that llc lists, but for gfx1250 and gfx1251."""
    listing = subprocess.run(["llc", "-mtriple=amdgcn", "-mcpu=help"], input="", capture_output=True, text=True).stderr
    return [name for name in re.findall(r"^ +(gfx\S+) +- Select", listing, re.M) if not name.startswith("gfx125")]


def chosen(names: str | None = None) -> list[str]:
    """`names` is "all" or a list with commas. By default it is lit's `--param processors=...`, or else gfx1100."""
    names = names or os.environ.get("PROCESSORS", "gfx1100")
    return supported() if names == "all" else names.split(",")


def wave_sizes(processor: str) -> tuple[int, ...]:
    return (32, 64) if processor.startswith("gfx1") else (64,)
