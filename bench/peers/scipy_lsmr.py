"""The SciPy peer for least squares: LSMR with b = A times ones.

Each line of its input holds a limit on the iterations, `none` or `jacobi`, and a Matrix Market
file. It answers with the iterations until |b - A x| <= 1e-8 |b|, or 0 if it does not get there.
"""

import sys

import numpy as np
import scipy.io
import scipy.sparse
from scipy.sparse.linalg import lsmr, norm

SOLVED_AT = 1e-8


def iterations(limit: int, preconditioner: str, path: str) -> int:
    a = scipy.io.mmread(path).tocsr().astype(float)
    b = a @ np.ones(a.shape[1])
    if preconditioner == "jacobi":
        lengths = norm(a, axis=0)
        a = a @ scipy.sparse.diags(1 / np.where(lengths > 0, lengths, 1))
    x, _, count, *_ = lsmr(a, b, atol=0, btol=SOLVED_AT, conlim=0, maxiter=limit)
    return int(count) if np.linalg.norm(b - a @ x) <= SOLVED_AT * np.linalg.norm(b) else 0


if __name__ == "__main__":
    for line in sys.stdin:
        limit, preconditioner, path = line.removesuffix("\n").split(" ", 2)
        print(iterations(int(limit), preconditioner, path), flush=True)
