#!/usr/bin/python3
"""Makes each kind of package, installs it in an empty folder, and uses it from there.

    install.py BUILD [TEST]...

`GitUrl` installs the last commit, and builds all of it again, so it runs only when it is named.
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
PROGRAMS = ["swell", "swell-run", "swell-diff", "swell-clang"]
LEAD_TO_THE_CHECKOUT = ["PYTHONPATH", "SWELL_LIBRARY", "LD_LIBRARY_PATH"]
RUN_EXAMPLES = ROOT / "tests" / "manual" / "examples.py"


class Installation(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {name: value for name, value in os.environ.items() if name not in LEAD_TO_THE_CHECKOUT}

    def run_command(self, *words):
        done = subprocess.run(words, cwd=self.folder, env=self.environment, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, errors="replace")
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def check_programs(self, folder):
        self.environment["PATH"] = os.pathsep.join([str(folder), self.environment["PATH"]])
        for program in PROGRAMS:
            self.assertRegex(self.run_command(folder / program, "--version"), rf"^{program} \d+\.\d+\.\d+")
            self.assertRegex(self.run_command(folder / program, "--help"), rf"(?i)usage: {program}")

    def check_with_pip(self, requirement):
        # NumPy is the system's.
        self.run_command(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "my venv")
        programs = self.folder / "my venv" / "bin"
        self.run_command(programs / "python", "-m", "pip", "install", "--no-index", "--no-cache-dir", requirement)
        self.check_programs(programs)
        self.run_command(programs / "python", RUN_EXAMPLES, ROOT / "README.md", ROOT / "docs" / "python.md")


class Deb(Installation):
    def test_everything_works_where_it_is_unpacked(self):
        self.run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
        package, = self.folder.glob("swell_*.deb")
        self.assertRegex(self.run_command("dpkg-deb", "--field", package, "Depends"), r"^libc6 [^,]*$")
        self.run_command("dpkg-deb", "--extract", package, "root")
        prefix = self.folder / "root" / "usr"
        self.check_programs(prefix / "bin")
        for page in [*PROGRAMS, "libswell"]:
            self.assertIn(f"{page} - ", self.run_command("man", "-M", prefix / "share" / "man", page))
        libraries = next(prefix.rglob("libswell.so")).parent
        self.environment |= {"PKG_CONFIG_PATH": str(libraries / "pkgconfig"), "LD_LIBRARY_PATH": str(libraries),
                             "CMAKE_PREFIX_PATH": str(prefix)}
        self.run_command(sys.executable, RUN_EXAMPLES, ROOT / "docs" / "c-api.md")


class Wheel(Installation):
    def test_pip_installs_it(self):
        self.run_command(sys.executable, "-m", "pip", "wheel", "--no-index", "--no-cache-dir", ROOT)
        self.check_with_pip(*self.folder.glob("swell-*.whl"))


class GitUrl(Installation):
    def test_pip_installs_it(self):
        self.check_with_pip(f"git+{ROOT.as_uri()}")


if __name__ == "__main__":
    unittest.main(defaultTest=["Deb", "Wheel"])
