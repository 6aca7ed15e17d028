"""The library's statuses and diagnostics, as exceptions and warnings."""

import warnings

from ._library import text


class Error(Exception):
    """The base of Swell's own exceptions."""


class CompileError(Error):
    """The IR uses something that Swell or the processor does not support."""


class InvalidIR(CompileError):
    """The input is not valid LLVM IR for an AMD GPU."""


class LaunchError(Error):
    """The code object is invalid, lacks the kernel, or does not suit the launch."""


class Fault(Error):
    """The emulator stopped the kernel. The message starts with the rule that was broken."""


_BY_STATUS: list[type[Exception]] = [ValueError, InvalidIR, CompileError, LaunchError, Fault, MemoryError]


def report(status: int, diagnostics: bytes) -> None:
    """Warns and raises on behalf of the caller's caller."""
    if not diagnostics:
        return
    notes, _, error = f"\n{text(diagnostics)}".rstrip().partition("\nerror: ")
    for note in notes.split("\nwarning: ")[1:]:
        warnings.warn(note, RuntimeWarning, stacklevel=3)
    if status != 0:
        raise _BY_STATUS[status - 1](error)
