# swell-clang takes OpenCL and HIP, with ROCm's device libraries, to code that AMD's libamd-comgr reads and that runs.
# RUN: env PYTHONPATH=%S/Inputs:%root/python %python %s

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import comgr
import numpy as np

import swell

INPUTS = Path(__file__).resolve().with_name("Inputs")
PROCESSORS = os.environ.get("ROCM_PROCESSORS", "gfx1030 gfx90a:xnack-").split()


class Clang(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with space ")))

    def clang(self, *words, status=0):
        done = subprocess.run(["swell-clang", *words], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def check_waves(self, code, processor, *more_arguments):
        self.assertEqual(comgr.metadata(code)["amdhsa.target"], f"amdgcn-amd-amdhsa--{processor}")
        if comgr.version() > (2, 4):  # which cannot name the target of code object version 5, even from llc
            self.assertEqual(comgr.isa(code), f"amdgcn-amd-amdhsa--{processor}")
        symbols = comgr.symbols(code)
        self.assertEqual((symbols["waves"][0], symbols["waves.kd"]), ("function", ("object", 64)))
        kernel, = comgr.metadata(code)["amdhsa.kernels"]
        self.assertEqual((kernel[".name"], kernel[".symbol"]), ("waves", "waves.kd"))
        self.assertEqual([argument[".value_kind"] for argument in kernel[".args"][:2]], ["global_buffer", "by_value"])

        values = np.linspace(-300, 300, 128, dtype="f4")
        expected = 2 * np.sin(values.astype("f8")).reshape(2, 64)[:, ::-1].ravel() + 7
        swell.run(code, groups=2, group_size=64, arguments=[values, np.float32(2), *more_arguments], strict=True)
        np.testing.assert_allclose(values, expected, rtol=1e-6)
        return kernel, symbols

    def test_opencl_gives_a_code_object(self):
        self.clang(f"-mcpu={PROCESSORS[0]}", "-D", "BIAS=7", INPUTS / "waves.cl", "-Xswell=--check")
        self.check_waves((self.folder / "waves.hsaco").read_bytes(), PROCESSORS[0], swell.Local(256))

    def test_hip_gives_a_bundle(self):
        self.clang(*(f"--offload-arch={processor}" for processor in PROCESSORS), "-DBIAS=7", INPUTS / "waves.hip")
        for processor in PROCESSORS:
            code = comgr.unbundle((self.folder / "waves.hipfb").read_bytes(), f"amdgcn-amd-amdhsa--{processor}")
            kernel, symbols = self.check_waves(code, processor)
            self.assertEqual((kernel[".group_segment_fixed_size"], symbols["bias"]), ("256", ("object", 4)))

    def test_opencl_printf_reaches_the_buffer(self):
        (self.folder / "k.cl").write_text('kernel void k() { printf("%d %s", (int)get_global_id(0) + 5, "four"); }')
        self.clang(f"-mcpu={PROCESSORS[0]}", "k.cl")
        self.assertEqual(comgr.metadata((self.folder / "k.hsaco").read_bytes())["amdhsa.printf"], ["1:2:4:8:%d %s"])
        np.array([0, 32] + [0] * 8, dtype="u4").tofile(self.folder / "empty")
        launch = "swell-run k.hsaco --kernel k --groups 1 --group-size 1 --printf-buffer inout:empty:records"
        subprocess.run(launch.split(), cwd=self.folder, check=True)
        text = int.from_bytes(b"four", "little")
        self.assertEqual(np.fromfile(self.folder / "records", dtype="u4")[:6].tolist(), [16, 32, 1, 5, text, 0])

    def test_writes_assembly_without_libraries(self):
        (self.folder / "k.cl").write_text("kernel void k(global int* p) { *p = 1; }")
        self.assertIn("global_store_b32", self.clang("-mcpu=gfx1201", "-nogpulib", "-S", "k.cl", "-o", "-"))

    def test_serves_a_makefile(self):
        (self.folder / "k 1.cl").write_text("kernel void k(global int* p) { *p = 1; }")
        self.clang("-mcpu=gfx900", "-cl-std=CL2.0", "-nogpulib", "-c", "-MD", "-Xswell", "--check", "k 1.cl")
        self.assertEqual((self.folder / "k 1.o").read_bytes()[16], 1)  # ET_REL
        self.assertTrue((self.folder / "k 1.d").read_text().startswith(r"k\ 1.o: k\ 1.cl"))

    def test_says_what_is_wrong(self):
        source = INPUTS / "waves.cl"
        self.assertIn("no processor", self.clang(source, status=2))
        self.assertIn("one source file", self.clang("-mcpu=gfx900", status=2))
        self.assertIn("-emit-llvm stops before", self.clang("-mcpu=gfx900", "-emit-llvm", source, status=2))
        self.assertIn("No such file", self.clang("-mcpu=gfx900", "--clang=true", source, status=1))
        self.assertIn("only an offload bundle", self.clang("-mcpu=gfx900,gfx906", source, status=2))
        self.assertIn("found no device libraries", self.clang("-mcpu=gfx900", "--rocm-path=.", source, status=1))
        self.assertIn("do not know gfx9999", self.clang("-mcpu=gfx9999", source, status=1))
        self.assertIn("cannot find the program", self.clang("-mcpu=gfx900", "--clang=./clang", source, status=1))
        self.assertIn("undeclared identifier 'BIAS'", self.clang("-mcpu=gfx900", source, status=1))
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
