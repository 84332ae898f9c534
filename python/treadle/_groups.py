"""From the keys of a scan to the marks that the extension takes."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array


class Marks(NamedTuple):
    """For each place along the axis: a head flag or, if there are groups, the number of its own."""

    values: Array | None = None
    groups: int = 0


def marks_of(
    segments: ArrayLike | None, groups: ArrayLike | None, length: int, threads: int
) -> Marks:
    if groups is None:
        return Marks() if segments is None else _heads(_keys("segments", segments, length))
    if segments is not None:
        raise ValueError("give segments or groups, but not both")
    columns = [_keys("groups", _codes(column), length) for column in _columns(groups)]
    if length == 0:
        return Marks()
    marks = _numbered(columns[0], threads)
    for column in columns[1:]:
        marks = _paired(marks, _numbered(column, threads), threads)
    return marks


def _columns(groups: Any) -> list[ArrayLike]:  # noqa: ANN401 - pandas need not be there
    """Several keys for each place come as a data frame, or as a list of arrays."""
    if hasattr(groups, "columns") and hasattr(groups, "items") and len(groups.columns) > 0:
        return [column for _, column in groups.items()]
    is_nested = isinstance(groups, list | tuple) and groups and getattr(groups[0], "ndim", 0) > 0
    return list(groups) if is_nested else [groups]


def _paired(first: Marks, second: Marks, threads: int) -> Marks:
    assert first.values is not None
    assert second.values is not None
    if first.groups * second.groups > 2**64:
        return _numbered(np.column_stack([first.values, second.values]).view("S16")[:, 0], threads)
    return _numbered(first.values * np.uint64(second.groups) + second.values, threads)


def _keys(name: str, given: ArrayLike, length: int) -> Array:
    if np.ma.is_masked(given):
        raise TypeError(f"{name} has masked keys")
    keys = np.asarray(given)
    if keys.shape != (length,):
        raise ValueError(f"{name} has shape {keys.shape}, but the axis needs ({length},)")
    return keys


def _heads(keys: Array) -> Marks:
    heads = np.ones(len(keys), bool)
    heads[1:] = keys[1:] != keys[:-1]
    return Marks(heads.view(np.uint8))


def _codes(keys: ArrayLike) -> ArrayLike:
    if isinstance(keys, list | tuple):  # in an array of one type, 1 and "1" would be the same key
        return np.fromiter(keys, object, len(keys))
    if isinstance(getattr(keys, "dtype", None), np.dtype) or not hasattr(keys, "factorize"):
        return keys
    # NumPy would make an object of each key in an array of pandas' own, or round it.
    column: Any = getattr(keys, "array", keys)
    return np.asarray(column.codes if hasattr(column, "codes") else column.factorize()[0])


def _numbered(keys: Array, threads: int) -> Marks:
    if keys.dtype.kind in "biu":
        least = int(keys.min())
        if (count := int(keys.max()) - least + 1) <= len(keys):
            return Marks(_offsets(keys, least), count)
    numbers = np.empty(len(keys), np.uint64)
    if keys.dtype.kind == "f" and keys.itemsize <= 8:
        keys = keys + 0  # -0.0 becomes 0.0
        keys[np.isnan(keys)] = np.nan
    elif keys.dtype.kind not in "biumMSU":  # the bytes of equal keys may differ
        return Marks(numbers, _core.number_objects(keys.tolist(), numbers))
    data = np.ascontiguousarray(keys).view(np.uint8)
    return Marks(numbers, _core.number_bytes(data, keys.itemsize, numbers, threads))


def _offsets(keys: Array, least: int) -> Array:
    if least == 0 and keys.dtype in (np.int64, np.uint64):
        return np.require(keys, requirements=["C", "A"]).view(np.uint64)
    return np.subtract(keys, np.uint64(least % 2**64), dtype=np.uint64, casting="unsafe")
