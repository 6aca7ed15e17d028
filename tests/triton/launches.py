"""Launches each @triton.jit function of a corpus through Triton, Swell and the emulator, and checks the results.

The corpus's generate.py lists the launches, and its run.py judges an output.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import triton
import triton.language as tl

import swell.triton


def check(case, expectations, folder):
    """Returns what is wrong."""
    from corpus import Buffer, initial_data
    from run import mismatch

    arguments = {name: swell.triton.Tensor(initial_data(case, name, argument), tl.str_to_ty(argument.dtype, None))
                 if isinstance(argument, Buffer) else argument[0] for name, argument in case.args.items()}
    triton.knobs.amd.use_async_copy = case.async_copy
    triton.knobs.amd.use_buffer_ops = case.small
    try:
        case.kernel[case.grid](**arguments, **case.constants, **case.options)
    except swell.Error as error:
        return [str(error)]
    return [problem for output in expectations if "expected" in output
            if (problem := mismatch(arguments[output["name"]].array.tobytes(), output, folder))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("processor")
    options = parser.parse_args()
    sys.path.insert(0, str(options.corpus))
    from generate import CASES

    launches = json.loads((options.corpus / "launch.json").read_text())
    swell.triton.enable()
    swell.triton.emulate(options.processor, strict=True)
    results = {case.name: check(case, launches[case.name]["args"], options.corpus)
               for case in CASES if options.processor in case.targets}
    wrong = {name: problems for name, problems in results.items() if problems}
    for name, problems in wrong.items():
        print(f"FAIL {name}:", *problems)
    print(f"{options.processor}: {len(results) - len(wrong)} passed, {len(wrong)} failed")
    return 1 if wrong or not results else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as triton.knobs.cache.dir:
        sys.exit(main())
