"""Checks dense arrays, and lays them out as the extension takes them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from . import _core

Array = NDArray[Any]
DType = np.dtype[Any]

# A smaller block stays in cache, where NumPy transposes it about as fast.
_WORTH_TILES = 10_000


def numbers(name: str, given: ArrayLike) -> Array:
    """A plain array of booleans or numbers, without a copy if it is one."""
    if isinstance(given, np.ma.MaskedArray):
        raise TypeError(f"{name} is a masked array; choose its values with {name}.filled(...)")
    array = np.asarray(given)
    if array.dtype.kind in "biufc":
        return array
    if scipy.sparse.issparse(given):
        raise TypeError(f"{name} must be dense, but is sparse; use {name}.toarray()")
    raise TypeError(f"{name} must hold numbers, not {array.dtype}")


def vectors(name: str, given: ArrayLike, length: int) -> Array:
    """A vector of that length, or a matrix with such columns."""
    array = numbers(name, given)
    if array.ndim not in (1, 2) or len(array) != length:
        raise ValueError(f"{name} has shape {array.shape}, not ({length},) or ({length}, k)")
    return array


def scalar_type(name: str, dtype: DType) -> DType:
    """The one of Treadle's four types that values of this type are computed in."""
    if dtype.kind in "biu":
        return np.dtype(np.float64)
    if dtype.char in "efdFD":
        return np.promote_types(dtype, np.float32)
    raise TypeError(f"{name} is {dtype}, but Treadle computes in single or double precision")


def check_lossless(name: str, given: DType, held: DType) -> None:
    """Refuses to drop digits, or an imaginary part. Integers suit every type."""
    if given.kind in "biu" or np.can_cast(given, held):
        return
    raise TypeError(
        f"{name} is {given}, which would lose something as {held}, the type of the matrix that "
        f"this was made from; convert one of them with astype"
    )


def whole(name: str, given: object) -> int:
    """A count, which people also write as 8e9."""
    if not isinstance(given, int | float | np.integer | np.floating) or given % 1 != 0:
        raise TypeError(f"{name} must be a whole number, not {given!r}")
    return int(given)


def whole_or_none(name: str, given: object) -> int | None:
    return None if given is None else whole(name, given)


def check_out(out: Array, shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray) or isinstance(out, np.ma.MaskedArray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")


def by_columns(array: Array, dtype: DType, threads: int = 0) -> Array:
    """The array itself, if it has this type and its columns lie one after another; else a copy."""
    flags = array.flags
    if flags.f_contiguous:
        if flags.aligned and array.dtype == dtype:
            return array
    elif flags.c_contiguous and array.size >= _WORTH_TILES:
        copy = np.empty(array.shape, dtype, order="F")
        _core.transpose(np.require(array, dtype, "A").T, copy, threads)
        return copy
    return np.array(array, dtype, order="F")


def parts_of(x: Array, dtype: DType) -> Array:
    """A real block in C order, whose columns are the real and imaginary parts of x in `dtype`."""
    return np.ascontiguousarray(x if x.ndim == 2 else x[:, None], dtype).view(np.finfo(dtype).dtype)


def apply_map(
    linear_map: Callable[[Array, Array], None], x: Array, rows: int, dtype: DType, threads: int
) -> Array:
    """The y that `linear_map(x, y)` sets for columns of type `dtype`.

    A real map takes the real and imaginary parts of a complex x as columns of their own.
    """
    if x.dtype.kind == "c" and dtype.kind != "c":
        pairs = np.promote_types(dtype, np.complex64)
        parts = apply_map(linear_map, parts_of(x, pairs), rows, dtype, threads)
        return by_columns(parts.T, dtype, threads).T.view(pairs).reshape(rows, *x.shape[1:])
    y = np.empty((rows, *x.shape[1:]), dtype, order="F")
    linear_map(by_columns(x, dtype, threads), y)
    return y


def as_matvec(product: Callable[[Array], Array], shape: tuple[int, int], x: Array) -> Array:
    """LinearOperator.matvec takes a vector, a column, or from SciPy 1.18 a batch of rows."""
    rows, cols = shape
    if x.ndim == 1 or x.shape == (cols, 1):
        return product(x)
    batch = x.shape[:-1]
    return product(x.reshape(math.prod(batch), cols).T).T.reshape(*batch, rows)
