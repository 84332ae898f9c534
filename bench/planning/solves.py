"""`treadle plan --solve` against two real ranks, and against simulated clusters."""

import dataclasses
import statistics
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from planning import simulator
from planning.comparison import Timing, conclude, print_errors
from planning.programs import Way, scratch_file, treadle
from planning.real_ranks import has_mpi, mpirun
from planning.simulated import CLUSTERS

MOST_ERROR = 0.20
PHASES = ("setup", "solve")
# On a slow network many messages share links at once, and 64 ranks take too long to simulate.
SIMULATED_RANKS = {"slow": (4, 8, 16), "fast": (4, 16, 64)}
ROUNDS = 3

Run = dict[str, Any]


def plan(file: str, machine: Path, ranks: int) -> dict[int, Run]:
    words = ("plan", file, "--solve", "--rtol", 1e-8, "--machine", machine, "--ranks", ranks)
    return {each["ranks"]: each for each in treadle(*words)["predictions"]}


def timings(file: str, ranks: int, plans: list[Run], runs: list[Run]) -> Iterable[Timing]:
    for phase in PHASES:
        predicted, taken = (
            statistics.median(each[f"{phase}_seconds"] for each in side) for side in (plans, runs)
        )
        yield Timing(Path(file).stem, Way(ranks, "rows", phase), predicted, taken)


def judge(found: list[Timing], name: str) -> str:
    print_errors(found, "matrix", lambda each: each.matrix)
    print_errors(found, "ranks", lambda each: f"{each.way.ranks}, {each.way.exchange}")
    return conclude(found, name, MOST_ERROR)


def on_two_ranks(file: str, machine: Path) -> Iterable[Timing]:
    """A plan rests on a solve that it times, so the two take turns."""
    words = ("solve", file, "--precond", "amg", "--rtol", 1e-8, "--threads", 1)
    plans, runs = [], []
    for _ in range(ROUNDS):
        plans.append(plan(file, machine, 2)[2])
        run = treadle(*words, launcher=mpirun(2))
        run["setup_seconds"] -= run["layout_seconds"]  # a plan starts from rows on their ranks
        runs.append(run)
    return timings(file, 2, plans, runs)


def on_real_ranks(files: list[str]) -> list[str]:
    if not has_mpi():
        return []
    machine = scratch_file("two-ranks.json")
    treadle("calibrate", "--threads", 2, "-o", machine, launcher=mpirun(2))
    found = [each for file in files for each in on_two_ranks(file, machine)]
    return [judge(found, "solves on 2 ranks")]


def on_cluster(cluster: simulator.Cluster, files: list[str]) -> str:
    machine = cluster.machine_file()
    timed = dataclasses.replace(cluster, is_timed=True)
    found: list[Timing] = []
    for file in files:
        planned = plan(file, machine, max(SIMULATED_RANKS[cluster.name]))
        for ranks in SIMULATED_RANKS[cluster.name]:
            taken = timed.run(ranks, "solve", file)
            run = {f"{phase}_seconds": taken[phase] for phase in PHASES}
            found += timings(file, ranks, [planned[ranks]], [run])
    return judge(found, f"solves on a simulated {cluster.name} network")


def on_simulated_ranks(files: list[str]) -> list[str]:
    return [on_cluster(cluster, files) for cluster in CLUSTERS] if simulator.is_installed() else []
