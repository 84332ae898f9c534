"""The SciPy peer for small factorisations: splu and one solve, with b = A times ones.

Each line of its input names an .npz file. It answers with the seconds that this takes.
"""

import functools
import sys
import timeit

import numpy as np
import scipy.sparse
from scipy.sparse.linalg import splu

MOST_BACKWARD_ERROR = 1e-10
SECONDS_TO_SPEND = 0.05


@functools.lru_cache(maxsize=1)
def load(path: str) -> scipy.sparse.csc_array:
    return scipy.sparse.csc_array(scipy.sparse.load_npz(path))


def seconds(a: scipy.sparse.csc_array) -> float:
    b = a @ np.ones(a.shape[1], a.dtype)
    x = np.empty_like(b)

    def solve() -> None:
        x[:] = splu(a).solve(b)

    times = [timeit.timeit(solve, number=1)]
    while sum(times) < SECONDS_TO_SPEND:
        times.append(timeit.timeit(solve, number=1))
    if not abs(b - a @ x).max() <= MOST_BACKWARD_ERROR * (abs(a) @ abs(x)).max():
        sys.exit("splu gave a wrong answer")
    return float(np.median(times))


if __name__ == "__main__":
    for line in sys.stdin:
        print(seconds(load(line.removesuffix("\n"))), flush=True)
