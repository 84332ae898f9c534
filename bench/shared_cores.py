"""Treadle's threads beside others: those of NumPy's BLAS, and those of more processes."""

import subprocess
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
import treadle
from from_python import PROGRAM, check_close, race, show
from numpy.typing import NDArray
from planning.comparison import judged
from scipy.integrate import BDF
from scipy.sparse.linalg import cg, eigsh

Array = NDArray[Any]
Operator: TypeAlias = treadle.Matrix | sp.csr_array
SIDES = (100, 316, 1000)
# Longer than the threads of OpenBLAS spin, so that a turn starts on an idle machine.
REST_SECONDS = 0.2


def diffusion(side: int) -> sp.csr_array:
    """An implicit time step on a square grid with random conductances."""
    step = sp.eye_array(side) - sp.eye_array(side, k=1)
    gradient = sp.vstack([sp.kron(step, sp.eye_array(side)), sp.kron(sp.eye_array(side), step)])
    conductances = np.random.default_rng(1).uniform(0.5, 1.5, gradient.shape[0])
    laplacian = gradient.T @ sp.diags_array(conductances) @ gradient
    return sp.csr_array(laplacian + sp.eye_array(side**2) / 50)


def by_cg(a: Operator) -> Array:
    x: Array = cg(a, np.ones(a.shape[0]), rtol=1e-8)[0]
    return x


def by_eigsh(a: Operator) -> Array:
    start = np.random.default_rng(2).random(a.shape[0])
    values: Array = eigsh(a, k=3, v0=start, tol=1e-2, return_eigenvectors=False)
    return values


def by_bdf(a: sp.csr_array, threads: int) -> Array:
    """Some steps of the heat equation, with a Solver in place of SuperLU."""
    rows, jacobian = a.shape[0], -a
    matrix = treadle.Matrix(jacobian, threads=threads)
    steps = BDF(lambda _, y: matrix @ y, 0, np.ones(rows), np.inf, jac=jacobian, first_step=0.01)
    steps.lu = partial(treadle.Solver, rtol=1e-8, threads=threads)
    steps.solve_lu = lambda solver, b: solver.solve(b).x
    for _ in range(max(4, 10**6 // rows)):
        steps.step()
    y: Array = steps.y
    return y


def race_checked(runs: dict[str, Callable[[], Array]]) -> dict[str, float]:
    results: dict[str, Array] = {}

    def turn(name: str) -> float:
        time.sleep(REST_SECONDS)
        return timeit.timeit(lambda: results.update({name: runs[name]()}), number=1)

    seconds = race({name: partial(turn, name) for name in runs})
    for result in results.values():
        check_close(result, results["Treadle"], 1e-5)
    return seconds


def inside_scipy(_files: list[str]) -> list[str]:
    print("Milliseconds, and the speed-ups over one thread and over SciPy's own matrix")
    over_one: list[float] = []
    over_scipy: dict[str, list[float]] = {"cg": [], "eigsh": []}
    for a in map(diffusion, SIDES):
        operators = {"Treadle": treadle.Matrix(a), "1 thread": treadle.Matrix(a, threads=1)}
        operators["SciPy"] = a
        races = {
            "cg": {name: partial(by_cg, each) for name, each in operators.items()},
            "eigsh": {name: partial(by_eigsh, each) for name, each in operators.items()},
            "BDF": {"Treadle": partial(by_bdf, a, 0), "1 thread": partial(by_bdf, a, 1)},
        }
        for work, runs in races.items():
            seconds = race_checked({**runs})
            ours = seconds.pop("Treadle")
            cells = {"Treadle": 1e3 * ours} | {name: each / ours for name, each in seconds.items()}
            over_one.append(cells["1 thread"])
            if work in over_scipy:
                over_scipy[work].append(cells["SciPy"])
            show(f"{work}, {a.shape[0]} rows", cells, len(over_one) == 1)

    def conclude(meaning: str, ratios: list[float], least: float) -> str:
        verdict = judged(f"none under {least}", min(ratios) >= least)
        return f"{meaning}: {min(ratios):.2f} to {max(ratios):.2f}; {verdict}"

    return [
        conclude("SciPy's cg, speed-up over its own matrix", over_scipy["cg"], 1.5),
        conclude("SciPy's eigsh, speed-up over its own matrix", over_scipy["eigsh"], 1.2),
        conclude("cg, eigsh and BDF, speed-up over one thread", over_one, 0.9),
    ]


def four_solves(file: str, *options: str) -> float:
    command = [str(PROGRAM), "solve", file, "--rtol=1e-8", *options]
    start = time.perf_counter()
    solves = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(4)]
    if [solve.wait() for solve in solves] != [0] * len(solves):
        raise RuntimeError(f"{file} was not solved")
    return time.perf_counter() - start


def at_once(files: list[str]) -> list[str]:
    print("Seconds for four `treadle solve` commands at once")
    ratios: list[float] = []
    for file in files:
        seconds = race(
            {
                "default": partial(four_solves, file),
                "1 thread": partial(four_solves, file, "--threads=1"),
            }
        )
        ratios.append(seconds["default"] / seconds["1 thread"])
        show(Path(file).name, seconds | {"ratio": ratios[-1]}, len(ratios) == 1)
    return [
        f"four solves at once, time over one thread each: {min(ratios):.2f} to {max(ratios):.2f}; "
        + judged("none over 1.2", max(ratios) <= 1.2)
    ]
