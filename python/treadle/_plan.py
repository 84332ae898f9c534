"""How many MPI ranks a product should have."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from . import _core
from ._sparse import Entries, Sparse


@dataclass(frozen=True)
class Prediction:
    """One way to multiply on ranks of one thread."""

    layout: str
    exchange: str
    ranks: int
    volume: int
    """The values that all ranks send."""
    messages: int
    """Of all ranks."""
    imbalance: float
    """The most entries of a rank over the mean."""
    seconds: float
    """Of one product."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The best is the fewest ranks and the plainest layout within 5% of the fastest."""

    best_ranks: int
    best_layout: str
    best_exchange: str
    predictions: list[Prediction] = field(repr=False)


def plan(
    a: Sparse, *, ranks: int = 16, machine: str | os.PathLike[str] | None = None, threads: int = 0
) -> Plan:
    """Predicts the time of a double-precision product by layout, exchange and number of ranks.

    It considers up to `ranks`, and needs no MPI. `machine` is a file from ``treadle calibrate``,
    or None for a typical cluster.

    Examples
    --------
    >>> import scipy.sparse
    >>> plan(scipy.sparse.csr_array([[2, 1], [1, 2]])).best_ranks
    1
    """
    entries = Entries(a)
    lent = entries.lend(np.promote_types(entries.dtype, np.float64))
    rows, position = _core.plan(lent, ranks, None if machine is None else Path(machine), threads)
    predictions = [Prediction(*row) for row in rows]
    best = predictions[position]
    return Plan(
        best_ranks=best.ranks,
        best_layout=best.layout,
        best_exchange=best.exchange,
        predictions=predictions,
    )
