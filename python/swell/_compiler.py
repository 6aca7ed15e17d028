"""Compiling, and what a compiled module holds."""

import enum
from ctypes import sizeof, string_at
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NoReturn

from . import _library
from ._errors import report
from ._library import c_string, library, raw, text, unsigned


class Output(enum.IntFlag):
    ASSEMBLY = 1
    OBJECT = 2
    CODE_OBJECT = 4


@dataclass(frozen=True)
class Parameter:
    """A parameter that the kernel's source declares, as the code object's metadata describes it."""

    name: str
    kind: str
    offset: int
    size: int


@dataclass(frozen=True)
class Kernel:
    """What a kernel or a shader needs of the hardware. The fields are those of swell_kernel in swell.h."""

    name: str
    parameters: tuple[Parameter, ...]
    wave_size: int
    max_group_size: int
    occupancy: int
    sgprs: int
    vgprs: int
    agprs: int
    spilled_sgprs: int
    spilled_vgprs: int
    scratch_bytes: int
    lds_bytes: int
    dynamic_stack: bool


def _describe(kernel: _library.Kernel) -> Kernel:
    parameters = (Parameter(text(parameter.name), text(parameter.kind), parameter.offset, parameter.size)
                  for parameter in kernel.parameters[:kernel.num_parameters])
    numbers = {name: getattr(kernel, name) for name in _library.KERNEL_NUMBERS.split()}
    return Kernel(text(kernel.name), tuple(parameters), dynamic_stack=kernel.dynamic_stack, **numbers)


class Module:
    """What `compile` returns. Reading an output that it was not asked for compiles the module again."""

    def __init__(self, ir: bytes, options: _library.Options) -> None:
        self._ir, self._options = ir, options
        self._free = library.swell_free_module  # the global may be gone by the time that __del__ runs
        self._result: _library.Module = library.swell_compile(ir, len(ir), options).contents

    def __del__(self) -> None:
        if hasattr(self, "_result"):
            self._free(self._result)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a swell.Module cannot be copied or pickled; its outputs and its kernels can")

    def __repr__(self) -> str:
        return f"<swell.Module for {self.processor}: {', '.join(self.kernels) or 'no kernels'}>"

    @property
    def processor(self) -> str:
        """With its settings, as in "gfx90a:xnack-"."""
        return text(self._result.processor)

    @property
    def wave_size(self) -> int:
        """Unless a kernel has its own."""
        return int(self._result.wave_size)

    @property
    def max_lds_bytes(self) -> int:
        """The most that the processor can give a work-group."""
        return int(self._result.max_lds_bytes)

    @cached_property
    def kernels(self) -> dict[str, Kernel]:
        """By name, in the module's order."""
        kernels = (_describe(kernel.contents) for kernel in self._result.kernels[:self._result.num_kernels])
        return {kernel.name: kernel for kernel in kernels}

    @cached_property
    def assembly(self) -> str:
        return text(self._output(Output.ASSEMBLY, "assembly"))

    @cached_property
    def object(self) -> bytes:
        """Relocatable, for a linker, Mesa or PAL."""
        return self._output(Output.OBJECT, "object")

    @cached_property
    def code_object(self) -> bytes:
        """Linked, for hipModuleLoadData or `run`."""
        return self._output(Output.CODE_OBJECT, "code_object")

    def _output(self, output: Output, field: str) -> bytes:
        made = getattr(self._result, field)
        if made.data:
            return string_at(made.data, made.size)
        options = _library.Options.from_buffer_copy(self._options)
        options.outputs = output
        again = Module(self._ir, options)
        if again._result.status != 0:
            report(again._result.status, again._result.diagnostics)
        return again._output(output, field)


@lru_cache
def _options(name: str, processor: str, features: str, triple: str, outputs: Output, code_object_version: int,
             threads: int, fuse_multiply_add: bool, check: bool) -> _library.Options:
    """Most callers repeat their options, and making these is much of what Python adds to a small compilation."""
    return _library.Options(sizeof(_library.Options), c_string(name, "name"), c_string(processor, "processor"),
                            c_string(features, "features"), c_string(triple, "triple"), unsigned(outputs, "outputs"),
                            unsigned(code_object_version, "code_object_version"), unsigned(threads, "threads", 1),
                            fuse_multiply_add, check)


def compile(ir: str | bytes, processor: str = "", *, features: str = "", triple: str = "", name: str = "<input>",
            outputs: Output = Output.CODE_OBJECT, fuse_multiply_add: bool = False, code_object_version: int = 0,
            threads: int = 1, check: bool = False) -> Module:
    """Compiles LLVM IR, as text or bitcode. The options are those of swell_options in swell.h.

    Raises InvalidIR or CompileError for the input, and ValueError for an option.
    """
    if not isinstance(ir, (str, bytes)):
        raise TypeError(f"the IR must be str or bytes, not {type(ir).__name__}")
    options = _options(name, processor, features, triple, outputs, code_object_version, threads, fuse_multiply_add,
                       check)
    module = Module(raw(ir) if isinstance(ir, str) else ir, options)
    report(module._result.status, module._result.diagnostics)
    return module
