"""Whole programs after `treadle-loops rewrite --all`, against OpenMP by hand.

From the folder bench, `python3 -m loops.programs [PROGRAM...]` runs some of them.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from planning.comparison import judged
from planning.programs import TREADLE, output_of

from loops.kernels import FOLDER, GCC

# With its functions public, the file no longer shows that the product's vectors lie apart.
PROGRAMS = ("cg", "multigrid", "nbody", "cg-public")
ROUNDS = 7
TARGET = 0.85
# The pragmas by hand reorder floating-point sums, and so may the tool in the second.
OPTIONS = {"--all": [], "--reassociate": ["--reassociate"]}


def build(name: str, scratch: Path) -> dict[str, Path]:
    """The program of each contender. The source has its pragmas by hand as comments."""
    text = (FOLDER / "programs" / f"{name.removesuffix('-public')}.c").read_text()
    if name.endswith("-public"):
        text = text.replace("\nstatic ", "\n")
    source = scratch / "serial.c"
    source.write_text(text)
    sources = {"serial": source, "by hand": scratch / "by_hand.c"}
    sources["by hand"].write_text(text.replace("// by hand:", "#pragma omp"))
    for label, options in OPTIONS.items():
        sources[label] = scratch / f"rewritten{label}.c"
        tool = TREADLE.with_name("treadle-loops")
        output_of([tool, "rewrite", source, "--all", *options, "-o", sources[label]])
    programs = {label: scratch / f"program{k}" for k, label in enumerate(sources)}
    for label, file in sources.items():
        output_of([*GCC, "-fopenmp", file, "-lm", "-o", programs[label]])
    return programs


def time_in_turn(programs: dict[str, Path]) -> dict[str, float]:
    """Of whole processes. Ends the benchmark if one prints something else than the first."""
    times: dict[str, list[float]] = {label: [] for label in programs}
    expected = ""
    for _ in range(ROUNDS):
        for label, program in programs.items():
            start = time.perf_counter()
            output = output_of([program])
            times[label].append(time.perf_counter() - start)
            expected = expected or output
            if output != expected:
                sys.exit(f"{label} prints\n{output}and not\n{expected}")
    return {label: statistics.median(each) for label, each in times.items()}


def compare(names: Sequence[str]) -> list[str]:
    """Of the named programs, or of all."""
    print(f"{'seconds':<12}{'serial':>8}{'by hand':>9}" + "".join(f"{o:>16}" for o in OPTIONS))
    verdicts = []
    for name in [each for each in PROGRAMS if not names or each in names]:
        with tempfile.TemporaryDirectory() as scratch:
            seconds = time_in_turn(build(name, Path(scratch)))
        shares = {label: seconds["by hand"] / seconds[label] for label in OPTIONS}
        row = f"{name:<12}{seconds['serial']:>8.3f}{seconds['by hand']:>9.3f}"
        print(row + "".join(f"{seconds[o]:>10.3f}{shares[o]:>6.0%}" for o in OPTIONS), flush=True)
        verdicts += [
            f"{name} with {label}: {share:.0%} of the speed by hand; "
            + judged(f"at least {TARGET:.0%}", share >= TARGET)
            for label, share in shares.items()
        ]
    return verdicts


if __name__ == "__main__":
    print(*compare(sys.argv[1:]), sep="\n")
