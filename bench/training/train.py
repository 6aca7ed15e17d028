#!/usr/bin/env python3
"""Runs an instrumented swell on inputs of this repository's own, and writes the profile that guides the build."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PROCESSORS = ("gfx1100", "gfx1201", "gfx1030", "gfx942", "gfx900", "gfx803")
OPERATIONS = (
    *("fadd nsz float {a}, {b}", "fmul nsz float {a}, {b}", "fmul float {a}, 1.5", "fsub float {a}, {b}") * 2,
    *("call float @llvm.fma.f32(float {a}, float {b}, float {c})",) * 3,
    "fneg float {a}", "call float @llvm.maxnum.f32(float {a}, float 0.0)", "call float @llvm.fabs.f32(float {a})",
    "call float @llvm.amdgcn.rsq.f32(float {a})", "call float @llvm.amdgcn.fmed3.f32(float {a}, float 0.0, float 1.0)",
    *("call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 {offset}, i32 0)",) * 3,
    "fcmp olt float {a}, {b}\n{result} = select i1 {step}, float {c}, float 1.0",
    "call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float {a}, float {b}, <8 x i32> %image, "
    "<4 x i32> %constants, i1 0, i32 0, i32 0)\n{result} = extractelement <4 x float> {step}, i32 1")


def interpolation(processor: str, n: int) -> str:
    where = f"i32 {n % 4}, i32 {n // 4}, i32 %primitive"
    if processor.startswith(("gfx11", "gfx12")):
        return (f"%p{n} = call float @llvm.amdgcn.lds.param.load({where})\n"
                f"%q{n} = call float @llvm.amdgcn.interp.inreg.p10(float %p{n}, float %i, float %p{n})\n"
                f"%v{n} = call float @llvm.amdgcn.interp.inreg.p2(float %p{n}, float %j, float %q{n})")
    return (f"%q{n} = call float @llvm.amdgcn.interp.p1(float %i, {where})\n"
            f"%v{n} = call float @llvm.amdgcn.interp.p2(float %q{n}, float %j, {where})")


def pixel_shaders(processor: str) -> Iterator[str]:
    random, inputs = Random(1), 6
    yield 'target triple = "amdgcn-mesa-mesa3d"'
    for size in range(10, 170, 10):
        yield f"define amdgpu_ps void @s{size}(ptr addrspace(6) inreg %table, i32 inreg %primitive, <2 x float> %ij) {{"
        yield "%i = extractelement <2 x float> %ij, i32 0\n%j = extractelement <2 x float> %ij, i32 1"
        yield "%constants = load <4 x i32>, ptr addrspace(6) %table\n%image = load <8 x i32>, ptr addrspace(6) %table"
        yield from (interpolation(processor, n) for n in range(inputs))
        for n in range(inputs, size):
            operation = random.choice(OPERATIONS)
            b, c = (f"%v{random.randrange(max(n - 12, 0), n)}" for _ in range(2))
            yield (f"%t{n} = " if "{step}" in operation else f"%v{n} = ") + operation.format(
                a=f"%v{n - 3}", b=b, c=c, offset=4 * random.randrange(32), step=f"%t{n}", result=f"%v{n}")
        colors = ", ".join(f"float %v{n}" for n in range(size - 4, size))
        yield f"call void @llvm.amdgcn.exp.f32(i32 0, i32 15, {colors}, i1 1, i1 1)\nret void\n}}"


def train(swell: Path, tools: Path, folder: Path) -> None:
    environment = os.environ | {"LLVM_PROFILE_FILE": str(folder / "%m.profraw")}

    def run(source: Path, processor: str, output: str, *options: str, check: bool = True) -> None:
        subprocess.run([swell, "-j1", f"-mcpu={processor}", *options, source, "-o", folder / output], env=environment,
                       check=check, stderr=None if check else subprocess.DEVNULL)

    kernels, shaders = folder / "kernels.bc", folder / "shaders.ll"
    subprocess.run([tools / "clang", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-O2", "-emit-llvm",
                    "-c", HERE / "kernels.cl", "-o", kernels], check=True)
    for processor in PROCESSORS:
        for output in ("out.s", "out.hsaco"):
            run(kernels, processor, output)
        run(kernels, processor, "out.o", "--max-vgprs=64", "--max-sgprs=48")
        if processor != "gfx942":
            shaders.write_text("\n".join(pixel_shaders(processor)))
            run(shaders, processor, "out.o", "-mattr=+wavefrontsize64")
    # Code that never runs here is optimized for size, so the tests reach the rest. Not all of them compile as they are.
    for index, test in enumerate(sorted(ROOT.glob("tests/lit/*/*.ll"))):
        run(test, "gfx942" if "mfma" in test.read_text() else PROCESSORS[index % 3], "out.o", check=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("swell", type=Path)
    parser.add_argument("tools", type=Path, help="LLVM's bin directory")
    parser.add_argument("profile", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        train(options.swell, options.tools, Path(name))
        subprocess.run([options.tools / "llvm-profdata", "merge", *Path(name).glob("*.profraw"), "-o", options.profile],
                       check=True)
    # A profile whose functions have lost their names would guide nothing, and the linker would not say so.
    if b"compileFunction" not in options.profile.read_bytes():
        options.profile.unlink()
        raise SystemExit("the profile names none of Swell's functions")


if __name__ == "__main__":
    main()
