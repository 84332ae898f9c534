"""The factors of any square sparse matrix."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.linalg import LinearOperator

from . import _core
from ._arrays import Array, whole, whole_or_none
from ._factors import Factors
from ._inverse import Inverse, Trans, operation
from ._sparse import Sparse, entries_of


class Inertia(NamedTuple):
    positive: int
    negative: int
    zero: int


class LogDeterminant(NamedTuple):
    sign: float | complex
    logabsdet: float


class Factorization(Factors):
    """The factors of a square matrix, in place of SciPy's ``splu`` and ``factorized``.

    A singular matrix has an inertia and a determinant, and raises SingularMatrix when it is solved
    with. Threads may share factors, and a pickle holds their matrix and options.

    Parameters
    ----------
    a
        A SciPy sparse array or matrix, or a Matrix, with both triangles. It is not changed.
    kind
        "cholesky", "ldlt" or "lu", or "auto" for the first of them that suits the matrix.
    refine
        Refines each solution until it is accurate. Without that, a solve takes about half the time,
        and is as good as one by ``splu``.
    expected_solves
        About how many right-hand sides will come for each matrix. For very few, the factors may be
        in single precision, which refinement makes up for.
    max_memory
        The most bytes that the factors may take. By default, what is free.
    threads
        0 is as many as the process may use at the time of each call.
    """

    _core: _core.Factorization

    def __init__(
        self,
        a: Sparse,
        *,
        kind: str = "auto",
        refine: bool = True,
        expected_solves: int = 100,
        max_memory: int | None = None,
        threads: int = 0,
    ) -> None:
        entries = entries_of(a)
        solves = whole("expected_solves", expected_solves)
        max_memory = whole_or_none("max_memory", max_memory)
        super().__init__(
            entries,
            whole("threads", threads),
            kind=kind,
            refine=refine,
            expected_solves=solves,
            max_memory=max_memory,
        )
        self._core = _core.Factorization(
            entries.lend(self.dtype), str(kind), bool(refine), solves, max_memory, self._threads
        )

    def solve(self, b: ArrayLike, trans: Trans = "N") -> Array:
        """The x of ``A x = b``, for a vector or for each column of a block.

        `trans` is "T" for the transpose of A, and "H" for its conjugate transpose.
        """
        side = operation(trans)
        return self._substitute(lambda b, x: self._core.solve(b, x, side), b)

    def __call__(self, b: ArrayLike, trans: Trans = "N") -> Array:
        """The same as `solve`."""
        return self.solve(b, trans)

    def slogdet(self) -> LogDeterminant:
        """The determinant as ``sign * exp(logabsdet)``, like ``numpy.linalg.slogdet``."""
        sign, log_abs = self._core.slogdet()
        return LogDeterminant(sign if self.dtype.kind == "c" else sign.real, log_abs)

    def inverse_diagonal(self) -> Array:
        """The diagonal of the inverse of A, in a small multiple of the time of the factors."""
        diagonal = np.empty(self.shape[0], self.dtype)
        self._core.invert_diagonal(diagonal)
        return diagonal

    @property
    def inertia(self) -> Inertia:
        """How many eigenvalues are (positive, negative, zero). The matrix must be Hermitian."""
        return Inertia(*self._core.inertia())

    @property
    def inverse(self) -> LinearOperator:
        """The inverse of A, for ``OPinv`` and ``Minv``. It has an adjoint, and follows updates."""
        return Inverse(self.solve, self.shape, self.dtype)

    @property
    def kind(self) -> str:
        """Which it has come to be: "cholesky", "ldlt" or "lu"."""
        return self._core.describe()[0]

    @property
    def nnz(self) -> int:
        """The entries of L, or of L and U, as the analysis foresaw them."""
        return self._core.describe()[1]


def factorize(
    a: Sparse,
    *,
    kind: str = "auto",
    refine: bool = True,
    expected_solves: int = 100,
    max_memory: int | None = None,
    threads: int = 0,
) -> Factorization:
    """Factors a square sparse matrix for many solves. Factorization describes the options.

    Examples
    --------
    >>> import scipy.sparse
    >>> factors = factorize(scipy.sparse.csr_array([[2, 1], [0, 4]]))
    >>> factors([4, 8]), factors.solve([2, 9], trans="T")
    (array([1., 2.]), array([1., 2.]))
    """
    return Factorization(
        a,
        kind=kind,
        refine=refine,
        expected_solves=expected_solves,
        max_memory=max_memory,
        threads=threads,
    )
