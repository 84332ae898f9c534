"""The Python package against SciPy, NumPy, pandas, and the same product in C++."""

import json
import statistics
import subprocess
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
import treadle
from numpy.typing import NDArray
from planning.comparison import judged

PROGRAM = Path(__file__).resolve().parent.parent / "build/release/bin/treadle"
ROUNDS = 5

Turn = Callable[[], float]
Product = Callable[[], NDArray[Any]]


def timed(work: Callable[[], object], calls: int = 1, batches: int = 3) -> Turn:
    """A turn is the median of some batches, after one that warms up."""
    return lambda: (
        statistics.median(timeit.repeat(work, number=calls, repeat=1 + batches)[1:]) / calls
    )


def race(turns: dict[str, Turn], rounds: int = ROUNDS) -> dict[str, float]:
    taken = [[turn() for turn in turns.values()] for _ in range(rounds)]
    return dict(zip(turns, np.median(taken, axis=0), strict=True))


def show(subject: str, cells: dict[str, float], with_heading: bool) -> None:
    if with_heading:
        print(" " * 24, *(f"{column:>11}" for column in cells))
    print(f"{subject:<24}", *(f"{value:11.2f}" for value in cells.values()), flush=True)


def check_close(ours: NDArray[Any], theirs: NDArray[Any], tolerance: float = 1e-9) -> None:
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * np.abs(theirs).max())


def product_in_cxx(file: str, repeat: int) -> float:
    command = [str(PROGRAM), "multiply", file, f"--repeat={repeat}", "--json"]
    return float(json.loads(subprocess.check_output(command))["seconds_per_product"])


def product_row(file: str) -> dict[str, float]:
    repeat = 30
    a = scipy.sparse.csr_array(treadle.read(file))
    matrix = treadle.Matrix(a)
    block = np.random.default_rng(1).uniform(0.5, 1.5, (a.shape[1], 4))
    x, y = block[:, 0].copy(), np.empty(a.shape[0])
    seconds = race(
        {
            "SciPy": timed(lambda: a @ x),
            "A @ x": timed(lambda: matrix @ x, batches=repeat),
            "out=y": timed(lambda: matrix.multiply(x, out=y), batches=repeat),
            "C++": partial(product_in_cxx, file, repeat),
        }
    )
    blocks = race({"SciPy": timed(lambda: a @ block), "A @ X": timed(lambda: matrix @ block)}, 3)
    for ours, given in (y, x), (matrix @ x, x), (matrix @ block, block):
        check_close(ours, a @ given)
    return {name: 1e3 * each for name, each in seconds.items()} | {
        "speed-up": seconds["SciPy"] / seconds["A @ x"],
        "over C++": seconds["out=y"] / seconds["C++"],
        "4 vectors": blocks["SciPy"] / blocks["A @ X"],
    }


def products(files: list[str]) -> list[str]:
    print("Milliseconds a product; the last column is the speed-up for a block in C order")
    rows: list[dict[str, float]] = []
    for file in files:
        rows.append(product_row(file))
        show(Path(file).name, rows[-1], len(rows) == 1)

    def conclude(column: str, meaning: str) -> tuple[float, str]:
        ratios = [row[column] for row in rows]
        mean = statistics.geometric_mean(ratios)
        return mean, f"{meaning}: geometric mean {mean:.2f}, {min(ratios):.2f} to {max(ratios):.2f}"

    gain, of_gain = conclude("speed-up", "Matrix @ x, speed-up over SciPy")
    cost, of_cost = conclude("over C++", "multiply(x, out=y), time over that of C++")
    return [
        f"{of_gain}; {judged('mean at least 3', gain >= 3)}",
        f"{of_cost}; {judged('mean at most 1.1', cost <= 1.1)}",
        conclude("4 vectors", "Matrix @ X, speed-up over SciPy")[1],
    ]


