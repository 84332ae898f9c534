#!/usr/bin/env python3
"""usage: unlaunched.py EMULATED_TESTS [OPTION...]

Runs the tests, and lists the kernel instances in that program which none of them launched.
The status is 1 if there are any, or if a test failed.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
KERNEL = re.compile(r"__global__ void (?:__launch_bounds__\(\w+\)\s+)?(\w+)\(")


def kernel_instances(program: str) -> dict[int, str]:
    """Their names, by their distance from emulator::run_grid, as the emulator notes them."""
    sources = [path for top in ("include", "src", "tests") for path in (ROOT / top).rglob("*.cu*")]
    names = "|".join(name for path in sources for name in KERNEL.findall(path.read_text()))
    instance = re.compile(rf"(void )?(\w+::|\(anonymous namespace\)::)*({names})[<(]")
    table = subprocess.check_output(["nm", "--demangle", "--defined-only", program], text=True)
    rows = (line.split(" ", 2) for line in table.splitlines())
    code = {int(address, 16): name for address, kind, name in rows if kind in "tTW"}
    code = {at: name for at, name in code.items() if "{lambda" not in name}
    origin = min(at for at, name in code.items() if name.startswith("emulator::run_grid("))
    return {at - origin: name for at, name in code.items() if instance.match(name)}


def main(program: str, *options: str) -> int:
    with tempfile.NamedTemporaryFile("r") as log:
        variables = {**os.environ, "TREADLE_EMULATED_LAUNCHES": log.name}
        status = subprocess.call([program, *options], env=variables, stdout=sys.stderr)
        launched = {int(line) for line in log}
    kernels = kernel_instances(program)
    if not launched <= kernels.keys():
        sys.exit("a kernel was launched that the program's symbols do not show")
    idle = sorted(name for at, name in kernels.items() if at not in launched)
    for name in idle:
        print(re.sub(r"treadle::(detail::)?(gpu::)?|\(anonymous namespace\)::", "", name))
    print(f"{len(idle)} of {len(kernels)} kernel instances were never launched")
    return 1 if idle or status else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
