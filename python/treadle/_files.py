"""Matrices and vectors in files."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, by_columns, numbers, scalar_type
from ._sparse import Entries, Sparse, csr_array_of


def read(
    path: str | os.PathLike[str],
    *,
    table: str = "auto",
    table_symmetry: str = "auto",
    index_base: int | None = None,
    petsc_values: str = "auto",
    petsc_symmetry: str = "auto",
    threads: int = 0,
) -> scipy.sparse.csr_array | Any:  # noqa: ANN401 (a union with ndarray would fail every use)
    """Reads a sparse matrix as a csr_array, or a dense one as an array, in double precision.

    Matrix Market, Harwell-Boeing, PETSc, .npz, .npy and text files are told apart by content. They
    may be compressed, or in a SuiteSparse archive. Both triangles of a symmetric matrix are filled
    in, and a dense array of one column comes as a vector. For a PETSc file that leaves its type in
    doubt, `petsc_values` is "float32", "float64", "complex64" or "complex128". For one that holds
    only an upper triangle, `petsc_symmetry` is "symmetric" or "hermitian" to fill in the other, or
    "general" to read it as it stands.

    For text that could be several things, `table` is "dense", "coordinates", "directed-edges" or
    "undirected-edges". For coordinates in one triangle, `table_symmetry` is "symmetric",
    "skew-symmetric", "hermitian" or "general". `index_base` is the first index, 0 or 1, of a table
    that has no index 0 or of a Matrix Market file. MATLAB files are for scipy.io.loadmat.

    Raises ValueError, with the line and the cause, for a malformed file, and OSError for one that
    cannot be read. A harmless breach of the format is a warning.
    """
    base = "auto" if index_base is None else str(index_base)
    contents, remarks = _core.read(
        Path(path), petsc_values, petsc_symmetry, table, table_symmetry, base, threads
    )
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)
    return csr_array_of(contents) if isinstance(contents, tuple) else contents


def _check_exact(values: Array) -> None:
    if values.dtype.kind not in "iu":
        return
    # Python compares an int with a float exactly, and NumPy does not.
    for value in values[np.abs(values, dtype=np.float64) >= 2**53].tolist():
        if value != float(value):
            raise ValueError(f"a holds {value}, which float64 would round; use a.astype(float)")


def write(
    path: str | os.PathLike[str], a: Sparse | ArrayLike, *, digits: int = 0, threads: int = 0
) -> None:
    """Writes a file, which appears whole or not at all, in the format that its ending names.

    A sparse matrix may be .mtx, .npz, .petsc or .csv, and a vector or a dense matrix .mtx, .npy,
    .petsc, .txt or .csv. All but .npz may add .gz. Text has `digits` significant digits, or by
    default the fewest that read back bit for bit. Integers and booleans become float64, and raise
    ValueError if that would round them. A full disk, or another fault of the system, is an OSError.
    """
    file = Path(path)
    if isinstance(a, Sparse):
        entries = Entries(a)
        _check_exact(entries.values)
        _core.write_sparse(file, entries.lend(entries.dtype), digits, threads)
        return
    array = numbers("a", a)
    if array.ndim not in (1, 2) or array.shape[1:] == (0,):
        raise ValueError(f"a has shape {array.shape}, but must be a vector or have columns")
    _check_exact(array)
    _core.write_dense(file, by_columns(array, scalar_type("a", array.dtype)), digits, threads)
