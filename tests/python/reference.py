"""Solutions to more digits than a double holds, and the error of others against them."""

import math
from dataclasses import dataclass

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu, spsolve

DENSE_ENTRIES = 2_000_000


@dataclass
class System:
    """A singular one brings a solution, or None if it has none, and a basis of its null space."""

    a: sp.csr_array
    b: np.ndarray
    null: np.ndarray | None = None
    x: np.ndarray | None = None

    def __post_init__(self):
        self.a = sp.csr_array(self.a)
        self.b = np.asarray(self.b, self.a.dtype)


def halves(values):
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def subtract(a, x, residual):
    """The two columns of `residual` less A x, exact but for their own rounding."""
    products = -np.column_stack([u * v for u in halves(a.data) for v in halves(x[a.indices])])
    terms, bounds = products.ravel().tolist(), (4 * a.indptr).tolist()
    result = []
    for own, begin, end in zip(residual.tolist(), bounds, bounds[1:], strict=False):
        row = own + terms[begin:end]
        high = math.fsum(row)
        result.append((high, math.fsum([*row, -high])))
    return np.array(result)


def power_of_two(sizes):
    return np.exp2(-np.round(np.log2(np.where(sizes > 0, sizes, 1))))


def refined(a, b, wanted=slice(None)):
    """Refinement on exact residuals. Returns x, and its last correction as a share of it."""
    if a.dtype.kind == "c":
        real = sp.kron(a.real, np.eye(2)) + sp.kron(a.imag, [[0, -1], [1, 0]])
        x, doubt = refined(sp.csr_array(real), b.view("d"))
        return x.view("D")[wanted], doubt
    best = None
    for weights in (power_of_two(abs(a).max(axis=1).toarray().ravel()), np.ones(b.size)):
        try:
            factors = splu(sp.csc_array(sp.diags_array(weights) @ a))
        except RuntimeError:
            continue
        x, residual = np.zeros(b.size), np.column_stack([b, 0 * b])
        for _ in range(20):
            step = factors.solve(weights * residual[:, 0])
            x += step
            doubt = abs(step[wanted]).max() / abs(x[wanted]).max()
            if doubt < 1e-17:
                return x[wanted], doubt
            residual = subtract(a, step, residual)
        if best is None or doubt < best[1]:
            best = x[wanted], doubt
    return best or (np.ones(b.size)[wanted], np.inf)


def exact(a, b):
    """Least squares, and the solution of least norm, go through the augmented system."""
    wide = np.result_type(a.dtype, "d")
    a, b = a.astype(wide), b.astype(wide)
    rows, cols = a.shape
    if rows == cols:
        return refined(a, b)
    tall = a if rows > cols else sp.csr_array(a.conj().T)
    scales = power_of_two(abs(tall).max(axis=0).toarray().ravel())
    tall = tall @ sp.diags_array(scales)
    is_small = rows * cols < DENSE_ENTRIES
    alpha = 1 / power_of_two(scipy.linalg.svdvals(tall.toarray())[-1]) if is_small else 0.25
    both = sp.block_array([[alpha * sp.eye_array(max(a.shape)), tall], [tall.conj().T, None]])
    if rows < cols:
        return refined(both.tocsr(), np.r_[np.zeros(cols), scales * b], slice(cols))
    x, doubt = refined(both.tocsr(), np.r_[b, np.zeros(cols)], slice(rows, None))
    return scales * x, doubt


def usual(a, b):
    """What SciPy's direct methods give in the matrix's own precision, if it is small enough."""
    rows, cols = a.shape
    if rows == cols:
        return spsolve(a.tocsc(), b)
    if rows * cols >= DENSE_ENTRIES:
        return None
    lengths = np.linalg.norm(a.toarray(), axis=0) if rows > cols else 1
    return scipy.linalg.lstsq(a.toarray() / lengths, b)[0] / lengths


def error(a, x, right):
    """The largest error in any independent part, over that part's largest value."""
    pattern = sp.csr_array(a != 0).astype("d")
    count, part = connected_components(sp.block_array([[None, pattern.T], [pattern, None]]))
    worst, largest = np.zeros((2, count))
    np.maximum.at(worst, part[: x.size], np.nan_to_num(abs(x - right), nan=np.inf))
    np.maximum.at(largest, part[: x.size], abs(right))
    return (worst / np.where(largest > 0, largest, 1)).max()


class Judge:
    """Knows the error that an answer may have, and whether SciPy finds one."""

    def __init__(self, system):
        self.system = system
        self.allowed = 1e-4 if system.a.dtype.char in "fF" else 1e-9
        self.right, self.doubt = system.x, 0.0
        self.stored = None
        self.is_solvable = system.x is not None
        if system.null is None:
            self.right, self.doubt = exact(system.a, system.b)
            theirs = usual(system.a, system.b)
            peer = 0 if theirs is None else error(system.a, theirs, self.right)
            self.allowed = max(self.allowed, 10 * self.doubt, 10 * peer)
            self.is_solvable = max(peer, self.doubt) < 1e-2
        elif self.is_solvable and system.b.size <= 100:
            rounding = 100 * np.finfo(system.a.dtype).eps
            theirs = scipy.linalg.lstsq(system.a.toarray(), system.b, cond=rounding)[0]
            self.allowed = max(self.allowed, 10 * self.error_of(theirs))
            if system.a.shape[0] == system.a.shape[1]:
                stored, doubt = exact(system.a, system.b)
                self.stored = stored if doubt < 1e-12 else None

    def error_of(self, x):
        if self.right is None:
            return np.inf
        a, null = self.system.a, self.system.null
        if null is None:
            return error(a, x, self.right)
        # Rounding may have made the matrix regular, and its one solution is as right as any.
        stored = np.inf if self.stored is None else error(a, x, self.stored)
        return min(
            stored, error(a, x - null @ np.linalg.lstsq(null, x - self.right)[0], self.right)
        )
