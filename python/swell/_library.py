"""libswell, and the structures of swell.h. ctypes releases the GIL around each call."""

import operator
import os
from ctypes import CDLL, POINTER, Structure, c_bool, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import SupportsIndex


def _words(names: str) -> list[tuple[str, type[c_uint32]]]:
    return [(name, c_uint32) for name in names.split()]


class Options(Structure):
    _fields_ = [("struct_size", c_size_t), ("name", c_char_p), ("processor", c_char_p), ("features", c_char_p),
                ("triple", c_char_p), *_words("outputs code_object_version threads"), ("fuse_multiply_add", c_bool),
                ("check", c_bool)]


class Bytes(Structure):
    _fields_ = [("data", c_void_p), ("size", c_size_t)]


class Parameter(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_char_p), *_words("offset size")]


KERNEL_NUMBERS = ("wave_size max_group_size occupancy sgprs vgprs agprs spilled_sgprs spilled_vgprs scratch_bytes "
                  "lds_bytes")


class Kernel(Structure):
    _fields_ = [("name", c_char_p), ("parameters", POINTER(Parameter)), ("num_parameters", c_uint32),
                *_words(KERNEL_NUMBERS), ("dynamic_stack", c_bool)]


class Module(Structure):
    _fields_ = [("status", c_int), ("diagnostics", c_char_p), ("processor", c_char_p),
                *_words("wave_size max_lds_bytes"), ("assembly", Bytes), ("object", Bytes), ("code_object", Bytes),
                ("kernels", POINTER(POINTER(Kernel))), ("num_kernels", c_size_t)]


VALUE, BUFFER, READ_ONLY_BUFFER, LOCAL, NULL = range(5)


class Argument(Structure):
    _fields_ = [("kind", c_int), ("data", c_void_p), ("size", c_size_t)]


class Launch(Structure):
    _fields_ = [("struct_size", c_size_t), ("kernel", c_char_p), ("groups", c_uint32 * 3), ("group_size", c_uint32 * 3),
                ("arguments", POINTER(Argument)), ("num_arguments", c_size_t), *_words("dynamic_lds_bytes seed"),
                ("max_instructions", c_uint64), ("strict", c_bool), ("model_cycles", c_bool)]


class Outcome(Structure):
    _fields_ = [("status", c_int), ("diagnostics", c_char_p), ("waves", c_uint64), ("instructions", c_uint64),
                ("cycles", c_uint64)]


def unsigned(value: SupportsIndex, what: str, least: int = 0, bits: int = 32) -> int:
    """Checks a number that ctypes would silently wrap."""
    number = operator.index(value)
    if not least <= number < 1 << bits:
        raise ValueError(f"{what} must be from {least} to {(1 << bits) - 1}, not {number}")
    return number


def text(raw: bytes) -> str:
    """Names in LLVM IR need not be UTF-8."""
    return raw.decode(errors="surrogateescape")


def raw(string: str) -> bytes:
    return string.encode(errors="surrogateescape")


def c_string(string: str, what: str) -> bytes:
    """Checks a string that C would silently cut short."""
    if not isinstance(string, str):
        raise TypeError(f"{what} must be str, not {type(string).__name__}")
    if "\0" in string:
        raise ValueError(f"{what} has a null character")
    return raw(string)


PATH = Path(os.environ.get("SWELL_LIBRARY") or Path(__file__).with_name("libswell.so")).absolute()
try:
    library = CDLL(str(PATH))
except OSError as error:
    raise ImportError(f"{error}; install the package with pip, or set SWELL_LIBRARY to a built libswell.so") from None

library.swell_version.restype = c_char_p
library.swell_compile.argtypes = [c_char_p, c_size_t, POINTER(Options)]
library.swell_compile.restype = POINTER(Module)
library.swell_free_module.argtypes = [POINTER(Module)]
library.swell_free_module.restype = None
library.swell_run.argtypes = [c_char_p, c_size_t, POINTER(Launch)]
library.swell_run.restype = POINTER(Outcome)
library.swell_free_outcome.argtypes = [POINTER(Outcome)]
library.swell_free_outcome.restype = None
