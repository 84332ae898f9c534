"""Textbook kernels as treadle-loops rewrites them, against GCC and Polly.

From the folder bench, `python3 -m loops.kernels [KERNEL...]` runs some of them.
"""

import math
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from planning.comparison import judged
from planning.programs import TREADLE, output_of

FOLDER = Path(__file__).resolve().parent
ROUNDS = 5
GCC = ("gcc", "-O3", "-march=native")
POLLY = ("clang-19", "-O3", "-march=native", "-mllvm", "-polly", "-mllvm", "-polly-parallel")
POLLY_SECONDS = 60
# Fused multiply-adds round each program differently.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Kernel:
    name: str
    n: int
    ranks: str  # of its arrays, a digit each
    steps: int = 0


KERNELS = (
    Kernel("gemm", 1100, "222"),
    Kernel("flat_product", 900, "222"),
    Kernel("two_products", 700, "22222"),
    Kernel("triangular_product", 1000, "22"),
    Kernel("rank_k_update", 1100, "22"),
    Kernel("rank_2k_update", 1000, "222"),
    Kernel("covariance", 1000, "221"),
    Kernel("normal_product", 6000, "2111"),
    Kernel("product_pair", 6000, "21111"),
    Kernel("summed_products", 5000, "2211"),
    Kernel("jacobi_1d", 400_000, "11", steps=1000),
    Kernel("jacobi_2d", 2000, "22", steps=60),
    Kernel("heat_3d", 150, "33", steps=40),
    Kernel("gauss_seidel", 1500, "2", steps=40),
    Kernel("lu", 1500, "2"),
    Kernel("cholesky", 1500, "2"),
    Kernel("triangular_solve", 7000, "211"),
    Kernel("floyd_warshall", 900, "2"),
    Kernel("time_warping", 6000, "211"),
    Kernel("matrix_chain", 1200, "21"),
)


@dataclass(frozen=True)
class Result:
    name: str
    seconds: dict[str, float]  # the median of each program
    rewriting: float

    def gain_over(self, peer: str) -> float:
        return self.seconds[peer] / self.seconds["treadle"]


def polly_builds(arguments: list[str | Path]) -> bool:
    if not shutil.which(POLLY[0]):
        return False
    status = subprocess.run(["timeout", str(POLLY_SECONDS), *POLLY, *arguments]).returncode
    if status != 0:
        print(f"Polly failed, or took over {POLLY_SECONDS} s, to compile {arguments[0]}")
    return status == 0


def build(kernel: Kernel, scratch: Path) -> tuple[dict[str, Path], float]:
    """The program of each contender, and the seconds that rewriting took."""
    source = FOLDER / "kernels" / f"{kernel.name}.c"
    rewritten = scratch / source.name
    start = time.perf_counter()
    output_of([TREADLE.with_name("treadle-loops"), "rewrite", source, "-o", rewritten])
    rewriting = time.perf_counter() - start

    driver = scratch / "driver.o"
    sizes = [f"-DN={kernel.n}", f"-DRANKS={','.join(kernel.ranks)}"]
    sizes += [f"-DSTEPS={kernel.steps}"] if kernel.steps else []
    output_of([*GCC, "-std=gnu17", *sizes, "-c", FOLDER / "driver.c", "-o", driver])
    programs = {name: scratch / f"{kernel.name}-{name}" for name in ("gcc", "treadle", "polly")}
    output_of([*GCC, source, driver, "-lm", "-o", programs["gcc"]])
    output_of([*GCC, "-fopenmp", rewritten, driver, "-lm", "-o", programs["treadle"]])
    if not polly_builds([source, driver, "-lgomp", "-lm", "-o", programs["polly"]]):
        del programs["polly"]
    return programs, rewriting


def time_in_turn(programs: dict[str, Path]) -> dict[str, float]:
    """Ends the benchmark if a program's arrays differ from those of the first."""
    times: dict[str, list[float]] = {name: [] for name in programs}
    expected: list[float] = []
    for _ in range(ROUNDS):
        for name, program in programs.items():
            seconds, *sums = map(float, output_of([program]).split())
            expected = expected or sums
            pairs = zip(sums, expected, strict=True)
            if not all(math.isclose(got, wanted, rel_tol=TOLERANCE) for got, wanted in pairs):
                sys.exit(f"{program.name} gives {sums}, not {expected}.")
            times[name].append(seconds)
    return {name: statistics.median(each) for name, each in times.items()}


def measure(kernel: Kernel) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        programs, rewriting = build(kernel, Path(scratch))
        result = Result(kernel.name, time_in_turn(programs), rewriting)
    row = f"{kernel.name:<20}{kernel.n:>8}{result.seconds['treadle']:>10.4f}{rewriting:>11.2f}"
    for peer in ("gcc", "polly"):
        if peer in result.seconds:
            row += f"{result.seconds[peer]:>10.4f}{result.gain_over(peer):>7.2f}x"
    print(row, flush=True)
    return result


def against(results: Sequence[Result], peer: str, target: float) -> str:
    """Leaves out the kernels on which the peer is slower than plain GCC."""
    results = [r for r in results if r.seconds.get(peer, math.inf) <= r.seconds["gcc"]]
    if not results:
        return f"loops against {peer}: absent"
    mean = statistics.geometric_mean(each.gain_over(peer) for each in results)
    return f"loops against {peer}: geometric mean {mean:.2f}x in {len(results)} kernels; " + judged(
        f"at least {target}x", mean >= target
    )


def compare(names: Sequence[str]) -> list[str]:
    """Of the named kernels, or of all."""
    print(f"{'kernel':<20}{'n':>8}{'seconds':>10}{'rewriting':>11}{'gcc':>10}{'Polly':>18}")
    results = [measure(kernel) for kernel in KERNELS if not names or kernel.name in names]
    worst = min(results, key=lambda each: each.gain_over("gcc"))
    slowest = max(results, key=lambda each: each.rewriting)
    return [
        against(results, "gcc", 2.2),
        against(results, "polly", 1.2),
        f"least gain over gcc: {worst.gain_over('gcc'):.2f}x, {worst.name}; "
        + judged("at least 0.9x", worst.gain_over("gcc") >= 0.9),
        f"longest rewriting: {slowest.rewriting:.2f} s, {slowest.name}; "
        + judged("under 2 s", slowest.rewriting < 2),
    ]


if __name__ == "__main__":
    print(*compare(sys.argv[1:]), sep="\n")
