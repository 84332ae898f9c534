"""What the two kinds of factors have in common."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Self

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, DType, apply_map, check_lossless, vectors
from ._sparse import Entries, Sparse, csr_array_of


class Factors:
    _core: _core.Cholesky | _core.Factorization

    def __init__(self, entries: Entries, threads: int, **options: object) -> None:
        self.shape: tuple[int, int] = entries.shape
        self.dtype: DType = entries.dtype
        self._threads = threads
        self._options = options

    def update(self, a: Sparse) -> None:
        """Factors a sparse matrix of the same shape. The same pattern keeps its ordering.

        After NotPositiveDefinite or Ctrl-C, there are no factors until the next update.
        """
        entries = Entries(a)
        entries.check_shape(self.shape)
        self._core.update(entries.lend(self.dtype))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of a {self.shape[0]}x{self.shape[1]} {self.dtype} matrix>"

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Sparse]]:
        make: Callable[..., Self] = type(self)
        return partial(make, threads=self._threads, **self._options), (
            csr_array_of(self._core.matrix()),
        )

    def _substitute(self, sweeps: Callable[[Array, Array], None], b: ArrayLike) -> Array:
        b = vectors("b", b, self.shape[0])
        check_lossless("b", b.real.dtype, self.dtype)
        return apply_map(sweeps, b, self.shape[0], self.dtype, self._threads)
