#!/usr/bin/env python3
"""Compiles an OpenCL or HIP source file for AMD GPUs, with clang as the front end and Swell as the back end."""

from __future__ import annotations

import argparse
import glob
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TRIPLE = "amdgcn-amd-amdhsa"
LANGUAGES = {".cl": "cl", ".clcpp": "clcpp", ".hip": "hip", ".cu": "hip", ".cpp": "hip", ".cc": "hip"}
# The first of each kind is the one that a default name gets.
OUTPUTS = {".s": "asm", ".o": "obj", ".hsaco": "hsaco", ".co": "hsaco", ".hipfb": "bundle"}
# With these, clang would give Swell nothing to compile, or the user would expect no machine code.
FRONT_END_ONLY = ["-E", "-M", "-MM", "-fsyntax-only", "-emit-llvm", "-###"]
# Where ROCm's installer, Debian and Fedora put the device libraries.
SYSTEM_LIBRARIES = ["/opt/rocm/amdgcn/bitcode", "/usr/lib/*/amdgcn/bitcode",
                    "/usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode", "/usr/lib64/amdgcn/bitcode"]


class Failure(Exception):
    """Something is missing from the machine."""


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="swell-clang", usage="%(prog)s -mcpu=GFX [OPTION]... SOURCE [-o OUT]", description=__doc__,
        epilog=f"SOURCE ends in one of {' '.join(LANGUAGES)}. -c makes an object the default output. Any other option "
               "goes to clang.", allow_abbrev=False)
    add = parser.add_argument
    add("-mcpu", "--offload-arch", dest="processors", action="append", default=[], metavar="GFX",
        help="the processor; a bundle may have several")
    add("-o", dest="output", metavar="OUT",
        help="assembly (.s), an object (.o), a code object (.hsaco, .co) or an offload bundle (.hipfb); "
             "the default is a bundle for HIP and a code object for OpenCL")
    add("-S", dest="kind", action="store_const", const="asm", help="write assembly, whatever OUT's name")
    add("-Xswell", dest="swell_options", action="append", default=[], metavar="OPTION",
        help="an option for swell, as in -Xswell=--check")
    add("--rocm-path", metavar="DIR", help="a ROCm installation")
    add("--rocm-device-lib-path", metavar="DIR", help="the folder that holds ocml.bc")
    add("-nogpulib", action="store_true", help="link no device library")
    add("--clang", default="clang-22", metavar="PROGRAM", help="the front end (default: %(default)s)")
    add("--verbose", action="store_true", help="print each command")
    add("--version", action="store_true", help="print the version")
    return parser


def parse_command_line() -> argparse.Namespace:
    parser = make_parser()
    # argparse would take the word after -Xswell for an option of its own.
    words = iter(sys.argv[1:])
    options, rest = parser.parse_known_args([f"{word}={next(words, '')}" if word == "-Xswell" else word
                                             for word in words])
    if options.version:
        return options
    for word in FRONT_END_ONLY:
        if word in rest:
            parser.error(f"{word} stops before the back end; run clang itself, as --verbose shows")
    sources = [word for before, word in zip(["", *rest], rest)
               if Path(word).suffix in LANGUAGES and not word.startswith("-") and before != "-include"]
    if len(sources) != 1:
        parser.error(f"one source file ({' '.join(LANGUAGES)}) must be given, not {len(sources)}")
    options.source = sources[0]
    options.clang_options = [word for word in rest if word != options.source]
    options.language = LANGUAGES[Path(options.source).suffix]
    if not options.rocm_path:
        options.rocm_path = os.environ.get("ROCM_PATH")
        options.rocm_device_lib_path = options.rocm_device_lib_path or os.environ.get("HIP_DEVICE_LIB_PATH")
    options.processors = list(dict.fromkeys(name for names in options.processors for name in names.split(",") if name))

    usual = "obj" if "-c" in rest else "bundle" if options.language == "hip" else "hsaco"
    options.kind = options.kind or OUTPUTS.get(Path(options.output or "").suffix, usual)
    extension = next(extension for extension, kind in OUTPUTS.items() if kind == options.kind)
    options.output = options.output or Path(options.source).stem + extension
    if not options.processors:
        parser.error("no processor is given; try -mcpu=gfx1030")
    if len(options.processors) > 1 and options.kind != "bundle":
        parser.error("only an offload bundle (.hipfb) can hold code for several processors")
    if Path(options.output).resolve() == Path(options.source).resolve():
        parser.error("the output would replace the source")
    return options


def find_program(name: str, beside: Path | None = None) -> Path:
    found = shutil.which(name, path=beside.resolve().parent) if beside else None
    if found := found or shutil.which(name):
        return Path(found)
    raise Failure(f"cannot find the program {name}")


def library_folders(options: argparse.Namespace) -> list[Path]:
    if options.rocm_device_lib_path:
        candidates = [options.rocm_device_lib_path]
    elif options.rocm_path:
        candidates = [f"{options.rocm_path}/amdgcn/bitcode", f"{options.rocm_path}/lib/amdgcn/bitcode"]
    else:
        candidates = [f"{prefix}/lib/amdgcn/bitcode"] if (prefix := os.environ.get("CONDA_PREFIX")) else []
        candidates += system_folders()
    return [folder for folder in map(Path, candidates) if (folder / "ocml.bc").is_file()]


def system_folders() -> list[str]:
    return [folder for pattern in SYSTEM_LIBRARIES for folder in sorted(glob.glob(pattern))]


