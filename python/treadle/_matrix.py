"""Sparse products."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeGuard, overload

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from scipy.sparse.linalg import LinearOperator

from . import _core
from ._arrays import (
    Array,
    DType,
    as_matvec,
    by_columns,
    check_out,
    numbers,
    parts_of,
    scalar_type,
    vectors,
)
from ._sparse import Entries, Sparse, csr_array_of

# Bit 0 of a view transposes the stored matrix, and bit 1 conjugates it.
_PLAIN, _TRANSPOSE, _CONJUGATE, _ADJOINT = range(4)
_OPERATIONS = {_PLAIN: 0, _TRANSPOSE: 1, _ADJOINT: 2}  # as treadle::Operation has them


class _Storage:
    """What a matrix shares with its transpose and its adjoint."""

    def __init__(self, entries: Entries, threads: int) -> None:
        self.dtype, self.threads = entries.dtype, threads
        self.core = _core.Matrix(entries.lend(self.dtype), threads)
        self._widened: dict[DType, _core.Matrix] = {}

    def in_type(self, dtype: DType) -> _core.Matrix:
        """A single-precision matrix is copied for its first double-precision product."""
        if dtype == self.dtype:
            return self.core
        # If an update comes meanwhile, the stale copy goes into a dictionary that it has dropped.
        widened = self._widened
        if dtype not in widened:
            entries = Entries(csr_array_of(self.core.entries()))
            widened[dtype] = _core.Matrix(entries.lend(dtype), self.threads)
        return widened[dtype]

    def update(self, a: _core.Sparse) -> None:
        try:
            self.core.update(a)
        finally:
            self._widened = {}


class Matrix(LinearOperator):  # type: ignore[misc]
    """A sparse matrix, analysed once and stored in the form in which it multiplies fastest.

    It has ``@`` on either side for vectors and blocks of them, ``T`` and ``H``, and is a
    LinearOperator for ``scipy.sparse.linalg``. Threads may share it.

    Parameters
    ----------
    a
        A SciPy sparse array or matrix of any format. It is copied, and not changed. Integers and
        booleans become float64.
    threads
        0 is as many as the process may use at the time of each product.

    Examples
    --------
    >>> a = Matrix(scipy.sparse.csr_array([[1, 2], [0, 3]]))
    >>> a @ [1, 1], [1, 1] @ a
    (array([3., 3.]), array([1., 5.]))
    """

    shape: tuple[int, int]
    dtype: DType

    def __init__(self, a: Sparse, *, threads: int = 0) -> None:
        entries = Entries(a)
        super().__init__(entries.dtype, entries.shape)
        self._storage = _Storage(entries, threads)
        self._view = _PLAIN

    @overload
    def __matmul__(self, x: ArrayLike) -> Array: ...
    @overload
    def __matmul__(self, x: LinearOperator) -> LinearOperator: ...
    def __matmul__(self, x: ArrayLike | LinearOperator) -> Array | LinearOperator:
        # The common case takes no detour, since on a small matrix the checks are all of its time.
        if self._is_native(x, self.shape[1]):
            y = self._empty_like(x, self.dtype)
            self._multiply_into(self._storage.core, x, y)
            return y
        return self.dot(x) if isinstance(x, LinearOperator) else self.multiply(x)

    def __rmatmul__(self, x: ArrayLike) -> Array:
        x = numbers("x", x)
        if x.ndim not in (1, 2) or x.shape[-1] != self.shape[0]:
            rows = self.shape[0]
            raise ValueError(f"x has shape {x.shape}, not ({rows},) or (k, {rows})")
        return (self.T @ x.T).T

    def multiply(
        self, x: ArrayLike, out: Array | None = None, *, alpha: complex = 1.0, beta: complex = 0.0
    ) -> Array:
        """Returns ``alpha * (A @ x) + beta * out``, in `out` if that is given.

        `x` is a vector, or has vectors as its columns. Nothing is copied if `x` and `out` have the
        matrix's type, lie apart, and are contiguous (blocks: in the same order). With ``beta = 0``
        the old values of `out` are not read. The result has the type that SciPy's would have.

        Examples
        --------
        >>> y = np.ones(2)
        >>> Matrix(scipy.sparse.eye_array(2)).multiply([3, 4], out=y, beta=-1)
        array([2., 3.])
        """
        if not self._is_native(x, self.shape[1]):
            x = vectors("x", x, self.shape[1])
        elif out is not None and self._can_write(out, x, alpha, beta):
            self._multiply_into(self._storage.core, x, out, alpha, beta)
            return out

        y = self._product(x) if alpha == 1 else alpha * self._product(x)
        if out is None:
            if beta != 0:
                raise ValueError("beta needs out, whose old values it multiplies")
            return y
        check_out(out, y.shape)
        np.copyto(out, y if beta == 0 else y + beta * out, casting="same_kind")
        return out

    def update(self, a: Sparse) -> None:
        """Takes the values of a sparse matrix of the same shape, for this matrix and its views.

        The pattern is checked, and the order of the entries does not matter. If it is the same,
        and the values still suit the storage format, they are copied into place. Otherwise the
        matrix is analysed again.
        """
        entries = Entries(a)
        entries.check_shape(self.shape)
        if self._view & _TRANSPOSE:
            entries.transpose()
        if self._view & _CONJUGATE:
            entries.conjugate()
        self._storage.update(entries.lend(self.dtype))

    def tocsr(self) -> scipy.sparse.csr_array:
        """A copy of the entries, sorted, with those at one position summed."""
        a = csr_array_of(self._storage.core.entries())
        a = a.T.tocsr() if self._view & _TRANSPOSE else a
        return a.conj() if self._view & _CONJUGATE else a

    def explain(self) -> str:
        """The storage format, and why it was chosen. It is for people, and its words may change."""
        return self._storage.core.explain()

    @property
    def T(self) -> Matrix:
        """The transpose, as a view. Its first product builds it, unless the matrix is symmetric."""
        return self._transpose()

    @property
    def H(self) -> Matrix:
        """The conjugate transpose, likewise."""
        return self._adjoint()

    @property
    def nnz(self) -> int:
        """The number of entries, explicit zeros included."""
        return self._storage.core.nonzeros()

    @property
    def nbytes(self) -> int:
        """The memory of the storage format, and of any transpose that has been built."""
        return self._storage.core.bytes()

    def __reduce__(self) -> tuple[Callable[..., Matrix], tuple[Any, ...]]:
        return partial(Matrix, threads=self._storage.threads), (self.tocsr(),)

    def _is_native(self, array: object, length: int) -> TypeGuard[Array]:
        """Whether it holds vectors of that length, which need no conversion for this view."""
        return (
            type(array) is np.ndarray
            and array.dtype == self.dtype
            and 0 < array.ndim < 3
            and len(array) == length
            and self._view != _CONJUGATE
        )

    def _can_write(self, out: Array, x: Array, alpha: complex, beta: complex) -> bool:
        """Whether the library can compute straight into `out`."""
        return (
            self._is_native(out, self.shape[0])
            and out.shape[1:] == x.shape[1:]
            and out.flags.forc
            and out.flags.behaved
            and (self.dtype.kind == "c" or not (alpha.imag or beta.imag))
            and not np.may_share_memory(x, out)
        )

    def _empty_like(self, x: Array, dtype: DType) -> Array:
        return np.empty((self.shape[0], *x.shape[1:]), dtype, "C" if x.flags.c_contiguous else "F")

    def _multiply_into(
        self, core: _core.Matrix, x: Array, y: Array, alpha: complex = 1.0, beta: complex = 0.0
    ) -> None:
        is_row_major = not y.flags.f_contiguous
        if is_row_major:
            x, y = x.T, y.T
        x = by_columns(x, y.dtype, self._storage.threads)
        core.multiply(x, y, is_row_major, _OPERATIONS[self._view], alpha, beta)

    def _product(self, x: Array) -> Array:
        if self._view == _CONJUGATE:
            return self._viewed(_CONJUGATE)._product(x.conj()).conj()
        dtype = scalar_type("x", np.promote_types(self.dtype, x.dtype))
        if dtype.kind == "c" and self.dtype.kind != "c":
            return (
                self._product(parts_of(x, dtype)).view(dtype).reshape(self.shape[0], *x.shape[1:])
            )
        y = self._empty_like(x, dtype)
        self._multiply_into(self._storage.in_type(dtype), x, y)
        return y

    def _viewed(self, change: int) -> Matrix:
        other: Matrix = object.__new__(type(self))
        other.__dict__ = self.__dict__.copy()
        other._view ^= change if self.dtype.kind == "c" else change & _TRANSPOSE
        if change & _TRANSPOSE:
            other.shape = self.shape[1], self.shape[0]
        return other

    # What LinearOperator builds its methods from.

    def _matvec(self, x: Array) -> Array:
        return as_matvec(self.__matmul__, self.shape, x)

    def _matmat(self, x: Array) -> Array:
        return self @ x

    def _transpose(self) -> Matrix:
        return self._viewed(_TRANSPOSE)

    def _adjoint(self) -> Matrix:
        return self._viewed(_ADJOINT)