def small_calls(_files: list[str]) -> list[str]:
    print("Microseconds a call")
    a = scipy.sparse.random_array((10, 10), density=0.3, format="csr", random_state=1)
    matrix, x, y, block = treadle.Matrix(a), np.arange(10.0), np.empty(10), np.ones((10, 4))
    pairs: dict[str, tuple[Product, Product]] = {
        "A @ x": (lambda: matrix @ x, lambda: a @ x),
        "multiply(x, out=y)": (lambda: matrix.multiply(x, out=y), lambda: a @ x),
        "x @ A": (lambda: x @ matrix, lambda: x @ a),
        "A.T @ x": (lambda: matrix.T @ x, lambda: a.T @ x),
        "A @ X": (lambda: matrix @ block, lambda: a @ block),
    }
    gains: dict[str, float] = {}
    for call, (ours, theirs) in pairs.items():
        check_close(ours(), theirs())
        seconds = race({"Treadle": timed(ours, 1000), "SciPy": timed(theirs, 1000)}, 15)
        gains[call] = seconds["SciPy"] / seconds["Treadle"]
        cells = {name: 1e6 * each for name, each in seconds.items()}
        show(call, cells | {"speed-up": gains[call]}, len(gains) == 1)
    least = min(gains.values())
    return [
        f"calls from Python, speed-up over SciPy: {least:.2f} to {max(gains.values()):.2f}; "
        + judged("none under 1", least >= 1)
    ]


def scans(_files: list[str]) -> list[str]:
    print("Milliseconds a cumsum of 10^8 doubles")
    a = np.random.default_rng(1).random(10**8)
    square = a.reshape(10**4, -1)
    cases: dict[str, dict[str, Any]] = {
        "a new array": {"a": a},
        "into out": {"a": a, "out": np.empty_like(a)},
        "a square, axis 0": {"a": square, "axis": 0},
        "a square, axis 1": {"a": square, "axis": 1},
    }
    gains: list[float] = []
    for case, arguments in cases.items():
        ours, theirs = partial(treadle.cumsum, **arguments), partial(np.cumsum, **arguments)
        check_close(ours().ravel()[::101].copy(), theirs().ravel()[::101])
        seconds = race({"Treadle": timed(ours, batches=1), "NumPy": timed(theirs, batches=1)})
        gains.append(seconds["NumPy"] / seconds["Treadle"])
        cells = {name: 1e3 * each for name, each in seconds.items()}
        show(case, cells | {"speed-up": gains[-1]}, len(gains) == 1)
    return [f"cumsum, speed-up over NumPy: {gains[0]:.2f}; {judged('at least 2', gains[0] >= 2)}"]


def totals_by_pandas(values: NDArray[Any], keys: pd.Series | list[pd.Series]) -> NDArray[Any]:
    series = pd.Series(values, copy=False)
    return np.asarray(series.groupby(keys, sort=False, observed=True).cumsum())


def groups(_files: list[str]) -> list[str]:
    print("Milliseconds a cumsum of 10^7 doubles by group, with keys in random order")
    random = np.random.default_rng(1)
    values = random.random(10**7)
    gains: list[float] = []
    for count in 10, 10**4, 10**6:
        labels = random.integers(count, size=len(values))
        names = np.array([f"customer {label}" for label in range(count)], object)
        kinds = {
            "integers": labels,
            "far apart": random.integers(2**62, size=count)[labels],
            "reals": labels / 7,
            "strings": names[labels],
            "categories": pd.Categorical.from_codes(labels, names),
        }
        columns = {kind: pd.Series(given) for kind, given in kinds.items()}
        pair = [pd.Series(part) for part in np.divmod(labels, round(count**0.5))]
        for kind, keys in [*columns.items(), ("pairs", pair)]:
            ours = partial(treadle.cumsum, values, groups=keys)
            theirs = partial(totals_by_pandas, values, keys)
            check_close(ours(), theirs())
            seconds = race(
                {"Treadle": timed(ours, batches=1), "pandas": timed(theirs, batches=1)}, 3
            )
            gains.append(seconds["pandas"] / seconds["Treadle"])
            cells = {name: 1e3 * each for name, each in seconds.items()}
            show(f"{count:,} {kind}", cells | {"speed-up": gains[-1]}, len(gains) == 1)
    return [
        f"totals by group, speed-up over pandas: {min(gains):.2f} to {max(gains):.2f}; "
        + judged("none under 1", min(gains) >= 1)
    ]
