"""What a solve says about itself."""

from dataclasses import dataclass, field

import numpy as np

from ._arrays import Array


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


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    """A solution, and how it was found. Its sentences are for people, and may change."""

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
    history: Array = field(repr=False)
    """The methods' running estimate of `residual`, at the start and after each iteration."""
    method: str
    """Of the last step that ran."""
    preconditioner: str
    """Of the last step that ran."""
    findings: list[str] = field(repr=False)
    """About the matrix, on which the choices rest."""
    choices: list[Choice] = field(repr=False)
    """Each step, in order."""
    message: str
    """How the solve ended, with what to try if it failed."""
    error_estimate: float | None = None
    """Of the largest error in any independent part of `x`, over that part's largest value. It is
    None where the residual is the test, and for an `x` that is one of many, but for a constant."""
    inertia: tuple[int, int, int] | None = None
    """The positive, negative and zero eigenvalues of a Hermitian matrix that has been factored."""


class NotSolved(np.linalg.LinAlgError):
    """No `x` was good enough. `result` says why, and holds the best x that was found."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self.result.message
