"""Compile LLVM IR for AMD GPUs, inspect the result, and run it in an emulator.

Compiling and running release the GIL, and any thread may do either.
"""

from ._compiler import Kernel, Module, Output, Parameter, compile
from ._emulator import Local, Statistics, run
from ._errors import CompileError, Error, Fault, InvalidIR, LaunchError
from ._library import library as _libswell

__all__ = ["CompileError", "Error", "Fault", "InvalidIR", "Kernel", "LaunchError", "Local", "Module", "Output",
           "Parameter", "Statistics", "compile", "run"]
__version__: str = _libswell.swell_version().decode()
