"""Lends SciPy's sparse arrays to the extension, and makes them from its own."""

from __future__ import annotations

from typing import Any, Protocol, runtime_checkable

import numpy as np
import scipy.sparse
from scipy.sparse.linalg import LinearOperator

from . import _core
from ._arrays import Array, DType, by_columns, check_lossless, scalar_type


@runtime_checkable
class Sparse(Protocol):
    """A SciPy sparse array or matrix of any format, or a treadle.Matrix."""

    def tocsr(self) -> object: ...


class Entries:
    """The arrays of a sparse matrix, which are never changed, and not yet known to be sound.

    SciPy's own conversions would read out of bounds in a malformed CSR, CSC or COO matrix, so
    those go as they are to the library, which checks them.
    """

    def __init__(self, given: Sparse) -> None:
        a: Any = given
        if isinstance(a, LinearOperator) and hasattr(a, "tocsr"):
            a = a.tocsr()
        if not scipy.sparse.issparse(a):
            raise TypeError(
                f"a must be a SciPy sparse array or matrix, not {type(a).__name__}; "
                "scipy.sparse.csr_array(a) converts a dense one"
            )
        if a.ndim != 2:
            raise ValueError(f"a must have two dimensions, but has shape {a.shape}")
        if a.format not in _core.Layout.__members__:
            a = a.tocoo()
        self.shape: tuple[int, int] = a.shape
        self._format: str = a.format
        major, minor = (a.row, a.col) if a.format == "coo" else (a.indptr, a.indices)
        self._major, self._minor = _indices(major), _indices(minor)
        self.values = _flat("the values", a.data)
        self.dtype = scalar_type("a", self.values.dtype)
        if a.format != "coo" and len(self._major) and 0 <= self._major[-1] <= len(self._minor):
            used = slice(self._major[-1])  # SciPy allows spare room after the last row
            self._minor, self.values = self._minor[used], self.values[used]

    def lend(self, dtype: DType) -> _core.Sparse:
        check_lossless("a", self.values.dtype, dtype)
        values = by_columns(self.values, dtype)
        layout = _core.Layout[self._format]
        return _core.Sparse(layout, *self.shape, self._major, self._minor, values)

    def tocsr(self) -> scipy.sparse.csr_array:
        return csr_array_of(_core.checked_copy(self.lend(self.dtype)))

    def check_shape(self, shape: tuple[int, int]) -> None:
        if self.shape != shape:
            raise ValueError(f"an update must keep the shape {shape}, but a has {self.shape}")

    def convert(self, dtype: DType) -> None:
        self.values, self.dtype = by_columns(self.values, dtype), dtype

    def transpose(self) -> None:
        self.shape = self.shape[1], self.shape[0]
        if self._format == "coo":
            self._major, self._minor = self._minor, self._major
        else:
            self._format = "csc" if self._format == "csr" else "csr"

    def conjugate(self) -> None:
        self.values = self.values.conj()


def entries_of(a: Sparse) -> Entries:
    return a if isinstance(a, Entries) else Entries(a)


def _flat(name: str, given: Array) -> Array:
    array = np.asarray(given)
    if array.ndim != 1:
        raise ValueError(f"{name} of a must have one dimension, but have shape {array.shape}")
    return array


def _indices(given: Array) -> Array:
    array = _flat("the indices", given)
    if array.dtype.kind not in "iu":
        raise TypeError(f"the indices of a must be integers, not {array.dtype}")
    return by_columns(array, np.dtype(np.int32 if np.can_cast(array.dtype, np.int32) else np.int64))


def csr_array_of(parts: _core.CsrParts) -> scipy.sparse.csr_array:
    values, columns, offsets, shape = parts
    # Beside offsets of 64 bits, SciPy would widen the columns too.
    narrow = len(values) <= np.iinfo(np.int32).max
    return scipy.sparse.csr_array(
        (values, columns, offsets.astype(np.int32) if narrow else offsets), shape=shape
    )
