"""Sparse solves that choose their own method."""

from functools import partial
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy.sparse.linalg import LinearOperator

from . import _core
from ._arrays import (
    Array,
    DType,
    apply_map,
    as_matvec,
    by_columns,
    check_lossless,
    numbers,
    scalar_type,
    vectors,
    whole,
    whole_or_none,
)
from ._result import Choice, NotSolved, Result
from ._sparse import Entries, Sparse


class Solver:
    """Solves ``A x = b`` for any number of right-hand sides, by least squares if A is not square.

    It chooses a method and sets it up once, and goes on to another if that fails. With no
    tolerance named, a solve has converged when x is accurate: in each independent part of the
    system to 1e-9 of its largest value (1e-4 in single precision), or else as far as its
    conditioning allows. With one, it has when ``|b - A x| <= max(rtol |b|, atol)``.

    Threads may share a solver, but it cannot be copied or pickled.
    If "cholesky" is named, it may raise NotPositiveDefinite.

    Parameters
    ----------
    a
        A SciPy sparse array or matrix, or a Matrix. It is copied, and not changed.
    method
        "auto", "cg", "pipelined-cg", "minres", "gmres", "fgmres", "bicgstab", "lsmr", "cholesky",
        "ldlt", "lu" or "qr". One that is named is never replaced.
    preconditioner
        "auto", "none", "jacobi", "block-jacobi", "chebyshev", "sgs", "ic0", "ilu0", "amg" or
        "schur". Likewise.
    rtol
        Makes the residual the test. Beside `atol` it is by default 1e-8, or 1e-4 in single
        precision.
    atol
        Meeting either bound is enough.
    max_iterations
        Of all steps together. By default 10 a row, and at least 100,000.
    max_memory
        The bytes that a step may take. By default, what is free.
    restart
        Of GMRES. By default 30, and doubled up to 240 while progress is poor.
    expected_solves
        About how many right-hand sides will come. The more, the longer a set-up is worth.
    near_null
        For multigrid: columns that A nearly annihilates, such as the rigid motions of a solid.
    coordinates
        In place of `near_null`: a row of up to 3 coordinates for each node of a solid, or for each
        unknown. Multigrid makes the rigid motions from them.
    dtype
        The type to compute in, which b must fit. By default that of `a`, or float64 for integers.
    threads
        0 is as many as the process may use at the time of each call.

    Examples
    --------
    >>> import scipy.sparse
    >>> solver = Solver(scipy.sparse.csr_array([[2.0, 1.0], [1.0, 3.0]]))
    >>> solver.solve([3, 4]).x
    array([1., 1.])
    """

    def __init__(
        self,
        a: Sparse,
        *,
        method: str = "auto",
        preconditioner: str = "auto",
        rtol: float | None = None,
        atol: float = 0.0,
        max_iterations: int | None = None,
        max_memory: int | None = None,
        restart: int | None = None,
        expected_solves: int = 1,
        near_null: ArrayLike | None = None,
        coordinates: ArrayLike | None = None,
        dtype: DTypeLike | None = None,
        threads: int = 0,
    ) -> None:
        entries = Entries(a)
        self.shape: tuple[int, int] = entries.shape
        self.dtype: DType = (
            entries.dtype if dtype is None else scalar_type("dtype", np.dtype(dtype))
        )
        self._threads = threads = whole("threads", threads)
        modes = np.empty(0, self.dtype)
        if near_null is not None:
            given = vectors("near_null", near_null, self.shape[1])
            modes = by_columns(given.astype(self.dtype, casting="same_kind"), self.dtype, threads)
        points = _points(coordinates)
        self._core = _core.Solver(
            entries.lend(self.dtype),
            str(method),
            str(preconditioner),
            rtol,
            atol,
            whole_or_none("max_iterations", max_iterations),
            whole_or_none("max_memory", max_memory),
            whole_or_none("restart", restart),
            whole("expected_solves", expected_solves),
            modes,
            points.ravel(),
            points.shape[1],
            threads,
        )

    def solve(self, b: ArrayLike, x0: ArrayLike | None = None) -> Result:
        """Solves for one vector `b`, from the guess `x0` or from zero. Neither is changed.

        Raises NotSolved, which carries the result, if x is not good enough.
        """
        b = _vector("b", b, self.shape[0])
        check_lossless("b", b.dtype, self.dtype)
        if x0 is None:
            x = np.empty(self.shape[1], self.dtype)
        else:
            x = _vector("x0", x0, self.shape[1]).ravel().astype(self.dtype, casting="same_kind")
        fields = self._core.solve(by_columns(b, self.dtype), x, x0 is not None)
        fields["choices"] = [Choice(**step) for step in fields["choices"]]
        result = Result(x=x.reshape(len(x), *b.shape[1:]), **fields)
        if not result.converged:
            raise NotSolved(result)
        return result

    def update(self, a: Sparse) -> None:
        """Takes a sparse matrix of the same shape, and keeps what it can of the set-up."""
        entries = Entries(a)
        entries.check_shape(self.shape)
        self._core.update(entries.lend(self.dtype))

    @property
    def preconditioner(self) -> LinearOperator:
        """The approximate inverse that the next solve would start with, as SciPy's ``M``.

        It follows updates, and has no adjoint, which ``bicg`` and ``qmr`` would need.
        A least-squares solver has none, and applying it raises ValueError.
        """
        shape = self.shape[1], self.shape[0]
        matvec = partial(as_matvec, self._precondition, shape)
        return LinearOperator(shape, matvec=matvec, matmat=self._precondition, dtype=self.dtype)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Solver cannot be copied or pickled; make another from the matrix")

    def _precondition(self, r: Array) -> Array:
        r = vectors("r", r, self.shape[0])
        return apply_map(self._core.precondition, r, self.shape[1], self.dtype, self._threads)


