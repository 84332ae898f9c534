"""The PyAMG peer: set-up and CG to a residual of 1e-7.

Each line of its input has the number of a candidate, the seconds after which to give up, and an
.npz file, beside which lie its right-hand side and perhaps its points. It answers with the seconds,
which are the largest float for a failure, and the iterations.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyamg
import scipy.sparse
from numpy.typing import NDArray

RTOL = 1e-7
Array = NDArray[np.float64]
Sparse: TypeAlias = scipy.sparse.csr_array | scipy.sparse.bsr_array


def classical(a: Sparse, _motions: Array | None) -> pyamg.MultilevelSolver:
    strength = "classical", {"theta": 0.25, "norm": "min"}
    return pyamg.ruge_stuben_solver(a.tocsr(), strength=strength)


def aggregation(a: Sparse, motions: Array | None) -> pyamg.MultilevelSolver:
    return pyamg.smoothed_aggregation_solver(a, B=motions)


def energy_minimising(a: Sparse, motions: Array | None) -> pyamg.MultilevelSolver:
    return pyamg.rootnode_solver(a, B=motions, strength="evolution", smooth="energy")


CANDIDATES: tuple[Callable[[Sparse, Array | None], pyamg.MultilevelSolver], ...] = (
    aggregation,
    classical,
    energy_minimising,
)


def rigid_motions(points: Array) -> Array:
    shifts = [np.tile(axis, len(points)) for axis in np.eye(3)]
    turns = [np.cross(axis, points).ravel() for axis in np.eye(3)]
    return np.column_stack(shifts + turns)


def solve(candidate: int, most_seconds: float, path: Path) -> tuple[float, int]:
    a = scipy.sparse.csr_array(scipy.sparse.load_npz(path))
    b = np.load(path.with_suffix(".rhs.npy"))
    motions = None
    if (points := path.with_suffix(".points.npy")).exists():
        a, motions = a.tobsr((3, 3)), rigid_motions(np.load(points))
    iterations = 0
    start = time.perf_counter()

    def count(_x: Array) -> None:
        nonlocal iterations
        iterations += 1
        if time.perf_counter() - start > most_seconds:
            raise TimeoutError

    cycle = CANDIDATES[candidate](a, motions).aspreconditioner()
    try:
        _, status = scipy.sparse.linalg.cg(a, b, M=cycle, rtol=RTOL, callback=count)
    except TimeoutError:
        status = 1
    return time.perf_counter() - start if status == 0 else sys.float_info.max, iterations


if __name__ == "__main__":
    for line in sys.stdin:
        number, limit, file = line.removesuffix("\n").split(" ", 2)
        print(*solve(int(number), float(limit), Path(file)), flush=True)
