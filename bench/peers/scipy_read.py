"""The SciPy peer: reads each Matrix Market file named on its input into CSR.

It answers with the seconds taken, the number of entries, and the sum of their magnitudes.
"""

import sys
import time

import numpy as np
import scipy.io


def read(path: str) -> tuple[float, int, float]:
    start = time.perf_counter()
    matrix = scipy.io.mmread(path).tocsr()
    seconds = time.perf_counter() - start
    return seconds, matrix.nnz, float(np.abs(matrix.data).sum())


if __name__ == "__main__":
    for line in sys.stdin:
        print(*read(line.removesuffix("\n")), flush=True)
