"""Settings for lit. Run the tests with `./dev lit [PATH]...`, or `lit --param build=DIR PATH` for another build."""

import os
import sys
from pathlib import Path

import lit.formats

HERE = Path(__file__).resolve().parent
BUILD = Path(lit_config.params.get("build", HERE.parent.parent / "build")).resolve()
LLVM_TOOLS = lit_config.params.get("llvm_tools", "/usr/lib/llvm-22/bin")

config.name = "Swell"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".s", ".test", ".cl", ".hip"]
config.excludes = ["Inputs"]
config.test_source_root = str(HERE)
config.test_exec_root = str(BUILD / "tests" / "lit")

# Swell's programs and LLVM's (FileCheck, not, split-file, llc, llvm-mc, ld.lld, clang) go by their plain names.
config.environment["PATH"] = os.pathsep.join([str(BUILD / "bin"), LLVM_TOOLS, os.environ["PATH"]])
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["PYTHONPATH"] = str(HERE / "Inputs")
config.environment["PROCESSORS"] = lit_config.params.get("processors", "gfx1100")
config.substitutions.append(("%python", sys.executable))
config.substitutions.append(("%root", str(HERE.parent.parent)))
config.substitutions.append(("%bin", str(BUILD / "bin")))
config.substitutions.insert(0, ("%execute", f"{sys.executable} {HERE / 'Inputs' / 'execute.py'} %s %t"))

# For tests that define a @body, which Inputs/both-banks.ll runs with divergent and with uniform operands.
config.substitutions.append(("%with-kernels", f"sh {HERE}/Inputs/both-banks.sh %s > %t.ll"))
config.substitutions.append(("%run-kernels", f"{sys.executable} {HERE}/Inputs/execute.py %t.ll %t.dir"))
OTHER_GENERATIONS = "--no-llc --processors=gfx600,gfx803,gfx900,gfx950,gfx1010,gfx1201"
config.substitutions.append(
    ("%run-elsewhere", f"{sys.executable} {HERE}/Inputs/execute.py %t.ll %t.dir {OTHER_GENERATIONS}"))
config.substitutions.append(("%listing", "swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --check %t.ll -o -"))
