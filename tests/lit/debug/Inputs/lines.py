"""Prints the function, the source and the mnemonic of each instruction of a code object, as LLVM's tools see them."""

import json
import re
import subprocess
import sys


def output(*command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


listing = output("llvm-objdump", "-d", sys.argv[1])
code = [match for match in re.findall(r"^\t(\w+).*// (\w+):", listing, re.M) if match[0] not in ("s_code_end", "s_nop")]
addresses = "".join(f"0x{address}\n" for _, address in code)
answers = output("llvm-symbolizer", "--basenames", "--output-style=JSON", f"--obj={sys.argv[1]}", text=addresses)
for (mnemonic, _), answer in zip(code, answers.splitlines(), strict=True):
    place = json.loads(answer)["Symbol"][0]
    assert place["Line"] != 0, f"{mnemonic} has no line"
    print(f"{place['FunctionName']} {place['FileName']}:{place['Line']}:{place['Column']} {mnemonic}")
