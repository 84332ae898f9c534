"""Sparse solves that choose their own method."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeAlias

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
from ._inverse import Inverse, Trans, operation
from ._result import Choice, Iteration, NotSolved, Result, of_block
from ._shells import Product, Shell, lacks_entries, preconditioning
from ._sparse import Entries, Sparse, csr_array_of, entries_of

Callback: TypeAlias = Callable[[Iteration], object]

_NEEDING_SYMMETRY = ("cg", "pipelined-cg", "pipelined_cg", "minres")


class Solver:
    """Solves ``A x = b`` for any number of right-hand sides, by least squares if A is not square.

    It chooses a method and sets it up once, and goes on to another if that fails. With no
    tolerance named, a solve has converged when x is accurate: in each independent part of the
    system to 1e-9 of its largest value (1e-4 in single precision), or else as far as its
    conditioning allows. With one, it has when ``|b - A x| <= max(rtol |b|, atol)``.

    Threads may share a solver, and a pickle holds its matrix and options.
    If "cholesky" is named, it may raise NotPositiveDefinite.

    Parameters
    ----------
    a
        A SciPy sparse array or matrix, or a Matrix. It is copied, and not changed. Any other
        LinearOperator is only applied, and its test is the residual.
    method
        "auto", "cg", "pipelined-cg", "minres", "gmres", "fgmres", "bicgstab", "lsmr", "cholesky",
        "ldlt", "lu" or "qr". One that is named is never replaced.
    preconditioner
        "auto", "none", "jacobi", "block-jacobi", "chebyshev", "sgs", "ic0", "ilu0", "amg" or
        "schur". Likewise. Or your own approximate inverse of A: a function of a vector, or what
        SciPy takes as ``M``.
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
    hermitian
        Says that an operator is symmetric or Hermitian, as naming "cg" or "minres" does too.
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
        a: Sparse | LinearOperator,
        *,
        method: str = "auto",
        preconditioner: str | Product | Sparse | None = "auto",
        rtol: float | None = None,
        atol: float = 0.0,
        max_iterations: int | None = None,
        max_memory: int | None = None,
        restart: int | None = None,
        expected_solves: int = 1,
        near_null: ArrayLike | None = None,
        coordinates: ArrayLike | None = None,
        hermitian: bool = False,
        dtype: DTypeLike | None = None,
        threads: int = 0,
    ) -> None:
        preconditioner = "auto" if preconditioner is None else preconditioner
        hermitian = bool(hermitian) or method in _NEEDING_SYMMETRY
        self._shell = Shell(a, hermitian) if lacks_entries(a) else None
        source = self._shell or entries_of(a)
        self.shape: tuple[int, int] = source.shape
        self.dtype: DType = source.dtype if dtype is None else scalar_type("dtype", np.dtype(dtype))
        self._threads = whole("threads", threads)
        self._options: dict[str, Any] = {
            "method": str(method),
            "preconditioner": preconditioner if isinstance(preconditioner, str) else "auto",
            "rtol": rtol,
            "atol": atol,
            "max_iterations": whole_or_none("max_iterations", max_iterations),
            "max_memory": whole_or_none("max_memory", max_memory),
            "restart": whole_or_none("restart", restart),
            "expected_solves": whole("expected_solves", expected_solves),
            "threads": self._threads,
        }
        modes, points = self._modes(near_null), _points(coordinates)
        self._preconditioning = preconditioning(preconditioner, self.shape[1], self.dtype)
        self._core = _core.Solver(
            source.lend(self.dtype),
            _core.SolverOptions(**self._options),
            *self._preconditioning,
            modes,
            points.ravel(),
            points.shape[1],
        )
        self._options.update(
            preconditioner=preconditioner,
            near_null=None if near_null is None else modes,
            coordinates=None if coordinates is None else points,
            hermitian=hermitian,
            dtype=self.dtype,
        )

    def solve(
        self,
        b: ArrayLike,
        x0: ArrayLike | None = None,
        *,
        trans: Trans = "N",
        rtol: float | None = None,
        atol: float | None = None,
        callback: Callback | None = None,
    ) -> Result:
        """Solves for a vector `b`, or for each column of a block, from the guess `x0` or from zero.

        Raises NotSolved, which carries the result, if x is not good enough.

        Parameters
        ----------
        trans
            "T" for the transpose of A, and "H" for its conjugate transpose. Factors serve both
            ways, and so does the preconditioner of a symmetric matrix.
        rtol, atol
            Replace the solver's own for this call.
        callback
            Gets an Iteration after each. It may raise StopIteration to end the solve.
        """
        side = operation(trans)
        rows, cols = self.shape if trans == "N" else self.shape[::-1]
        b = vectors("b", b, rows)
        check_lossless("b", b.dtype, self.dtype)
        x = self._start(x0, (cols, *b.shape[1:]))
        if x.shape[1:] == (0,):  # no column has a report to give
            nothing = self.solve(np.zeros(rows, self.dtype), trans=trans)
            return replace(nothing, x=x)
        aim = rtol or self._options["rtol"] or np.finfo(self.dtype).eps
        goes_on = None if callback is None else partial(_goes_on, callback)
        b = by_columns(b, self.dtype, self._threads)
        reports = self._core.solve(b, x, x0 is not None, side, rtol, atol, aim, goes_on)
        if x.shape[1:] in ((), (1,)):
            result = _result(x, reports[0])
        else:
            result = of_block(x, [_result(x[:, j], report) for j, report in enumerate(reports)])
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

    @property
    def inverse(self) -> LinearOperator:
        """The inverse or pseudoinverse of A, for ``OPinv`` and ``Minv``. Each product is a solve.

        It has an adjoint, and follows updates.
        """
        return Inverse(self._solution, self.shape, self.dtype)

    def __repr__(self) -> str:
        kind = "operator" if self._shell else "matrix"
        return f"<Solver for a {self.shape[0]}x{self.shape[1]} {self.dtype} {kind}>"

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Sparse | LinearOperator]]:
        a = self._shell.operator if self._shell else csr_array_of(self._core.matrix())
        return partial(type(self), **self._options), (a,)

    def _modes(self, near_null: ArrayLike | None) -> Array:
        if near_null is None:
            return np.empty(0, self.dtype)
        given = vectors("near_null", near_null, self.shape[1])
        return given.astype(self.dtype, order="F", casting="same_kind")

    def _start(self, x0: ArrayLike | None, shape: tuple[int, ...]) -> Array:
        if x0 is None:
            # A callback may stop a block before all of its columns are written.
            return (
                np.empty(shape, self.dtype) if len(shape) == 1 else np.zeros(shape, self.dtype, "F")
            )
        guess = vectors("x0", x0, shape[0])
        if (guess.shape[1:] or (1,)) != (shape[1:] or (1,)):
            raise ValueError(f"x0 has shape {guess.shape}, but x has shape {shape}")
        return guess.reshape(shape).astype(self.dtype, order="F", casting="same_kind")

    def _solution(self, b: Array, trans: Trans) -> Array:
        def solve_into(part: Array, x: Array) -> None:
            x[...] = self.solve(part, trans=trans).x

        check_lossless("b", b.real.dtype, self.dtype)
        return apply_map(solve_into, b, self.shape[trans == "N"], self.dtype, self._threads)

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


