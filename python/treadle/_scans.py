"""Running totals."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arrays import Array, DType, by_columns, check_out, numbers, scalar_type, whole
from ._groups import marks_of

_Order = Literal["C", "F"]


@dataclass(frozen=True)
class _Operation:
    kernel: Callable[[Array, Array, Array | None, int, bool, int], None]
    compares: bool

    def result_type(self, values: Array, dtype: DTypeLike | None, out: Array | None) -> DType:
        """As NumPy has it."""
        if dtype is not None:
            return np.dtype(dtype).newbyteorder("=")
        if out is not None:
            return np.promote_types(values.dtype, numbers("out", out).dtype)
        if values.dtype.kind in "biu" and not self.compares:
            return np.dtype(np.uint if values.dtype.kind == "u" else np.int_)
        return values.dtype.newbyteorder("=")

    def lane_type(self, dtype: DType) -> DType:
        """The narrowest that the kernels have for such values."""
        if dtype.kind == "c" and self.compares:
            raise TypeError("complex numbers have no order")
        if dtype.kind in "iu":
            return np.dtype(f"{dtype.kind}{max(dtype.itemsize, 4)}")
        return np.dtype(np.uint64) if dtype.kind == "b" else scalar_type("the result", dtype)

    def scan(
        self,
        a: ArrayLike,
        axis: int | None,
        dtype: DTypeLike | None,
        out: Array | None,
        exclusive: bool,
        segments: ArrayLike | None,
        groups: ArrayLike | None,
        threads: int,
    ) -> Array:
        values = np.atleast_1d(numbers("a", a))
        if axis is None:
            values, axis = values.reshape(-1), 0
        axis = normalize_axis_index(axis, values.ndim)
        if out is not None:
            check_out(out, values.shape)
        result = self.result_type(values, dtype, out)
        lanes = self.lane_type(result)
        threads = whole("threads", threads)
        marks = marks_of(segments, groups, values.shape[axis], threads)
        if out is not None and marks.values is not None and np.may_share_memory(marks.values, out):
            marks = marks._replace(values=marks.values.copy())

        order: _Order = "F" if values.flags.fnc else "C"
        source = np.require(values.astype(result, copy=False), lanes, ["A", order])
        if out is not None and _can_receive(out, source, order) and lanes == result:
            totals = np.asarray(out)
        else:
            is_a_copy = source is not values and source.flags.owndata
            totals = source if is_a_copy else np.empty_like(source)
        self.kernel(
            self._grid(source, axis, order),
            self._grid(totals, axis, order),
            *marks,
            bool(exclusive),
            threads,
        )

        if self.compares and exclusive and result.kind == "i" and lanes != result:
            totals.clip(np.iinfo(result).min, np.iinfo(result).max, out=totals)  # the identity
        if out is None:
            return totals.astype(result, copy=False)
        if not np.may_share_memory(totals, out):
            np.copyto(out, totals.astype(result, copy=False), casting="unsafe")
        return out

    def _grid(self, array: Array, axis: int, order: _Order) -> Array:
        """A view by rows, of the axes before, the axis, and the axes after."""
        if order == "F":
            array, axis = array.T, array.ndim - 1 - axis
        if array.dtype.kind == "i" and not self.compares:
            array = array.view(f"u{array.itemsize}")
        shape = array.shape
        return array.reshape(math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :]))


def _can_receive(out: Array, source: Array, order: _Order) -> bool:
    if not (out.dtype == source.dtype and out.flags.aligned and out.flags[order]):
        return False
    return not np.may_share_memory(out, source) or out.ctypes.data == source.ctypes.data


_SUM = _Operation(_core.cumsum, compares=False)
_PRODUCT = _Operation(_core.cumprod, compares=False)
_MIN = _Operation(_core.cummin, compares=True)
_MAX = _Operation(_core.cummax, compares=True)


def cumsum(
    a: ArrayLike,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
    segments: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    threads: int = 0,
) -> Array:
    """Running sums, as ``numpy.cumsum`` gives them.

    Integers wrap on overflow. Single precision is summed in double, and sums along a contiguous
    axis are compensated, so the last digits may differ from NumPy's.

    Parameters
    ----------
    a
        Booleans or numbers.
    axis
        By default the array is flattened.
    dtype
        Of the totals. By default that of `a`, but narrow integers widen to 64 bits.
    out
        Receives the totals. It may be `a` itself.
    exclusive
        Leaves each element out of its own total, so that the first is 0.
    segments
        A key of any type for each place along the axis. Totals restart wherever the key changes,
        also to one that was seen before.
    groups
        Likewise, but each key has one total, wherever its places are, as in pandas' ``groupby``.
        Missing keys are one group. A data frame or a list of arrays gives several keys a place.
    threads
        0 is as many as the process may use.

    Examples
    --------
    >>> cumsum([1, 2, 3, 4])
    array([ 1,  3,  6, 10])
    >>> cumsum([1, 2, 3, 4], segments=["a", "a", "b", "b"], exclusive=True)
    array([0, 1, 0, 3])
    >>> cumsum([1, 2, 3, 4], groups=["a", "b", "a", "b"])
    array([1, 2, 4, 6])
    """
    return _SUM.scan(a, axis, dtype, out, exclusive, segments, groups, threads)


def cumprod(
    a: ArrayLike,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
    segments: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    threads: int = 0,
) -> Array:
    """Running products, as ``numpy.cumprod`` gives them, with the arguments of `cumsum`.

    An exclusive scan starts from 1.
    """
    return _PRODUCT.scan(a, axis, dtype, out, exclusive, segments, groups, threads)


def cummin(
    a: ArrayLike,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
    segments: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    threads: int = 0,
) -> Array:
    """Running minima, with the arguments of `cumsum`. The type stays, and a NaN is passed on.

    An exclusive scan starts from the greatest value of the type.
    """
    return _MIN.scan(a, axis, dtype, out, exclusive, segments, groups, threads)


def cummax(
    a: ArrayLike,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    *,
    exclusive: bool = False,
    segments: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    threads: int = 0,
) -> Array:
    """Running maxima, with the arguments of `cumsum`. The type stays, and a NaN is passed on.

    An exclusive scan starts from the least value of the type.
    """
    return _MAX.scan(a, axis, dtype, out, exclusive, segments, groups, threads)


def linear_recurrence(
    a: ArrayLike, b: ArrayLike, initial: complex = 0, *, threads: int = 0
) -> Array:
    """The vector ``y[i] = a[i] * y[i - 1] + b[i]``, with `initial` before its first element.

    One of `a` and `b` may be a single number. Integers become float64.

    Examples
    --------
    >>> linear_recurrence(0.5, [8, 0, 0, 1])
    array([8., 4., 2., 2.])
    """
    factors, terms = numbers("a", a), numbers("b", b)
    shape = np.broadcast_shapes(factors.shape, terms.shape)
    if len(shape) != 1:
        raise ValueError(f"a and b must make a vector, but together have shape {shape}")
    # A Python number takes the precision of the arrays, as it does in NumPy.
    weak = [x if isinstance(x, int | float | complex) else np.asarray(x) for x in (a, b, initial)]
    dtype = scalar_type("the result", np.result_type(*weak))
    factors, terms = (by_columns(np.broadcast_to(x, shape), dtype) for x in (factors, terms))
    y = np.empty(shape, dtype)
    _core.linear_recurrence(factors, terms, y, np.array([initial], dtype), threads)
    return y
