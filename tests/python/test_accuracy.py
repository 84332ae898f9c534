"""With no tolerance named, x is right or the solve fails, and it fails only where SciPy does.

Run as a program, it makes the long form of the test and prints its figures:

    test_accuracy.py SEEDS [ROWS,... [KIND...]]
"""

import functools
import sys
import warnings
import zlib
from collections import Counter

import numpy as np
import pytest
import treadle
from hard_kinds import KINDS
from reference import Judge, usual

NAMED = {
    "square": [{"method": method} for method in ("cg", "minres", "bicgstab", "gmres", "lu")]
    + [{"preconditioner": "jacobi"}, {"preconditioner": "amg"}],
    "other": [{"method": method} for method in ("lsmr", "lu", "qr")],
}


def trials(name, rows, seed):
    """Yields the options, the result and the faults, for the default and for one named way."""
    rng = np.random.default_rng([zlib.crc32(name.encode()), rows, seed])
    system = KINDS[name](rng, rows + seed)
    with warnings.catch_warnings(action="ignore"):
        judge = Judge(system)
    ways = NAMED["square" if system.a.shape[0] == system.a.shape[1] else "other"]
    named = ways[rng.integers(len(ways))]
    if named == {"method": "qr"} and rows > 1000:
        named = ways[0]
    for options in ({}, named | {"max_iterations": 3000}):
        try:
            result = treadle.solve(system.a, system.b, **options)
        except treadle.NotSolved as failure:
            result = failure.result
        except ValueError:
            assert options.get("method") in ("cg", "minres")  # they need symmetry
            continue
        error = judge.error_of(result.x) if result.converged else np.nan
        estimate = result.error_estimate or np.inf
        faults = {
            "wrong": error > judge.allowed,
            "refused": not result.converged and judge.is_solvable and not options,
            "underestimated": error > 10 * max(estimate, judge.doubt),
        }
        told = f"{name} {rows} {seed} {options}: error {error:.1e} of {judge.allowed:.1e} allowed"
        yield told, result, [fault for fault, holds in faults.items() if holds]


@functools.cache
def quick_trials(name):
    cases = [(40, seed) for seed in range(6)] + [(2500, 0)]
    return [trial for rows, seed in cases for trial in trials(name, rows, seed)]


@pytest.mark.parametrize("name", KINDS)
def test_default_answer_is_right(name):
    for told, result, faults in quick_trials(name):
        assert not {"wrong", "refused"} & set(faults), f"{told}. {result.message}"


def is_square(name):
    rows, cols = KINDS[name](np.random.default_rng(0), 40).a.shape
    return rows == cols


@pytest.mark.parametrize("name", list(filter(is_square, KINDS)))
@pytest.mark.filterwarnings("ignore")
def test_spsolve_is_right_or_raises_where_scipy_fails(name):
    for seed in range(3):
        system = KINDS[name](np.random.default_rng(seed), 40 + seed)
        judge = Judge(system)
        try:
            assert judge.error_of(treadle.spsolve(system.a, system.b)) <= judge.allowed
        except np.linalg.LinAlgError:
            assert not judge.is_solvable or np.isnan(usual(system.a, system.b)).any()


def test_the_estimate_is_rarely_ten_times_too_small():
    estimated = [trial for name in KINDS for trial in quick_trials(name) if trial[1].error_estimate]
    missed = [told for told, _, faults in estimated if "underestimated" in faults]
    assert len(missed) <= 0.02 * len(estimated), missed


def main(seeds, sizes="40,400,2500,9000", *names):
    counts = Counter()
    for name in names or KINDS:
        for rows in map(int, sizes.split(",")):
            for seed in range(int(seeds)):
                for told, result, faults in trials(name, rows, seed):
                    counts.update(["solves", result.reason, *faults])
                    counts["estimates"] += result.converged and result.error_estimate is not None
                    if faults:
                        steps = [(c.method, c.preconditioner, c.reason) for c in result.choices]
                        print(*faults, told, result.message, steps, flush=True)
    print(len(names or KINDS), "kinds:", dict(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
