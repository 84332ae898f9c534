"""SciPy's spsolve."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import structural_rank
from scipy.sparse.linalg import LinearOperator, splu

from . import _core
from ._arrays import Array, apply_map, numbers, scalar_type, whole
from ._errors import SingularMatrix
from ._factorization import Factorization
from ._result import NotSolved
from ._solver import Solver
from ._sparse import Entries, Sparse

SparseArray: TypeAlias = scipy.sparse.csr_array

_TINY = 8000  # entries, up to which factors are over before a Solver has chosen
_BATCH = 2**20  # values of a sparse b that are dense at a time, unless 16 columns are more


def spsolve(
    A: Sparse | ArrayLike,
    b: Sparse | ArrayLike,
    permc_spec: str | None = None,
    use_umfpack: bool = True,
    *,
    threads: int = 0,
) -> Array | SparseArray:
    """Solves ``A @ x = b`` as ``scipy.sparse.linalg.spsolve`` does, by the fastest way to an
    accurate x.

    `A` is square, and `b` a vector or a block, dense or sparse. x is a vector if `b` has one
    column, and otherwise a block that is sparse if `b` is. `permc_spec` and `use_umfpack` are
    accepted and have no effect. Nothing that is given is changed.

    It never returns NaN. It raises SingularMatrix or NotSolved, which are both a
    ``numpy.linalg.LinAlgError``, or ValueError if `A` or `b` is not finite.

    Examples
    --------
    >>> import scipy.sparse
    >>> spsolve(scipy.sparse.csr_array([[2, 1], [0, 4]]), [4, 8])
    array([1., 2.])
    """
    is_sparse = scipy.sparse.issparse(A) or isinstance(A, LinearOperator)
    a: SparseArray = A if is_sparse else scipy.sparse.csc_array(numbers("A", A))  # type: ignore[arg-type]
    given: SparseArray = b if scipy.sparse.issparse(b) else numbers("b", b)  # type: ignore[arg-type]
    entries = Entries(a)
    rows, cols = entries.shape
    if rows != cols:
        raise ValueError(
            f"A must be square, but has shape {entries.shape}; treadle.solve does least squares"
        )
    if given.ndim not in (1, 2) or given.shape[0] != rows:
        raise ValueError(f"b has shape {given.shape}, not ({rows},) or ({rows}, k)")

    # A real matrix stays real, and takes the two parts of a complex b in turn.
    of_a = np.promote_types(a.dtype, np.float32)
    of_x = scalar_type("b", np.promote_types(of_a, given.dtype))
    entries.convert(of_x if of_a.kind == "c" else np.finfo(of_x).dtype)
    columns = given.shape[1] if given.ndim == 2 else 1
    solve = _System(entries, columns, whole("threads", threads)).solve
    if not scipy.sparse.issparse(given):
        x = solve(given.astype(of_x, copy=False))
    elif columns == 1:
        x = solve(given.toarray().astype(of_x, copy=False))
    else:
        is_compressed = getattr(a, "format", None) in ("csr", "csc")
        kind = type(a) if is_compressed else scipy.sparse.csc_array
        return kind(_solve_sparse(solve, scipy.sparse.csc_array(given, dtype=of_x)))
    return x.ravel() if columns == 1 else x


class _System:
    """Factors are quicker to start, and are read once for many columns. A Solver has more ways, and
    so the last word."""

    def __init__(self, entries: Entries, columns: int, threads: int) -> None:
        self._entries = entries
        self._solves, self._threads = max(columns, 1), threads
        self._factors: Factorization | None = None
        if len(entries.values) <= _TINY or (
            columns > 1 and _core.would_factor(entries.lend(entries.dtype), columns, threads)
        ):
            with suppress(MemoryError, ValueError):
                self._factors = Factorization(
                    entries, expected_solves=self._solves, threads=threads
                )

    def solve(self, b: Array) -> Array:
        if self._factors is not None:
            with suppress(ValueError):
                return self._factors.solve(b)
            self._factors = None
        return apply_map(self._solve_into, b, len(b), self._entries.dtype, self._threads)

    def _solve_into(self, b: Array, x: Array) -> None:
        try:
            result = self._solver.solve(b)
        except NotSolved as failure:
            if failure.result.reason != "singular":
                raise
            raise SingularMatrix(failure.result.message) from None
        if result.rank_deficient and self._is_exactly_singular:
            raise SingularMatrix(
                "the matrix is exactly singular; treadle.solve finds one of its many solutions"
            )
        x[...] = result.x

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._entries, expected_solves=self._solves, threads=self._threads)

    @cached_property
    def _is_exactly_singular(self) -> bool:
        """As SciPy would find it. Rounding takes it through most Neumann problems, and programs
        rely on that, so it is asked where that costs next to nothing."""
        a = self._entries.tocsr().tocsc()
        a.eliminate_zeros()
        if structural_rank(a) < a.shape[0]:
            return True
        try:
            if a.nnz <= _TINY:
                splu(a)
        except RuntimeError:
            return True
        return False


def _solve_sparse(solve: Callable[[Array], Array], b: SparseArray) -> SparseArray:
    rows, columns = b.shape
    if not np.isfinite(b.data).all():  # a batch would give its own number for the column
        entries = b.tocoo()
        row, column = (index[~np.isfinite(entries.data)][0] for index in entries.coords)
        raise ValueError(f"b is not finite in row {row}, column {column}")
    step = max(16, _BATCH // max(rows, 1))
    parts = [
        scipy.sparse.csc_array(solve(b[:, first : first + step].toarray(order="F")))
        for first in range(0, columns, step)
    ]
    return scipy.sparse.hstack(parts, format="csc") if parts else b
