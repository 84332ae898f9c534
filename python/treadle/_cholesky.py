"""Sparse Cholesky factors."""

from __future__ import annotations

from numpy.typing import ArrayLike
from scipy.sparse.linalg import LinearOperator

from . import _core
from ._arrays import Array, whole, whole_or_none
from ._factors import Factors
from ._inverse import Inverse, Trans
from ._sparse import Entries, Sparse


class Cholesky(Factors):
    """``A = G G'``, for a symmetric or Hermitian positive definite matrix.

    Raises NotPositiveDefinite if the matrix is not. Solutions are not refined, as those of
    `factorize` are. Threads may share a factor, and a pickle holds its matrix and options.

    Parameters
    ----------
    a
        A SciPy sparse array or matrix, or a Matrix, with both triangles. It is not changed.
    ordering
        "auto", "amd", "metis", or "least-fill" for the better of those two.
    max_memory
        The most bytes that the factor may take. By default, what is free.
    threads
        0 is as many as the process may use at the time of each call.

    Examples
    --------
    >>> import scipy.sparse
    >>> Cholesky(scipy.sparse.csr_array([[4, 2], [2, 2]])).solve([6, 4])
    array([1., 1.])
    """

    _core: _core.Cholesky

    def __init__(
        self, a: Sparse, *, ordering: str = "auto", max_memory: int | None = None, threads: int = 0
    ) -> None:
        entries = Entries(a)
        max_memory = whole_or_none("max_memory", max_memory)
        super().__init__(
            entries, whole("threads", threads), ordering=ordering, max_memory=max_memory
        )
        self._core = _core.Cholesky(entries.lend(self.dtype), ordering, max_memory, self._threads)

    def solve(self, b: ArrayLike) -> Array:
        """The x of ``A x = b``, for a vector or for each column of a block."""
        return self._substitute(self._core.solve, b)

    def solve_lower(self, b: ArrayLike) -> Array:
        """The x of ``G x = b``, which whitens a b whose covariance is A."""
        return self._substitute(self._core.solve_lower, b)

    def solve_upper(self, b: ArrayLike) -> Array:
        """The x of ``G' x = b``. For standard normal b, its covariance is the inverse of A."""
        return self._substitute(self._core.solve_upper, b)

    def log_determinant(self) -> float:
        """The natural logarithm of the determinant of the matrix."""
        return self._core.log_determinant()

    @property
    def inverse(self) -> LinearOperator:
        """The inverse of A, as an operator that follows updates."""
        return Inverse(self._solve_either_way, self.shape, self.dtype)

    def _solve_either_way(self, b: Array, _trans: Trans) -> Array:
        return self.solve(b)
