# The Python package.
# RUN: %python %s

import array
import copy
import ctypes
import subprocess
import sys
import threading
import unittest
from pathlib import Path

import numpy as np

import swell
from swell import _library

ROOT = Path(__file__).resolve().parents[3]
SAXPY = (ROOT / "examples" / "saxpy.ll").read_text()
# Each lane writes its id in LDS, and gives the id of its mirror image, plus the two fields of a structure.
MIRROR = """
define amdgpu_kernel void @mirror(ptr addrspace(1) %out, ptr addrspace(3) %lds, <2 x i32> %pair, ptr %unused) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %row = call i32 @llvm.amdgcn.workgroup.id.y()
  %own = getelementptr i32, ptr addrspace(3) %lds, i32 %x
  store volatile i32 %x, ptr addrspace(3) %own
  %opposite = sub i32 3, %x
  %other = getelementptr i32, ptr addrspace(3) %lds, i32 %opposite
  %id = load volatile i32, ptr addrspace(3) %other
  %bias = extractelement <2 x i32> %pair, i32 %row
  %sum = add i32 %id, %bias
  %address = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %row, i32 %x
  store i32 %sum, ptr addrspace(1) %address
  ret void
}"""
CONSTRUCTED = """
@value = addrspace(1) global i32 0
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @construct, ptr null}]
define internal void @construct() {
  store i32 42, ptr addrspace(1) @value
  ret void
}
define amdgpu_kernel void @read(ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(1) @value
  store i32 %value, ptr addrspace(1) %out
  ret void
}"""
# Ends only if its argument is 0.
SPIN = """
define amdgpu_kernel void @spin(ptr addrspace(1) %flag) {
  br label %loop
loop:
  %value = load volatile i32, ptr addrspace(1) %flag
  %zero = icmp eq i32 %value, 0
  br i1 %zero, label %done, label %loop
done:
  ret void
}"""


def saxpy(code, x, y, **options):
    return swell.run(code, groups=2, group_size=64, arguments=[np.float32(3), x, y, np.int32(100)], **options)


class Compiling(unittest.TestCase):
    def test_gives_what_the_program_gives(self):
        bitcode = subprocess.check_output(["llvm-as"], input=SAXPY.encode())
        module = swell.compile(bitcode, "gfx1030", features="+wavefrontsize64", fuse_multiply_add=True,
                               code_object_version=5, check=True)
        command = ["swell", "-mcpu=gfx1030", "-mattr=+wavefrontsize64", "-fp-contract=fast",
                   "--amdhsa-code-object-version=5", "-"]
        for kind, made in ("hsaco", module.code_object), ("obj", module.object), ("asm", module.assembly.encode()):
            self.assertEqual(made, subprocess.check_output([*command, f"-filetype={kind}"], input=bitcode))

    def test_describes_the_module(self):
        module = swell.compile(SAXPY + MIRROR, "gfx950")
        self.assertEqual((module.processor, module.wave_size, module.max_lds_bytes), ("gfx950", 64, 163840))
        self.assertEqual(list(module.kernels), ["saxpy", "mirror"])
        kernel = module.kernels["saxpy"]
        self.assertEqual(kernel.parameters[1], swell.Parameter("x", "global_buffer", offset=8, size=8))
        self.assertEqual((kernel.max_group_size, kernel.scratch_bytes, kernel.dynamic_stack), (1024, 0, False))

    def test_compiles_shaders(self):
        module = swell.compile("define amdgpu_ps float @main(float %x) { ret float %x }", "gfx1030",
                               triple="amdgcn-amd-amdpal", outputs=swell.Output.OBJECT)
        self.assertEqual(module.kernels["main"].parameters, ())
        self.assertRaisesRegex(swell.CompileError, "only code for HSA", lambda: module.code_object)

    def test_raises_and_warns(self):
        self.assertRaisesRegex(swell.InvalidIR, r"^é.ll:1:1: ", swell.compile, "nonsense", "gfx900", name="é.ll")
        self.assertRaisesRegex(ValueError, "gfx9000", swell.compile, SAXPY, "gfx9000")
        self.assertRaisesRegex(ValueError, "threads", swell.compile, SAXPY, "gfx900", threads=-1)
        self.assertRaises(TypeError, swell.compile, Path("saxpy.ll"))
        self.assertRaisesRegex(TypeError, "processor must be str", swell.compile, SAXPY, 900)
        self.assertRaisesRegex(ValueError, "null character", swell.compile, SAXPY, "gfx900\0:xnack+")
        self.assertRaisesRegex(ValueError, "outputs", swell.compile, SAXPY, "gfx900", outputs=1 << 32)
        self.assertRaises(TypeError, copy.copy, swell.compile(SAXPY, "gfx900"))
        with self.assertWarnsRegex(RuntimeWarning, "^ignoring '.sparkle'") as caught:
            swell.compile(SAXPY, "gfx900", features="+sparkle")
        self.assertEqual(caught.filename, __file__)

    def test_structures_match_the_header(self):
        checks = ["#include <swell/swell.h>"]
        for structure in ctypes.Structure.__subclasses__():
            if structure.__module__ == _library.__name__:
                name = f"swell_{structure.__name__.lower()}"
                checks.append(f"_Static_assert(sizeof({name}) == {ctypes.sizeof(structure)});")
                checks += [f"_Static_assert(offsetof({name}, {field}) == {getattr(structure, field).offset});"
                           for field, _ in structure._fields_]
        self.assertGreater(len(checks), 50)
        subprocess.run(["clang", "-std=c23", "-fsyntax-only", f"-I{ROOT}/include", "-xc", "-"], check=True,
                       input="\n".join(checks), text=True)

    def test_works_beside_another_llvm(self):
        library = Path(subprocess.check_output(["llvm-config", "--libdir"], text=True).strip(), "libLLVM.so")
        script = f"""
import ctypes, sys
llvm = ctypes.CDLL({str(library)!r}, ctypes.RTLD_GLOBAL)
import swell
sys.stdout.buffer.write(swell.compile(sys.stdin.read(), "gfx1100").code_object)
assert llvm.LLVMContextCreate()"""
        self.assertEqual(subprocess.check_output([sys.executable, "-c", script], input=SAXPY.encode()),
                         swell.compile(SAXPY, "gfx1100").code_object)


