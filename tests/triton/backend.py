"""Swell in the real Triton, from @triton.jit to numbers in the emulator. `./dev triton` runs this."""

import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
import triton
import triton.language as tl
from triton.runtime.cache import get_override_manager

import swell.triton
from swell.triton import Tensor

RANDOM = np.random.default_rng(1)


@triton.jit
def softmax(x, out, columns, BLOCK: tl.constexpr):
    at = tl.program_id(0) * columns + tl.arange(0, BLOCK)
    inside = tl.arange(0, BLOCK) < columns
    row = tl.load(x + at, inside, -float("inf"))
    weights = tl.exp(row - tl.max(row))
    tl.store(out + at, weights / tl.sum(weights), inside)


@triton.jit
def matmul(a, b, out, K: tl.constexpr, STEP: tl.constexpr):
    rows, columns, step = tl.arange(0, 32)[:, None], tl.arange(0, 32)[None, :], tl.arange(0, STEP)
    total = tl.zeros((32, 32), tl.float32)
    for k in range(0, K, STEP):
        left, right = tl.load(a + rows * K + k + step[None, :]), tl.load(b + (k + step[:, None]) * 32 + columns)
        total = tl.dot(left, right, total)
    tl.store(out + rows * 32 + columns, total)


@triton.jit
def multiply_add(x, factor, terms, flag):
    at = tl.arange(0, 64)
    if flag:
        tl.store(x + at, tl.load(x + at) * factor + terms[0] + terms[1])


def is_swells(kernel):
    """LLVM signs its listings with a table of resources."""
    return "amdgpu.max_num_vgpr" not in kernel.asm["amdgcn"]


class Backend(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(triton.knobs.cache.scope())
        triton.knobs.cache.dir = str(self.folder / "cache")
        swell.triton.enable()
        swell.triton.emulate("gfx1100", strict=True)

    def run_softmax(self, **options):
        x, out = RANDOM.standard_normal((3, 100), "f4"), np.zeros((3, 100), "f4")
        kernel = softmax[(3,)](Tensor(x), Tensor(out), 100, BLOCK=128, **options)
        np.testing.assert_allclose(out, np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5)
        return kernel

    def run_matmul(self, kernel, **constants):
        a, b = RANDOM.standard_normal((32, 64)).astype("f2"), RANDOM.standard_normal((64, 32)).astype("f2")
        out = np.zeros((32, 32), "f4")
        compiled = kernel[(1,)](Tensor(a), Tensor(b), Tensor(out), K=64, **constants)
        np.testing.assert_allclose(out, a.astype("f8") @ b.astype("f8"), atol=1e-4)
        return compiled

    def test_kernels_give_the_right_numbers(self):
        for processor, instruction in ("gfx942", "v_mfma"), ("gfx1100", "v_wmma"), ("gfx1201", "v_wmma"):
            with self.subTest(processor):
                swell.triton.emulate(processor, strict=True)
                self.assertTrue(is_swells(self.run_softmax()))
                self.assertIn(instruction, self.run_matmul(matmul, STEP=32).asm["amdgcn"])

    def test_the_cache_keeps_the_two_back_ends_apart(self):
        self.enterContext(warnings.catch_warnings(action="ignore"))  # about the rules that LLVM's code breaks
        kernels = []
        for switch in [swell.triton.disable, swell.triton.enable] * 2:
            switch()
            swell.triton.emulate("gfx1100")  # a new device, for which the process has compiled nothing
            kernels.append(self.run_softmax())
        self.assertEqual([is_swells(kernel) for kernel in kernels], [False, True, False, True])
        self.assertEqual(len(list((self.folder / "cache").glob("*/softmax.hsaco"))), 2)

    def test_fusion_is_as_the_options_say(self):
        for fuses in True, False:
            x = np.arange(64, dtype="f4")
            kernel = multiply_add[(1,)](Tensor(x), 0.5, (2.0, 1 << 33), True, enable_fp_fusion=fuses)
            np.testing.assert_array_equal(x, np.float32(1 << 33))
            self.assertEqual("fma" in kernel.asm["amdgcn"], fuses)

    def test_an_edited_listing_is_assembled(self):
        kernel = self.run_softmax()
        self.enterContext(triton.knobs.compilation.scope())
        triton.knobs.compilation.override = triton.knobs.compilation.always_compile = True
        triton.knobs.cache.override_dir = str(self.folder / "overrides")
        folder = Path(get_override_manager(kernel.src.hash()).cache_dir)
        folder.mkdir(parents=True)
        (folder / "softmax.amdgcn").write_text(kernel.asm["amdgcn"].replace("s_barrier", "s_trap 2"))
        swell.triton.emulate("gfx1100")
        self.assertRaisesRegex(swell.Fault, "^trap", self.run_softmax)

    def test_the_users_hook_still_runs(self):
        seen = []
        self.enterContext(triton.knobs.runtime.scope())
        triton.knobs.runtime.add_stages_inspection_hook = lambda _, stages, *rest: seen.extend(stages)
        self.assertTrue(is_swells(self.run_softmax()))
        self.assertEqual(seen[-2:], ["amdgcn", "hsaco"])

    def test_the_autotuner_counts_cycles(self):
        configurations = [triton.Config({"STEP": 16}, num_warps=warps) for warps in (16, 1)]
        tuned = triton.autotune(configurations, key=[], reset_to_zero=["out"], restore_value=["a"])(matmul)
        self.run_matmul(tuned)
        self.assertEqual(tuned.best_config.num_warps, 1)  # the other's waves mostly repeat each other's work

    def test_a_missing_mask_is_a_fault(self):
        x = Tensor(np.zeros(63, "f4"))
        self.assertRaisesRegex(swell.Fault, "^out-of-range", multiply_add[(1,)], x, 0.5, (2.0, 3), True)


if __name__ == "__main__":
    unittest.main()
