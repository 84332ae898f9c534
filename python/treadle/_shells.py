"""The user's own operators and preconditioners, as the extension calls them.

It only borrows these functions, so the solver must keep them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from . import _core
from ._arrays import Array, DType, by_columns, check_lossless, numbers, scalar_type
from ._sparse import Sparse

Product: TypeAlias = Callable[[Array], ArrayLike]


class Products(NamedTuple):
    plain: Callable[[Array], Array] | None = None
    adjoint: Callable[[Array], Array] | None = None


class Shell:
    """A matrix that is known only by its products, in the place of Entries."""

    def __init__(self, a: LinearOperator, hermitian: bool) -> None:
        self.operator = a
        self.shape: tuple[int, int] = a.shape
        self.dtype = scalar_type("a", np.dtype(a.dtype))
        self._hermitian = hermitian

    def lend(self, dtype: DType) -> _core.Operator:
        a, (rows, cols) = self.operator, self.shape
        check_lossless("a", np.dtype(a.dtype), dtype)
        self._lent = Products(
            partial(_checked, "a", a.matvec, rows, dtype),
            None if self._hermitian else partial(_checked, "a.H", a.rmatvec, cols, dtype),
        )
        return _core.Operator(rows, cols, *self._lent, np.empty(0, dtype))


def lacks_entries(a: object) -> bool:
    return isinstance(a, LinearOperator) and not hasattr(a, "tocsr")


def preconditioning(given: str | Product | Sparse, size: int, dtype: DType) -> Products:
    if isinstance(given, str):
        return Products()
    name = "the preconditioner"
    if isinstance(given, np.ndarray) or hasattr(given, "matvec") or scipy.sparse.issparse(given):
        m = aslinearoperator(given)
        if m.shape != (size, size):
            raise ValueError(f"{name} has shape {m.shape}, not {(size, size)}")
        return Products(*(partial(_checked, name, f, size, dtype) for f in (m.matvec, m.rmatvec)))
    if not callable(given):
        raise TypeError(
            f"{name} must be a name, a function or an operator, not {type(given).__name__}"
        )
    return Products(partial(_checked, name, given, size, dtype))


def _checked(name: str, product: Product, length: int, dtype: DType, x: Array) -> Array:
    y = numbers(f"the result of {name}", product(x))
    if y.shape not in ((length,), (length, 1)):
        raise ValueError(f"{name} gives shape {y.shape}, but must give one vector of {length}")
    if not np.can_cast(y.dtype, dtype, "same_kind"):
        raise TypeError(f"{name} gives {y.dtype}, but the solver computes in {dtype}")
    return by_columns(y, dtype)
