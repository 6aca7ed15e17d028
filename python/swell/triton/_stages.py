"""Replaces the last two stages of Triton's compiler for AMD GPUs.

The methods behind the stages are replaced, rather than the stages through `add_stages_inspection_hook`. That leaves
the hook to the user, and the cache key needs a method replaced in any case.
"""

import functools
import hashlib
from typing import Any

from triton import knobs
from triton.backends.amd.compiler import HIPBackend

from .. import _library
from .._compiler import Output, compile
from .._errors import CompileError

_TRITONS = {name: vars(HIPBackend)[name] for name in ("make_amdgcn", "make_hsaco", "hash")}
_OUTPUTS = Output.ASSEMBLY | Output.CODE_OBJECT


class _Listing(str):
    """Assembly that takes its code object along to the next stage, which then has nothing to assemble or link."""

    code_object: bytes


def _make_amdgcn(llir: str, metadata: dict[str, Any], options: Any) -> str:
    module = compile(llir, options.arch, name="llir", outputs=_OUTPUTS, fuse_multiply_add=options.enable_fp_fusion)
    if len(module.kernels) != 1:
        raise CompileError(f"Triton needs a module with one kernel, and this has {len(module.kernels)}")
    metadata["name"], = module.kernels
    listing = _Listing(module.assembly)
    listing.code_object = module.code_object
    if knobs.amd.dump_amdgcn:
        print(f"// -----// AMDGCN Dump //----- //\n{listing}")
    return listing


def _make_hsaco(amdgcn: str, metadata: dict[str, Any], options: Any) -> Any:
    if isinstance(amdgcn, _Listing):
        return amdgcn.code_object
    # The user has put other text in its place, as TRITON_KERNEL_OVERRIDE does.
    return _TRITONS["make_hsaco"](amdgcn, metadata, options)


@functools.cache
def _fingerprint() -> str:
    """Two builds of one version may give different code."""
    with _library.PATH.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hash(backend: Any) -> str:
    return f"{_TRITONS['hash'](backend)}-swell-{_fingerprint()}"


def enable() -> None:
    """Makes Triton compile through Swell from now on. A kernel that this process has launched keeps its code."""
    HIPBackend.make_amdgcn = staticmethod(_make_amdgcn)
    HIPBackend.make_hsaco = staticmethod(_make_hsaco)
    HIPBackend.hash = _hash


def disable() -> None:
    """Gives Triton its own back end again."""
    for name, method in _TRITONS.items():
        setattr(HIPBackend, name, method)