def _points(coordinates: ArrayLike | None) -> Array:
    if coordinates is None:
        return np.empty((0, 3))
    points = numbers("coordinates", coordinates)
    if points.ndim != 2 or points.shape[1] > 3 or points.size == 0:
        raise ValueError(
            f"coordinates has shape {points.shape}, but needs a row of up to 3 for each point"
        )
    return points.astype(np.float64, order="C", casting="same_kind")


def _vector(name: str, given: ArrayLike, length: int) -> Array:
    array = numbers(name, given)
    if array.shape not in ((length,), (length, 1)):
        raise ValueError(f"{name} has shape {array.shape}, but must be one vector of {length}")
    return array


def solve(
    a: Sparse,
    b: ArrayLike,
    x0: ArrayLike | None = None,
    *,
    method: str = "auto",
    preconditioner: str = "auto",
    rtol: float | None = None,
    atol: float = 0.0,
    max_iterations: int | None = None,
    threads: int = 0,
) -> Result:
    """Solves ``a @ x = b``, by least squares if `a` is not square, from the guess `x0` or zero.

    It computes in the wider of the types of `a` and `b`. Solver describes the options, has some
    more, and keeps the set-up for further right-hand sides.

    Raises NotSolved, which carries the result, if the tolerance is not met.

    Examples
    --------
    >>> import scipy.sparse
    >>> result = solve(scipy.sparse.csr_array([[2, 1], [0, 4]]), [4, 8], rtol=1e-12)
    >>> result.x, result.converged
    (array([1., 2.]), True)
    """
    b = numbers("b", b)
    dtype = scalar_type("a", getattr(a, "dtype", b.dtype))
    return Solver(
        a,
        method=method,
        preconditioner=preconditioner,
        rtol=rtol,
        atol=atol,
        max_iterations=max_iterations,
        dtype=scalar_type("b", np.promote_types(dtype, b.dtype)),
        threads=threads,
    ).solve(b, x0)
