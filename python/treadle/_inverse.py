"""Solves with a matrix, its transpose or its adjoint, as SciPy spells them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse.linalg import LinearOperator

from ._arrays import Array, DType, as_matvec

Trans: TypeAlias = Literal["N", "T", "H"]

_OPERATIONS = {"N": 0, "T": 1, "H": 2}  # as treadle::Operation has them


def operation(trans: Trans) -> int:
    if trans not in _OPERATIONS:
        raise ValueError(f"trans must be 'N', 'T' or 'H', not {trans!r}")
    return _OPERATIONS[trans]


class Inverse(LinearOperator):  # type: ignore[misc]
    """The inverse of a matrix, applied by `solve(b, trans)`."""

    def __init__(
        self, solve: Callable[[Array, Trans], Array], of_shape: tuple[int, int], dtype: DType
    ) -> None:
        super().__init__(dtype, of_shape[::-1])
        self._solve = solve

    def _matmat(self, b: Array) -> Array:
        return self._solve(self._rounded(b), "N")

    def _rmatmat(self, b: Array) -> Array:
        return self._solve(self._rounded(b), "H")

    def _matvec(self, b: Array) -> Array:
        return as_matvec(self._matmat, self.shape, b)

    def _rmatvec(self, b: Array) -> Array:
        return as_matvec(self._rmatmat, self.shape[::-1], b)

    def _rounded(self, b: Array) -> Array:
        """SciPy hands its own vectors to an `M` of single precision."""
        real = np.finfo(self.dtype).dtype
        of_b = np.promote_types(real, np.complex64) if b.dtype.kind == "c" else real
        return b.astype(of_b, copy=False) if b.dtype.kind in "fc" else b
