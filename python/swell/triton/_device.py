"""The emulator as one of Triton's drivers, so that `kernel[grid](...)` runs on NumPy arrays, with no GPU or PyTorch."""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from triton.backends.amd.compiler import HIPBackend
from triton.backends.compiler import GPUTarget
from triton.runtime.driver import driver

from .._compiler import compile
from .._emulator import Argument, run

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FORMATS = {"i1": "?", "u1": "?", "i8": "b", "u8": "B", "i16": "h", "u16": "H", "i32": "i", "u32": "I", "i64": "q",
            "u64": "Q", "fp16": "e", "fp32": "f", "fp64": "d"}
_MAX_GROUP_SIZE = 1024
_SCRATCH_POINTERS = [None, None]  # that Triton appends to every kernel's parameters


class Tensor:
    """A NumPy array with the methods that Triton expects of a tensor.

    `dtype` is one of Triton's, for the types that NumPy lacks. The array then holds their bits.
    """

    def __init__(self, array: NDArray[Any], dtype: Any = None) -> None:
        if dtype is not None and dtype.primitive_bitwidth != 8 * array.itemsize:
            raise ValueError(f"the elements of a {array.dtype} array are not as wide as {dtype}")
        self.array = array
        self.dtype = array.dtype if dtype is None else dtype

    def data_ptr(self) -> int:
        return self.array.ctypes.data

    def ptr_range(self) -> int:
        return self.array.nbytes

    def zero_(self) -> None:
        self.array.fill(0)

    def clone(self) -> Tensor:
        return Tensor(self.array.copy())

    def copy_(self, other: Tensor) -> None:
        self.array[...] = other.array


def _arguments(types: Iterable[Any], values: Iterable[Any]) -> Iterator[Argument]:
    for kind, value in zip(types, values, strict=True):
        if isinstance(kind, tuple):
            yield from _arguments(kind, value)
        elif kind in _FORMATS:
            yield struct.pack(f"<{_FORMATS[kind]}", value)
        elif kind.startswith("*") and isinstance(value, Tensor | None):
            yield value and value.array
        elif kind != "constexpr":
            raise TypeError(f"the emulator cannot pass a {type(value).__name__} as {kind}")


class _Device:
    """Serves as Triton's driver, and as the driver's `utils`."""

    def __init__(self, processor: str, strict: bool) -> None:
        empty = compile("; only to learn about the processor", processor)
        self._target = GPUTarget("hip", processor, empty.wave_size)
        self._max_lds_bytes = empty.max_lds_bytes
        self._strict = strict
        self._cycles: int | None = None  # while the autotuner measures
        self.utils = self

    def get_current_target(self) -> Any:
        return self._target

    def get_current_device(self) -> _Device:
        """Triton keeps a function's compiled kernels under this key."""
        return self

    def get_current_stream(self, device: _Device) -> None:
        return None

    def get_device_properties(self, device: _Device) -> dict[str, int]:
        return {"max_shared_mem": self._max_lds_bytes}

    def load_binary(self, name: str, code: bytes, lds_bytes: int, device: _Device) -> tuple[Any, ...]:
        """Returns the module, the function, the registers and spills (which are not known), and the largest group."""
        return code, functools.partial(run, code, name, dynamic_lds_bytes=lds_bytes), None, None, _MAX_GROUP_SIZE

    def launcher_cls(self, source: Any, metadata: Any) -> Callable[..., None]:
        def launch(x: int, y: int, z: int, stream: None, function: Any, packed_metadata: Any, launch_metadata: Any,
                   enter_hook: Any, exit_hook: Any, *values: Any) -> None:
            if enter_hook is not None:
                enter_hook(launch_metadata)
            if x * y * z != 0:
                statistics = function(groups=(x, y, z), group_size=metadata.num_warps * metadata.warp_size,
                                      arguments=[*_arguments(source.signature.values(), values), *_SCRATCH_POINTERS],
                                      strict=self._strict, model_cycles=self._cycles is not None)
                if self._cycles is not None:
                    self._cycles += statistics.cycles
            if exit_hook is not None:
                exit_hook(launch_metadata)

        return launch

    def get_benchmarker(self) -> Callable[..., list[float]]:
        def count_cycles(launch: Callable[[], None], *, quantiles: Sequence[float]) -> list[float]:
            self._cycles = 0
            try:
                launch()
                return [float(self._cycles)] * len(quantiles)
            finally:
                self._cycles = None

        return count_cycles


def emulate(processor: str, *, strict: bool = False) -> None:
    """Makes Triton compile for `processor` and launch in the emulator, on `Tensor`s, whichever back end it uses."""
    tritons_test = HIPBackend.is_within_2gb  # imports PyTorch, whatever its argument
    HIPBackend.is_within_2gb = staticmethod(
        lambda tensor: tensor.ptr_range() < 1 << 31 if isinstance(tensor, Tensor) else tritons_test(tensor))
    driver.set_active(_Device(processor, strict))