def find_device_libraries(options: argparse.Namespace, processor: str) -> Path:
    """Returns the first folder whose libraries know the processor."""
    folders = library_folders(options)
    name = processor.partition(":")[0]
    for folder in folders:
        if (folder / f"oclc_isa_version_{name.removeprefix('gfx')}.bc").is_file():
            return folder
    problem = f"the device libraries in {folders[0]} do not know {name}" if folders else "found no device libraries"
    raise Failure(f"{problem}; install rocm-device-libs of a ROCm that supports {name}, name its folder with "
                  "--rocm-device-lib-path, or do without by -nogpulib")


def fence_options(folder: Path) -> list[str]:
    """ROCm 5's headers make __syncthreads call a function in their own hip.bc, which clang no longer links."""
    for library in (Path(candidate, "hip.bc") for candidate in [str(folder), *system_folders()]):
        if library.is_file() and b"__atomic_work_item_fence" in library.read_bytes():
            return ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", str(library)]
    return []


def library_options(options: argparse.Namespace, processor: str) -> list[str]:
    words = [f"--rocm-path={options.rocm_path}"] if options.rocm_path else []
    if options.nogpulib:
        return [*words, "-nogpulib"]
    folder = find_device_libraries(options, processor)
    if not (folder / "oclc_abi_version_600.bc").is_file():
        words.append("-mcode-object-version=5")
    if options.language == "hip":
        words += fence_options(folder)
    return [*words, f"--rocm-device-lib-path={folder}"]


def language_options(options: argparse.Namespace, processor: str) -> list[str]:
    if options.language != "hip":
        # In a finished code object, only the kernels need be kept.
        internalize = [] if options.kind == "obj" else ["-mllvm", "-amdgpu-internalize-symbols"]
        return [f"--target={TRIPLE}", f"-mcpu={processor}", *internalize]
    # The headers of ROCm 5 and 6 read the wave size from a macro that clang no longer defines.
    is_wave32 = re.match(r"gfx1\d", processor) and "-mwavefrontsize64" not in options.clang_options
    return [f"--offload-arch={processor}", "--offload-device-only", "--no-gpu-bundle-output",
            f"-D__AMDGCN_WAVEFRONT_SIZE={32 if is_wave32 else 64}"]


def dependency_options(options: argparse.Namespace) -> list[str]:
    """clang would name the rule and its file after the temporary bitcode."""
    def has(*prefixes: str) -> bool:
        return any(word.startswith(prefixes) for word in options.clang_options)

    if not has("-MD", "-MMD"):
        return []
    target = [] if has("-MT", "-MQ") else ["-MQ", options.output]
    return target if has("-MF") else [*target, "-MF", os.path.splitext(options.output)[0] + ".d"]


def run(options: argparse.Namespace, *words: str | Path) -> None:
    command = [str(word) for word in words]
    if options.verbose:
        print(shlex.join(command), file=sys.stderr)
    subprocess.run(command, check=True)


def compile_source(options: argparse.Namespace, processor: str, kind: str, output: str | Path, scratch: Path) -> None:
    bitcode = scratch / f"{Path(options.source).name}.bc"
    front_end = [find_program(options.clang), "-O2", *language_options(options, processor),
                 *library_options(options, processor), *dependency_options(options), *options.clang_options,
                 "-emit-llvm", "-c"]
    run(options, *front_end, "-x", options.language, options.source, "-o", bitcode)
    if options.language != "hip" and not options.nogpulib and b"printf" in bitcode.read_bytes():
        # The libraries' printf is a stub that prints nothing, and clang expands the calls only if it is absent.
        unlinked = scratch / "unlinked.bc"
        run(options, *front_end, "-nogpulib", "-Qunused-arguments", "-w", "-x", options.language, options.source,
            "-o", unlinked)
        run(options, *front_end, "-Qunused-arguments", "-x", "ir", unlinked, "-o", bitcode)
    run(options, find_program("swell", beside=Path(__file__)), f"-mcpu={processor}", f"-filetype={kind}",
        *options.swell_options, bitcode, "-o", output)


def make_bundle(options: argparse.Namespace, scratch: Path) -> None:
    bundler = find_program("clang-offload-bundler", beside=find_program(options.clang))
    # The runtime expects an empty entry for the host, and code objects that start on a page.
    inputs = {"host-x86_64-unknown-linux-gnu": Path(os.devnull)}
    for index, processor in enumerate(options.processors):
        code = inputs[f"hipv4-{TRIPLE}--{processor}"] = scratch / f"{index}.hsaco"
        compile_source(options, processor, "hsaco", code, scratch)
    run(options, bundler, "-type=o", "-bundle-align=4096", f"-targets={','.join(inputs)}",
        *(f"-input={file}" for file in inputs.values()), f"-output={options.output}")


def main() -> int:
    options = parse_command_line()
    try:
        if options.version:
            version = subprocess.check_output([find_program("swell", beside=Path(__file__)), "--version"], text=True)
            print("swell-clang", version.split()[1])
            return 0
        with tempfile.TemporaryDirectory(prefix="swell-clang-") as scratch:
            if options.kind == "bundle":
                make_bundle(options, Path(scratch))
            else:
                compile_source(options, options.processors[0], options.kind, options.output, Path(scratch))
        return 0
    except (Failure, OSError) as failure:
        print(f"swell-clang: error: {failure}", file=sys.stderr)
    except subprocess.CalledProcessError as failure:
        if failure.returncode < 0:  # otherwise the program has said why
            print(f"swell-clang: error: {failure}", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
