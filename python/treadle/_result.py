"""What a solve says about itself."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import Array


class Iteration(NamedTuple):
    """What the callback of a solve gets."""

    iterations: int
    """So far, of all steps together."""
    residual: float
    """The method's running estimate of ``|b - A x| / |b|``."""


@dataclass(frozen=True, kw_only=True)
class Choice:
    """One step of a solve: a method that was tried, or skipped."""

    method: str
    preconditioner: str
    skipped: bool
    reason: str
    """Why it ended, or was skipped."""
    iterations: int
    residual: float
    """As in the Result, when the step ended."""
    why: str
    """Why it was chosen."""
    detail: str
    """What its set-up came to, or would have taken. It may be empty."""
    seconds: float = field(default=0.0, compare=False)
    """On the clock, with its set-up unless an earlier solve has counted that."""

    def __repr__(self) -> str:
        ending = "skipped" if self.skipped else _iterations(self.iterations)
        return f"<Choice {_way(self)}: {self.reason}, {ending}>"


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    """A solution, and how it was found. Its sentences are for people, and may change.

    NumPy takes it for its `x`. For a block, the other members are those of the worst column.
    """

    x: Array
    """The solution, or the best that was found."""
    converged: bool
    """True only if `x` is accurate or, with a tolerance named, its residual meets that."""
    reason: str
    """Such as "converged", "max-iterations", "stagnation" or "singular"."""
    iterations: int
    """Of all steps together."""
    residual: float
    """``|b - A x| / |b|`` in the 2-norm, recomputed from `x`."""
    normal_residual: float | None
    """``|A' (b - A x)| / |A' b|``, for a matrix that is not square."""
    backward_error: float | None
    """``|b - A x|`` over the norm of ``|A| |x| + |b|``, where rounding stopped convergence."""
    history: Array
    """The methods' running estimate of `residual`, at the start and after each iteration."""
    method: str
    """Of the last step that ran."""
    preconditioner: str
    """Of the last step that ran."""
    findings: list[str]
    """About the matrix, on which the choices rest."""
    choices: list[Choice]
    """Each step, in order."""
    message: str
    """How the solve ended, with what to try if it failed."""
    error_estimate: float | None = None
    """Of the largest error in any independent part of `x`, over that part's largest value. It is
    None where the residual is the test, and for an `x` that is one of many, but for a constant."""
    inertia: tuple[int, int, int] | None = None
    """The positive, negative and zero eigenvalues of a Hermitian matrix that has been factored."""
    rank_deficient: bool = False
    """Whether an accurate solve has found that the rank is not full."""
    columns: tuple[Result, ...] = ()
    """Of a block with several: the result of each, up to one that a callback has stopped."""

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.x, dtype, copy=copy)

    def __repr__(self) -> str:
        return (
            f"<Result of {_way(self)}: {self.reason}, {_iterations(self.iterations)}, "
            f"residual {self.residual:.1e}, x of shape {self.x.shape}>"
        )


def of_block(x: Array, columns: list[Result]) -> Result:
    worst = max(columns, key=lambda of: (not of.converged, of.error_estimate or 0, of.residual))
    lacks_rank = any(column.rank_deficient for column in columns)
    return replace(worst, x=x, rank_deficient=lacks_rank, columns=tuple(columns))


def _way(step: Choice | Result) -> str:
    return step.method + ("" if step.preconditioner == "none" else f" with {step.preconditioner}")


def _iterations(count: int) -> str:
    return f"{count} iteration{'' if count == 1 else 's'}"


class NotSolved(np.linalg.LinAlgError):
    """No `x` was good enough. `result` says why, and holds the best x that was found."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self.result.message
