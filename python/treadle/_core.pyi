"""The extension. Its arrays are aligned, share one type, and lie by columns unless it says not."""

import enum
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from ._arrays import Array
from ._progress import Bar

CsrParts = tuple[Array, Array, Array, tuple[int, int]]

Product = Callable[[Array], Array]

version: str
bar: ContextVar[Bar | None]

class Layout(enum.Enum):
    csr = 0
    csc = 1
    coo = 2

class Sparse:
    def __init__(
        self, layout: Layout, rows: int, cols: int, major: Array, minor: Array, values: Array, /
    ) -> None: ...

class Matrix:
    def __init__(self, a: Sparse, threads: int, /) -> None: ...
    def multiply(
        self,
        x: Array,
        y: Array,
        is_row_major: bool,
        operation: int,
        alpha: complex,
        beta: complex,
        /,
    ) -> None: ...
    def update(self, a: Sparse, /) -> None: ...
    def entries(self) -> CsrParts: ...
    def nonzeros(self) -> int: ...
    def bytes(self) -> int: ...
    def explain(self) -> str: ...

class Operator:
    def __init__(
        self,
        rows: int,
        cols: int,
        multiply: Product | None,
        adjoint: Product | None,
        like: Array,
        /,
    ) -> None: ...

class SolverOptions:
    def __init__(
        self,
        method: str,
        preconditioner: str,
        rtol: float | None,
        atol: float,
        max_iterations: int | None,
        max_memory: int | None,
        restart: int | None,
        expected_solves: int,
        threads: int,
    ) -> None: ...

class Solver:
    def __init__(
        self,
        a: Sparse | Operator,
        options: SolverOptions,
        preconditioner: Product | None,
        its_adjoint: Product | None,
        near_null: Array,
        points: Array,
        dimensions: int,
        /,
    ) -> None: ...
    def solve(
        self,
        b: Array,
        x: Array,
        x_is_guess: bool,
        operation: int,
        rtol: float | None,
        atol: float | None,
        aim: float,
        goes_on: Callable[[int, float], bool] | None,
        /,
    ) -> list[dict[str, Any]]: ...
    def precondition(self, r: Array, z: Array, /) -> None: ...
    def matrix(self) -> CsrParts: ...
    def update(self, a: Sparse, /) -> None: ...

def would_factor(a: Sparse, solves: int, threads: int, /) -> bool: ...

class Cholesky:
    def __init__(
        self, a: Sparse, ordering: str, max_memory: int | None, threads: int, /
    ) -> None: ...
    def solve(self, b: Array, x: Array, /) -> None: ...
    def solve_lower(self, b: Array, x: Array, /) -> None: ...
    def solve_upper(self, b: Array, x: Array, /) -> None: ...
    def log_determinant(self) -> float: ...
    def matrix(self) -> CsrParts: ...
    def update(self, a: Sparse, /) -> None: ...

class Factorization:
    def __init__(
        self,
        a: Sparse,
        kind: str,
        refine: bool,
        expected_solves: int,
        max_memory: int | None,
        threads: int,
        /,
    ) -> None: ...
    def solve(self, b: Array, x: Array, operation: int, /) -> None: ...
    def describe(self) -> tuple[str, int]: ...
    def inertia(self) -> tuple[int, int, int]: ...
    def slogdet(self) -> tuple[complex, float]: ...
    def invert_diagonal(self, diagonal: Array, /) -> None: ...
    def matrix(self) -> CsrParts: ...
    def update(self, a: Sparse, /) -> None: ...

def number_bytes(keys: Array, width: int, groups: Array, threads: int, /) -> int: ...
def number_objects(keys: list[object], groups: Array, /) -> int: ...
def checked_copy(a: Sparse, /) -> CsrParts: ...
def transpose(block: Array, out: Array, threads: int, /) -> None: ...

# These scan the middle one of three axes, of arrays that lie by rows.
def cumsum(
    a: Array, out: Array, marks: Array | None, groups: int, exclusive: bool, threads: int, /
) -> None: ...
def cumprod(
    a: Array, out: Array, marks: Array | None, groups: int, exclusive: bool, threads: int, /
) -> None: ...
def cummin(
    a: Array, out: Array, marks: Array | None, groups: int, exclusive: bool, threads: int, /
) -> None: ...
def cummax(
    a: Array, out: Array, marks: Array | None, groups: int, exclusive: bool, threads: int, /
) -> None: ...
def linear_recurrence(a: Array, b: Array, y: Array, initial: Array, threads: int, /) -> None: ...
def read(
    path: Path,
    petsc_values: str,
    petsc_symmetry: str,
    table: str,
    table_symmetry: str,
    index_base: str,
    threads: int,
    /,
) -> tuple[CsrParts | Array, list[str]]: ...
def write_sparse(path: Path, a: Sparse, digits: int, threads: int, /) -> None: ...
def write_dense(path: Path, a: Array, digits: int, threads: int, /) -> None: ...
def plan(
    a: Sparse, ranks: int, machine: Path | None, threads: int, /
) -> tuple[list[tuple[str, str, int, int, int, float, float]], int]: ...
