"""What a matrix can be refused for, once it is factored."""

from __future__ import annotations

import numpy as np


class _AtRow(np.linalg.LinAlgError):
    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message, row)
        self.row = row

    def __str__(self) -> str:
        return str(self.args[0])


class NotPositiveDefinite(_AtRow):
    """A pivot was negative, zero or lost in rounding. `row` is its row, counted from 0."""

    row: int


class SingularMatrix(_AtRow):
    """The matrix is singular to working precision. `row`, unless None, depends on other rows."""