class Running(unittest.TestCase):
    def setUp(self):
        self.module = swell.compile(SAXPY, "gfx1100")
        self.x, self.y = np.arange(100, dtype="f4"), np.ones(100, "f4")

    def test_changes_arrays_in_place(self):
        self.x.flags.writeable = False
        statistics = saxpy(self.module, self.x, self.y, strict=True, model_cycles=True)
        np.testing.assert_array_equal(self.y, 3 * self.x + 1)
        self.assertEqual(statistics.waves, 4)
        self.assertGreater(statistics.cycles, 0)

    def test_takes_one_array_twice(self):
        saxpy(self.module.code_object, self.x, self.x)
        np.testing.assert_array_equal(self.x, 4 * np.arange(100))

    def test_takes_every_kind_of_argument(self):
        out = np.zeros((2, 4), "i4")
        swell.run(swell.compile(SAXPY + MIRROR, "gfx900"), "mirror", groups=np.array([1, 2]), group_size=np.int64(4),
                  arguments=[out, swell.Local(16), array.array("i", [10, 20]).tobytes(), None])
        self.assertEqual(out.tolist(), [[13, 12, 11, 10], [23, 22, 21, 20]])

    def test_runs_constructors_first(self):
        out = np.zeros(1, "i4")
        swell.run(swell.compile(CONSTRUCTED, "gfx1100"), groups=1, group_size=1, arguments=[out])
        self.assertEqual(out[0], 42)

    def test_a_fault_changes_nothing(self):
        self.assertRaisesRegex(swell.Fault, "^out-of-range", saxpy, self.module, self.x[:99], self.y)
        np.testing.assert_array_equal(self.y, 1)

    def test_refuses_what_it_would_have_to_guess(self):
        self.assertRaisesRegex(TypeError, "argument 1 is of type int", saxpy, self.module, 5, self.y)
        self.assertRaisesRegex(ValueError, "contiguous", saxpy, self.module, self.x[::2], self.y)
        self.assertRaisesRegex(ValueError, "big-endian", saxpy, self.module, self.x.astype(">f4"), self.y)
        self.assertRaisesRegex(TypeError, "Module or bytes, not str", saxpy, "saxpy.hsaco", self.x, self.y)
        self.assertRaises(TypeError, swell.run, self.module, groups=(1.5,), group_size=1)
        self.assertRaisesRegex(swell.LaunchError, "8 bytes, not 4", saxpy, self.module, np.int32(0), self.y)
        self.assertRaisesRegex(swell.LaunchError, "2 kernels", saxpy, swell.compile(SAXPY + SPIN, "gfx900"), None, None)
        self.assertRaises(swell.LaunchError, saxpy, b"not a code object", self.x, self.y)
        self.assertRaisesRegex(ValueError, "groups", swell.run, self.module, groups=(1, 0), group_size=1)


class Threads(unittest.TestCase):
    def assert_releases_the_gil(self, call):
        """With switching off, a second thread can run only while the first has given up the lock."""
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        wanted, ran = threading.Event(), []
        thread = threading.Thread(target=lambda: ran.append(wanted.wait()))
        thread.start()
        wanted.set()
        for _ in range(10000):
            if not ran:
                call()
        self.assertTrue(ran)
        thread.join()

    def test_compile_releases_the_gil(self):
        self.assert_releases_the_gil(lambda: swell.compile(SAXPY, "gfx1100"))

    def test_run_releases_the_gil(self):
        code = swell.compile(SPIN, "gfx1100").code_object
        flag = np.zeros(1, "i4")
        self.assert_releases_the_gil(lambda: swell.run(code, groups=1, group_size=1, arguments=[flag]))


if __name__ == "__main__":
    unittest.main()
