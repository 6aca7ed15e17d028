"""Running a kernel in the emulator. NumPy's arrays and scalars are known by their attributes, so it is not imported."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from ctypes import c_char_p, c_void_p, cast, sizeof
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _library
from ._compiler import Module
from ._errors import report
from ._library import c_string, library, unsigned

if TYPE_CHECKING:
    import numpy.typing


@dataclass(frozen=True)
class Local:
    """As an argument, a pointer to this many bytes of LDS."""

    size: int


@dataclass(frozen=True)
class Statistics:
    """Sums over all waves. `cycles` is an estimate, and 0 unless `model_cycles` asked for it."""

    waves: int
    instructions: int
    cycles: int


Argument: TypeAlias = "numpy.typing.NDArray[Any] | numpy.generic | bytes | Local | None"


def _extent(axes: int | Sequence[int], what: str) -> tuple[int, ...]:
    counts = axes if isinstance(axes, Sized) else (axes,)
    if not 1 <= len(counts) <= 3:
        raise ValueError(f"{what} must have one to three axes, not {len(counts)}")
    return tuple(unsigned(count, what, least=1) for count in counts)


def _describe(argument: Any, index: int) -> _library.Argument:
    if argument is None:
        return _library.Argument(_library.NULL)
    if isinstance(argument, Local):
        return _library.Argument(_library.LOCAL, None, unsigned(argument.size, f"the size of argument {index}"))
    if hasattr(argument, "ctypes"):
        if not argument.flags.forc or argument.dtype.hasobject:
            raise ValueError(f"argument {index} must be a contiguous array that holds no Python objects")
        if not argument.dtype.isnative:
            raise ValueError(f"argument {index} is big-endian, which the GPU is not")
        kind = _library.BUFFER if argument.flags.writeable else _library.READ_ONLY_BUFFER
        return _library.Argument(kind, argument.ctypes.data, argument.nbytes)
    if isinstance(argument, bytes) or hasattr(argument, "tobytes") and getattr(argument, "ndim", None) == 0:
        value = argument if isinstance(argument, bytes) else argument.tobytes()
        return _library.Argument(_library.VALUE, cast(c_char_p(value), c_void_p), len(value))
    raise TypeError(f"argument {index} is of type {type(argument).__name__}; give a NumPy array, a number with a type "
                    "such as numpy.int32(5), bytes, swell.Local or None")


def run(code: Module | bytes, kernel: str | None = None, *, groups: int | Sequence[int],
        group_size: int | Sequence[int], arguments: Sequence[Argument] = (), dynamic_lds_bytes: int = 0,
        strict: bool = False, model_cycles: bool = False, seed: int = 1,
        max_instructions: int = 1_000_000_000) -> Statistics:
    """Runs a kernel, by default the only one, from a module or from any compiler's code object.

    An array is passed as a pointer and changed in place, unless the kernel faults. Storing to a read-only array is a
    fault. A NumPy scalar or bytes is passed by value, and None is a null pointer.

    Raises LaunchError if the launch does not suit the kernel, and Fault if the kernel breaks a rule of the hardware.
    """
    code_object = code.code_object if isinstance(code, Module) else code
    if not isinstance(code_object, bytes):
        raise TypeError(f"the code must be a swell.Module or bytes, not {type(code).__name__}")
    described = [_describe(argument, index) for index, argument in enumerate(arguments)]
    launch = _library.Launch(
        sizeof(_library.Launch), None if kernel is None else c_string(kernel, "kernel"), _extent(groups, "groups"),
        _extent(group_size, "group_size"), (_library.Argument * len(described))(*described), len(described),
        unsigned(dynamic_lds_bytes, "dynamic_lds_bytes"), unsigned(seed, "seed"),
        unsigned(max_instructions, "max_instructions", least=1, bits=64), strict, model_cycles)
    outcome = library.swell_run(code_object, len(code_object), launch).contents
    try:
        report(outcome.status, outcome.diagnostics)
        return Statistics(outcome.waves, outcome.instructions, outcome.cycles)
    finally:
        library.swell_free_outcome(outcome)
