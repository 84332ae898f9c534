"""`treadle plan --solve` against two real ranks, and against simulated clusters."""

import dataclasses
import statistics
from collections.abc import Callable, Iterable
from pathlib import Path

from planning import simulator
from planning.comparison import Timing, conclude, print_errors
from planning.programs import Way, scratch_file, treadle
from planning.real_ranks import has_mpi, mpirun
from planning.simulated import CLUSTERS

MOST_ERROR = 0.20
PHASES = ("setup", "solve")
SIMULATED_RANKS = (4, 16, 64)
ROUNDS = 3

Seconds = dict[str, float]


def medians(runs: list[Seconds]) -> Seconds:
    return {phase: statistics.median(run[f"{phase}_seconds"] for run in runs) for phase in PHASES}


def compare(
    file: str, machine: Path, counts: Iterable[int], take: Callable[[int], Seconds]
) -> Iterable[Timing]:
    """A plan rests on a solve that it times, so it is a median too."""
    words = ("plan", file, "--solve", "--rtol", 1e-8, "--machine", machine, "--ranks", max(counts))
    plans = [treadle(*words)["predictions"] for _ in range(ROUNDS)]
    for ranks in counts:
        predicted = medians([each for plan in plans for each in plan if each["ranks"] == ranks])
        taken = take(ranks)
        for phase in PHASES:
            yield Timing(Path(file).stem, Way(ranks, "rows", phase), predicted[phase], taken[phase])


def judge(timings: list[Timing], name: str) -> str:
    print_errors(timings, "matrix", lambda each: each.matrix)
    print_errors(timings, "ranks", lambda each: f"{each.way.ranks}, {each.way.exchange}")
    return conclude(timings, name, MOST_ERROR)


def on_real_ranks(files: list[str]) -> list[str]:
    if not has_mpi():
        return []
    machine = scratch_file("two-ranks.json")
    treadle("calibrate", "--threads", 2, "-o", machine, launcher=mpirun(2))

    def timings_of(file: str) -> Iterable[Timing]:
        words = ("solve", file, "--precond", "amg", "--rtol", 1e-8, "--threads", 1)
        runs = [treadle(*words, launcher=mpirun(2)) for _ in range(ROUNDS)]
        return compare(file, machine, [2], lambda _ranks: medians(runs))

    return [judge([each for file in files for each in timings_of(file)], "solves on 2 ranks")]


def on_cluster(cluster: simulator.Cluster, files: list[str]) -> str:
    machine = cluster.machine_file()
    timed = dataclasses.replace(cluster, is_timed=True)

    def timings_of(file: str) -> Iterable[Timing]:
        return compare(
            file, machine, SIMULATED_RANKS, lambda ranks: timed.run(ranks, "solve", file)
        )

    timings = [each for file in files for each in timings_of(file)]
    return judge(timings, f"solves on a simulated {cluster.name} network")


def on_simulated_ranks(files: list[str]) -> list[str]:
    return [on_cluster(cluster, files) for cluster in CLUSTERS] if simulator.is_installed() else []
