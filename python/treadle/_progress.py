"""A progress bar for long calls."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from . import _core

if TYPE_CHECKING:
    from tqdm import tqdm

_LAYOUT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"


class Bar:
    """The extension draws it ten times a second, and closes it when the call ends."""

    def __init__(self) -> None:
        self._shown: tqdm[NoReturn] | None = None

    def draw(self, stage: str, share: float, iterations: int, residual: float) -> None:
        if self._shown is None:
            from tqdm.auto import tqdm  # slow to import, and few need it

            self._shown = tqdm(desc=stage, total=1, leave=False, bar_format=_LAYOUT)
        self._shown.n = min(share, 1) if share > 0 else 0
        self._shown.set_description_str(stage, refresh=False)
        self._shown.set_postfix_str(
            f"iteration {iterations}, residual {residual:.1e}" if iterations else ""
        )

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()
            self._shown = None


@contextmanager
def progress() -> Iterator[None]:
    """Within it, long set-ups, factorisations, solves, reads and writes show a progress bar.

    That includes the calls that other libraries make, on this thread. Short ones show nothing.

    Examples
    --------
    >>> import scipy.sparse
    >>> with progress():
    ...     x = spsolve(scipy.sparse.eye_array(3), [1, 2, 3])
    """
    token = _core.bar.set(Bar())
    try:
        yield
    finally:
        _core.bar.reset(token)
