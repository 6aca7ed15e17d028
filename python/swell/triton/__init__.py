"""Swell as the back end of Triton 3.6, and its emulator as a device on which Triton can launch kernels."""

from ._device import Tensor, emulate
from ._stages import disable, enable

__all__ = ["Tensor", "disable", "emulate", "enable"]
