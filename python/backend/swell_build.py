"""The build back end (PEP 517) of the Python package. It needs no other package, and so no network.

The wheel holds what CMake builds: the library, which the package loads through ctypes, and the programs. So one wheel
serves every version of Python.
"""

import base64
import hashlib
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r"project\(Swell VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
STEM = f"{PROJECT['name']}-{VERSION}"
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
SOURCES = ["CHANGELOG.md", "CMakeLists.txt", "CMakePresets.json", "LICENSE", "README.md", "bench/training", "cmake",
           "docs", "examples", "include", "pyproject.toml", "python", "src", "tests/lit", "tools"]
NEEDS = "cmake ninja-build clang-22 lld-22 llvm-22-dev libclang-rt-22-dev libzstd-dev zlib1g-dev"


def metadata() -> bytes:
    fields = [("Metadata-Version", "2.1"), ("Name", PROJECT["name"]), ("Version", VERSION),
              ("Summary", PROJECT["description"]), ("License", PROJECT["license"]),
              ("Requires-Python", PROJECT["requires-python"]), ("Description-Content-Type", "text/markdown")]
    for extra, requirements in PROJECT["optional-dependencies"].items():
        fields.append(("Provides-Extra", extra))
        fields += [("Requires-Dist", f'{requirement}; extra == "{extra}"') for requirement in requirements]
    header = "".join(f"{name}: {value}\n" for name, value in fields)
    return f"{header}\n".encode() + Path(ROOT, PROJECT["readme"]).read_bytes()


def cmake(*words: str) -> None:
    try:
        subprocess.run(["cmake", *words], cwd=ROOT, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot build Swell: {error}\nOn Debian, the build needs these packages: {NEEDS}")


def build_and_install(prefix: Path) -> None:
    """Uses the checkout's release build, and leaves its settings alone if it has one."""
    if not (ROOT / "build" / "build.ninja").is_file():
        launcher = [] if shutil.which("ccache") else ["-DCMAKE_CXX_COMPILER_LAUNCHER="]
        cmake("--preset", "release", "-DBUILD_TESTING=OFF", *launcher)
    cmake("--build", "build", "--target", "distribution")
    cmake("--install", "build", "--component", "runtime", "--strip", "--prefix", str(prefix))


def wheel_contents() -> dict[str, bytes]:
    package = ROOT / "python"
    files = {str(file.relative_to(package)): file.read_bytes()
             for file in sorted((package / "swell").rglob("*")) if file.suffix in (".py", ".typed")}
    with tempfile.TemporaryDirectory() as prefix:
        build_and_install(Path(prefix))
        files["swell/libswell.so"] = next(Path(prefix).rglob("libswell.so")).read_bytes()
        for program in sorted(Path(prefix, "bin").iterdir()):
            files[f"{STEM}.data/scripts/{program.name}"] = program.read_bytes()
    wheel = f"Wheel-Version: 1.0\nGenerator: swell_build\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    information = {"LICENSE": (ROOT / "LICENSE").read_bytes(), "METADATA": metadata(), "WHEEL": wheel.encode()}
    return files | {f"{STEM}.dist-info/{name}": contents for name, contents in information.items()}


def record_line(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(contents)}\n"


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    files = wheel_contents()
    record = f"{STEM}.dist-info/RECORD"
    files[record] = "".join([*(record_line(*file) for file in files.items()), f"{record},,\n"]).encode()
    wheel = Path(wheel_directory, f"{STEM}-{TAG}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, contents in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    sdist = Path(sdist_directory, f"{STEM}.tar.gz")
    with tarfile.open(sdist, "w:gz") as archive:
        for name in SOURCES:
            archive.add(ROOT / name, f"{STEM}/{name}", filter=lambda file: None if "__pycache__" in file.name else file)
        information = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        information.size = len(metadata())
        archive.addfile(information, BytesIO(metadata()))
    return sdist.name