def _goes_on(callback: Callback, iterations: int, residual: float) -> bool:
    try:
        callback(Iteration(iterations, residual))
    except StopIteration:
        return False
    return True


def _result(x: Array, report: dict[str, Any]) -> Result:
    report["choices"] = [Choice(**step) for step in report["choices"]]
    return Result(x=x, **report)


def solve(
    a: Sparse | LinearOperator,
    b: ArrayLike,
    x0: ArrayLike | None = None,
    *,
    method: str = "auto",
    preconditioner: str | Product | Sparse | None = "auto",
    rtol: float | None = None,
    atol: float = 0.0,
    max_iterations: int | None = None,
    coordinates: ArrayLike | None = None,
    hermitian: bool = False,
    trans: Trans = "N",
    callback: Callback | None = None,
    threads: int = 0,
) -> Result:
    """Solves ``a @ x = b``, by least squares if `a` is not square, from the guess `x0` or zero.

    `b` is a vector or a block. It computes in the wider of the types of `a` and `b`. Solver
    describes the options, has some more, and keeps the set-up for further right-hand sides.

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
    if operation(trans) != 0 and isinstance(preconditioner, str) and not lacks_entries(a):
        a = turned = Entries(a)  # so that A itself is not set up in vain
        if np.isfinite(turned.values).all():  # or the refusal would swap the row and the column
            turned.transpose()
            if trans == "H":
                turned.conjugate()
            trans = "N"
    return Solver(
        a,
        method=method,
        preconditioner=preconditioner,
        rtol=rtol,
        atol=atol,
        max_iterations=max_iterations,
        expected_solves=max(b.shape[1], 1) if b.ndim == 2 else 1,
        coordinates=coordinates,
        hermitian=hermitian,
        dtype=scalar_type("b", np.promote_types(dtype, b.dtype)),
        threads=threads,
    ).solve(b, x0, trans=trans, callback=callback)
